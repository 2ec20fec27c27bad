-- Shares a squad's members among the sites of its objectives. A round of this ranks the sites, lets
-- each in turn take the fewest members that meet its need, and then hands out the spare ones. It is
-- spread over steps when the squad is large.

local schema = require "support.schema"
local places = require "support.places"

local assignment = {}

---One marker of an objective. Plain data.
---@class squads.Site: places.Point
---@field key string
---@field objective string
---@field active boolean
---@field influence number The players' pressure on it.
---@field priority number
---@field need number Strength.
---@field strength number Of those who were given to it.
---@field count integer

---@class squads.Member: director.Agent
---@field key string Its id, as text.

---@class squads.Round
---@field sites squads.Site[] The highest priority first.
---@field next integer
---@field given table<string, integer> The index of each member's site, by its id as text.

local MOST_MEMBERS = 300
local MOST_SITES = 64
local MOST_PLAYERS = 16 -- of a larger team, this many stand for all
local WORK = 300 -- members weighed or handed out in one step
local LOYALTY = 0.5 -- a site sees its own members as this much nearer, so that they do not swap
local INDEXES = 1024 -- above MOST_MEMBERS, so that a distance and an index pack into one integer

---@param squad squads.Squad
---@return squads.Member[]
function assignment.members(squad)
  local members, seen = {}, {}
  for _, filter in ipairs(squad.filters) do
    for _, agent in ipairs(director.agents(filter)) do
      if #members == MOST_MEMBERS then
        director.warn(("%s: only %d members get orders"):format(squad.what, MOST_MEMBERS),
          squad.place.file, squad.place.line)
        return members
      end
      if not (seen[agent.id] or agent.tag and agent.tag:find("^encounter:")) then
        ---@cast agent squads.Member
        agent.key, seen[agent.id] = "" .. agent.id, true
        members[#members + 1] = agent
      end
    end
  end
  return members
end

---Each living player counts 1 on the spot, falling to 0 at `reach`.
---@param players places.Point[]
---@param at director.Marker
---@param reach number
---@return number
local function influence_at(players, at, reach)
  local influence, x, y, z = 0, at.x, at.y, at.z
  for index = 1, #players do
    local player = players[index]
    local squared = (player.x - x) ^ 2 + (player.y - y) ^ 2 + (player.z - z) ^ 2
    if squared < reach * reach then influence = influence + 1 - math.sqrt(squared) / reach end
  end
  return influence
end

---@param ctx director.Context
---@return places.Point[] positions
---@return number worth How many players each stands for.
local function sample_players(ctx)
  local living, positions = places.living(ctx), {}
  local count = math.min(#living, MOST_PLAYERS)
  for index = 1, count do
    local player = living[index * #living // count]
    positions[index] = { x = player.x, y = player.y, z = player.z }
  end
  return positions, #living / math.max(count, 1)
end

---@param objective squads.Objective
---@param marker director.Marker
---@param influence number
---@return squads.Site
local function new_site(objective, marker, influence)
  local bonus = tonumber(marker.properties.priority) or 0
  return {
    objective = objective.name, x = marker.x, y = marker.y, z = marker.z, influence = influence,
    priority = objective.priority + bonus + objective.influence * influence,
    need = objective.need + objective.need_per_player * influence, strength = 0, count = 0,
  }
end

---@param ctx director.Context
---@param squad squads.Squad
---@return squads.Round
function assignment.begin(ctx, squad)
  local sites, players, worth = {}, sample_players(ctx)
  for _, objective in ipairs(squad.objectives) do
    local active = squad.state.switched and squad.state.switched[objective.name]
    if active == nil then active = objective.active end
    active = active and (not objective.when or objective.when(ctx))
    for index, marker in ipairs(places.markers(objective.markers, squad.what, objective.place)) do
      if #sites == MOST_SITES then
        director.warn(("%s: only %d markers are used"):format(squad.what, MOST_SITES),
          objective.place.file, objective.place.line)
        break
      end
      local influence = worth * influence_at(players, marker, objective.reach)
      local site = new_site(objective, marker, influence)
      site.key = objective.name .. " " .. index
      site.active = active and (not objective.contested or site.influence > 0) or false
      sites[#sites + 1] = site
    end
  end
  table.sort(sites, function(a, b) return a.priority > b.priority end)
  return { sites = sites, next = 1, given = {} }
end

---The free and suitable members, nearest first.
---@param squad squads.Squad
---@param round squads.Round
---@param site squads.Site
---@param members squads.Member[]
---@return squads.Member[]
local function candidates(squad, round, site, members)
  local suits, posts, ranks = squad.by_name[site.objective].suits, squad.state.posts, {}
  local fineness = 100 / director.metres(1)
  for index, agent in ipairs(members) do
    if not round.given[agent.key] and (not suits or suits[agent.kind]) then
      local distance =
        places.distance(agent, site) * (posts[agent.key] == site.key and LOYALTY or 1)
      ranks[#ranks + 1] = distance * fineness // 1 * INDEXES + index
    end
  end
  table.sort(ranks)
  for index, rank in ipairs(ranks) do ranks[index] = members[rank % INDEXES] end
  return ranks
end

---@param squad squads.Squad
---@param round squads.Round
---@param index integer
---@param agent squads.Member
local function give(squad, round, index, agent)
  local site = round.sites[index]
  round.given[agent.key] = index
  site.count, site.strength = site.count + 1, site.strength + (squad.strength[agent.kind] or 1)
end

---The strongest go first, which takes the fewest; the last is the nearest who is strong enough.
---@param squad squads.Squad
---@param round squads.Round
---@param index integer
---@param free squads.Member[]
local function meet_need(squad, round, index, free)
  local site = round.sites[index]
  local most = squad.by_name[site.objective].most or math.huge
  for _, level in ipairs(squad.levels) do
    for _, agent in ipairs(free) do
      local lacking = site.need - site.strength
      if lacking < 1e-9 or site.count >= most then return end
      local strength = squad.strength[agent.kind] or 1
      if (strength >= level or strength >= lacking) and not round.given[agent.key] then
        give(squad, round, index, agent)
      end
    end
  end
end

---A site's priority drops with each member that it has, so spare ones spread out.
---@param squad squads.Squad
---@param round squads.Round
---@param agent squads.Member
local function reinforce(squad, round, agent)
  local best, highest = nil, -math.huge
  for index, site in ipairs(round.sites) do
    local objective = squad.by_name[site.objective]
    if site.active and objective and site.count < (objective.most or 0)
      and (not objective.suits or objective.suits[agent.kind]) then
      local priority = site.priority / (1 + site.count)
      if squad.state.posts[agent.key] == site.key then priority = priority / LOYALTY end
      if priority > highest then best, highest = index, priority end
    end
  end
  if best then give(squad, round, best, agent) end
end

---Does a step's share of a round. True once it is complete.
---@param squad squads.Squad
---@param round squads.Round
---@param members squads.Member[]
---@return boolean
function assignment.continue(squad, round, members)
  local work = WORK
  while work > 0 and round.next <= #round.sites + #members do
    local site = round.sites[round.next]
    if site and site.active and squad.by_name[site.objective] then
      if work < #members then return false end
      meet_need(squad, round, round.next, candidates(squad, round, site, members))
      work = work - #members - 1
    elseif not site and not round.given[members[round.next - #round.sites].key] then
      reinforce(squad, round, members[round.next - #round.sites])
      work = work - 1 - #round.sites / 3
    end
    round.next = round.next + 1
  end
  return work >= #members
end

---The members' strengths, strongest first.
---@param strength table<string, number>
---@return number[]
function assignment.levels(strength)
  local seen = { [1] = true }
  for _, level in pairs(strength) do seen[level] = true end
  local levels = schema.keys(seen)
  table.sort(levels, function(a, b) return a > b end)
  return levels
end

return assignment
