-- Each agent's traits. They are worked out from its id and the match's seed whenever they are
-- needed, so they take no state and follow an edit at once.

local traits = {}

---@class attractors.Trait
---@field name string
---@field weight number
---@field salt integer

traits.USUAL = { violent = 10, pessimistic = 20, optimistic = 25, neutral = 35, heroic = 10 }

---@param weights table<string, number>
---@return attractors.Trait[]
function traits.profile(weights)
  local profile = {}
  for name, weight in pairs(weights) do
    local salt = 0
    for _, byte in ipairs { name:byte(1, -1) } do salt = salt * 131 + byte end
    if weight > 0 then profile[#profile + 1] = { name = name, weight = weight, salt = salt } end
  end
  return profile
end

---A trait's weight for one agent: the square of a fixed draw, so that one or two traits stand out.
---@param trait attractors.Trait
---@param seed integer
---@return number
local function weight_for(trait, seed)
  local bits = (seed + trait.salt) * 0x9E3779B97F4A7C15
  bits = (bits ~ bits >> 32) * 0xBF58476D1CE4E5B9
  local draw = ((bits >> 44) + 1) / (1 << 20)
  return trait.weight * draw * draw
end

---@param town attractors.Town
---@param agent director.Agent
---@return attractors.Trait[] profile
---@return integer seed
local function identify(town, agent)
  return town.profiles[agent.kind] or town.profile, town.state.seed + agent.id * 0x632BE59BD9B4E019
end

---An agent's traits, which sum to 100.
---@param town attractors.Town
---@param agent director.Agent
---@return table<string, number>
function traits.of(town, agent)
  local profile, seed = identify(town, agent)
  local shares, total = {}, 0
  for _, trait in ipairs(profile) do total = total + weight_for(trait, seed) end
  for _, trait in ipairs(profile) do shares[trait.name] = 100 * weight_for(trait, seed) / total end
  return shares
end

---The trait whose proposal an agent follows this time.
---@param town attractors.Town
---@param agent director.Agent
---@return string
function traits.pick(town, agent)
  local profile, seed = identify(town, agent)
  local sums, total = {}, 0
  for index = 1, #profile do
    total = total + weight_for(profile[index], seed)
    sums[index] = total
  end
  local draw, index = director.random() * total, 1
  while index < #profile and sums[index] <= draw do index = index + 1 end
  return profile[index].name
end

return traits
