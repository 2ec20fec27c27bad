-- What a town says of itself to `why` and the inspector.

local people = require "attractors.people"
local provocations = require "attractors.provocations"
local sources = require "attractors.sources"
local traits = require "attractors.traits"

local reports = {}

local SHOWN_FOR = 3 -- seconds for which a stimulus stays on the map

---@param town attractors.Town
---@param field "reaction"|"mood"
---@return table<string, integer>
local function tally(town, field)
  local counts = {}
  for _, person in pairs(town.state.people) do
    if person[field] then counts[person[field]] = (counts[person[field]] or 0) + 1 end
  end
  return counts
end

---@param town attractors.Town
---@return string
local function explain_town(town)
  local state, doing = town.state, {}
  for reaction, count in pairs(tally(town, "reaction")) do
    doing[#doing + 1] = ("%d %s"):format(count, reaction)
  end
  return ("%d attractors out; now %s; %d reactions from %d rules, %d stimuli dropped; the longest "
    .. "chain was %s"):format(#state.sources, #doing > 0 and table.concat(doing, ", ") or "nothing",
    state.reacted, town.rule_count, state.dropped, state.longest.chain)
end

---@param town attractors.Town
---@param attractor attractors.Attractor
---@return string
local function explain_attractor(town, attractor)
  local parts = {}
  for index, source in ipairs(sources.out(town, attractor.name)) do
    local person = source.agent and people.find(town, source.agent)
    local doing = attractor.kind and not source.agent and "waits for its " .. attractor.kind
      or person and person.reaction and "is silent while it does " .. person.reaction
      or "gives off " .. attractor.stimulus
    parts[index] = ("at %g, %g it %s"):format(source.x, source.y, doing)
  end
  if #parts > 0 then return table.concat(parts, "; ") end
  return "none is out" .. (attractor.rule and "; it waits for the rule " .. attractor.rule or "")
end

---@param town attractors.Town
---@param agent director.Agent
---@return string?
local function explain_agent(town, agent)
  local belongs = false
  for _, filter in ipairs(town.filters) do
    belongs = belongs or filter == agent.kind or filter == agent.queue
      or type(filter) == "table" and filter.tag == agent.tag
  end
  if not belongs then return nil end
  local person, parts = people.find(town, agent.id), {}
  for name, share in pairs(traits.of(town, agent)) do
    parts[#parts + 1] = ("%s %.0f"):format(name, share)
  end
  return ("%s; %s%s"):format(table.concat(parts, ", "), people.mood(town, person),
    person and person.reaction and ("; does %s (%s)"):format(person.reaction, person.cause) or "")
end

---@param ctx director.Context
---@param town attractors.Town
---@param name? string An attractor, a provocation or an agent's id.
---@return string?
function reports.explain(ctx, town, name)
  if not town.state.seed then return not name and "has not begun" or nil end
  if not name then return explain_town(town) end
  local source, id = town.by_name[name], name:find("^%d+$") and math.tointeger(tonumber(name))
  if source and source.target then return provocations.explain(ctx, town, source) end
  if source then return explain_attractor(town, source) end
  local agent = id and director.agent(id)
  return agent and explain_agent(town, agent) or nil
end

---@param ctx director.Context
---@param town attractors.Town
---@return table
function reports.inspect(ctx, town)
  local state, shapes, recent = town.state, {}, {}
  if not state.seed then return { type = "attractors" } end
  for index, source in ipairs(state.sources) do
    local attractor = town.by_name[source.name]
    shapes[index] =
      { x = source.x, y = source.y, radius = attractor and attractor.radius, label = source.name }
  end
  for index, stimulus in ipairs(state.recent) do
    recent[index] = ("%.1f s: %s"):format(stimulus.time, stimulus.chain)
    if ctx.time - stimulus.time < SHOWN_FOR and stimulus.chain:find(" > ", 1, true) then
      shapes[#shapes + 1] =
        { x = stimulus.x, y = stimulus.y, label = stimulus.chain:match("[^ ]*$") }
    end
  end
  return {
    type = "attractors", status = explain_town(town), reactions = tally(town, "reaction"),
    moods = tally(town, "mood"), recent = recent, shapes = shapes,
  }
end

return reports
