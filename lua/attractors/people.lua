-- What agents are doing and feeling. One who is calm and unoccupied has no record.

local people = {}

---@class attractors.Person
---@field id integer
---@field reaction? string
---@field cause? string For `why`.
---@field priority? number Of the reaction, or of the rest after it.
---@field busy_until number
---@field home? places.Point Where it was before it reacted.
---@field mood? string
---@field mood_since? number

people.CALM = "calm"

local CHECKED = 40 -- records in one step

---@param town attractors.Town
---@param id integer
---@return attractors.Person?
function people.find(town, id)
  return town.state.people["" .. id]
end

---@param town attractors.Town
---@param person? attractors.Person
---@return string
function people.mood(town, person)
  return person and town.moods[person.mood] and person.mood or people.CALM
end

---Makes an agent busy, and gives its record.
---@param town attractors.Town
---@param agent director.Agent
---@param reaction string
---@param priority number
---@param busy_until number
---@return attractors.Person
function people.occupy(town, agent, reaction, priority, busy_until)
  local state, key = town.state, "" .. agent.id
  local person = state.people[key]
  if not person then
    person = { id = agent.id }
    state.people[key], state.roster[#state.roster + 1] = person, key
  end
  person.reaction, person.priority, person.busy_until = reaction, priority, busy_until
  person.home = person.home or { x = agent.x, y = agent.y, z = agent.z }
  return person
end

---@param ctx director.Context
---@param town attractors.Town
---@param person attractors.Person
local function end_reaction(ctx, town, person)
  local home = person.home --[[@as places.Point]]
  director.order(person.id, town.resume, { x = home.x, y = home.y, z = home.z })
  person.priority = person.priority < math.huge and person.priority or 0
  person.reaction, person.cause, person.busy_until = nil, nil, ctx.time + town.rest
end

---Ends what has run its time. False once there is nothing left to remember.
---@param ctx director.Context
---@param town attractors.Town
---@param person attractors.Person
---@return boolean
local function tend(ctx, town, person)
  local mood, now = town.moods[person.mood], ctx.time + 1e-6
  if person.mood and (not mood or now - person.mood_since >= mood.seconds) then
    person.mood, person.mood_since = mood and mood.next, ctx.time
    if person.mood == people.CALM then person.mood = nil end
  end
  if person.reaction and now >= person.busy_until then end_reaction(ctx, town, person) end
  return person.reaction ~= nil or person.mood ~= nil or now < person.busy_until
end

---@param ctx director.Context
---@param town attractors.Town
function people.step(ctx, town)
  local state, roster = town.state, town.state.roster
  for _ = 1, math.min(#roster, CHECKED) do
    state.turn = state.turn % #roster + 1
    local key = roster[state.turn]
    if not (director.agent(state.people[key].id) and tend(ctx, town, state.people[key])) then
      state.people[key] = nil
      roster[state.turn] = roster[#roster]
      roster[#roster] = nil
      state.turn = state.turn - 1
    end
  end
end

return people
