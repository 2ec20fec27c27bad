-- Stimuli wait in a short queue, and reach a bounded number of agents in each step.

local people = require "attractors.people"
local reactions = require "attractors.reactions"
local traits = require "attractors.traits"

local stimuli = {}

---@class attractors.Stimulus: places.Point
---@field name string
---@field radius number
---@field zone? string
---@field agent? integer Who gave it off.
---@field depth integer Reactions between it and an attractor.
---@field chain string
---@field due number
---@field key? string
---@field filter? integer Which of the town's filters it has come to.
---@field reached? integer The id of the last agent that it has reached, once it has begun.

local MOST_WAITING = 64
local STALE = 3 -- seconds after which a stimulus that has not begun is dropped
local WORK = 50 -- agents reached in one step
local SETUP = 6 -- what beginning a stimulus costs, in agents
local REMEMBERED = 16

---Stimuli of one name at nearly one place count once, so a crowd's cheer is one cheer. When the
---queue is full, a long chain gives way to a shorter one.
---@param town attractors.Town
---@param stimulus attractors.Stimulus
function stimuli.emit(town, stimulus)
  local waiting, radius, deepest = town.state.waiting, stimulus.radius, 1
  local key = ("%s %.0f %.0f %.0f"):format(stimulus.name, stimulus.x // radius,
    stimulus.y // radius, stimulus.z // radius)
  for index = 1, #waiting do
    local other = waiting[index]
    if other.key == key and not other.reached then return end
    if other.depth > waiting[deepest].depth then deepest = index end
  end
  if #waiting >= MOST_WAITING then
    town.state.dropped = town.state.dropped + 1
    if waiting[deepest].depth <= stimulus.depth then return end
    table.remove(waiting, deepest)
  end
  stimulus.key, waiting[#waiting + 1] = key, stimulus
end

---@param ctx director.Context
---@param town attractors.Town
---@param stimulus attractors.Stimulus
---@param agent director.Agent
---@param rule attractors.Rule
---@param trait string
local function react(ctx, town, stimulus, agent, rule, trait)
  local state, now, seconds = town.state, ctx.time, rule.seconds
  if type(seconds) == "table" then seconds = director.random(seconds) end
  local person = people.occupy(town, agent, rule.reaction, rule.priority, now + seconds)
  local chain = stimulus.chain .. " > " .. rule.reaction
  person.cause = ("%s, as %s, by %s:%d"):format(chain, trait, rule.origin.file, rule.origin.line)
  if rule.new_mood then person.mood, person.mood_since = rule.new_mood, now end
  director.order(agent.id, rule.order, {
    x = stimulus.x, y = stimulus.y, z = stimulus.z, radius = rule.distance, seconds = seconds,
    reaction = rule.reaction, stimulus = stimulus.name, source = stimulus.agent,
    mood = people.mood(town, person), depth = stimulus.depth + 1,
  })
  state.reacted = state.reacted + 1
  if rule.priority > 0 then state.lively_at = now end
  if stimulus.depth >= state.longest.depth then
    state.longest = { depth = stimulus.depth + 1, chain = chain }
  end
  if rule.radius > 0 then
    stimuli.emit(town, {
      name = rule.reaction, x = agent.x, y = agent.y, z = agent.z, radius = rule.radius,
      agent = agent.id, depth = stimulus.depth + 1, chain = chain, due = now + town.delay,
    })
  end
end

---@param ctx director.Context
---@param town attractors.Town
---@param stimulus attractors.Stimulus
---@param agent director.Agent
local function reach(ctx, town, stimulus, agent)
  if agent.id == stimulus.agent then return end
  if stimulus.zone and not director.level.inside(agent, stimulus.zone) then return end
  local person, trait = people.find(town, agent.id), traits.pick(town, agent)
  local rule =
    reactions.find(town.index[stimulus.name], agent.kind, people.mood(town, person), trait)
  if not rule or person and ctx.time < person.busy_until and rule.priority <= person.priority then
    return
  end
  if rule.chance < 1 and director.random() >= rule.chance then return end
  if rule.sight and not director.level.sees(agent, stimulus) then return end
  react(ctx, town, stimulus, agent, rule, trait)
end

---Gives the work that is left, which is negative if there are agents still to reach.
---@param ctx director.Context
---@param town attractors.Town
---@param stimulus attractors.Stimulus
---@param work number
---@return number
local function spread(ctx, town, stimulus, work)
  if stimulus.depth >= town.depth or not town.index[stimulus.name] then return work end
  stimulus.filter = stimulus.filter or 1
  while town.filters[stimulus.filter] do
    local agents = director.agents(town.filters[stimulus.filter], stimulus, stimulus.radius)
    for _, agent in ipairs(agents) do
      if agent.id > stimulus.reached then
        if work <= 0 then return -1 end
        stimulus.reached, work = agent.id, work - 1
        reach(ctx, town, stimulus, agent)
      end
    end
    stimulus.filter, stimulus.reached = stimulus.filter + 1, 0
    work = math.max(work - #agents / 25, 0)
  end
  return work
end

---@param ctx director.Context
---@param town attractors.Town
---@param stimulus attractors.Stimulus
local function announce(ctx, town, stimulus)
  local recent, x, y, z = town.state.recent, stimulus.x, stimulus.y, stimulus.z
  stimulus.reached = 0
  director.post("stimulus:" .. stimulus.name, { x = x, y = y, z = z, agent = stimulus.agent })
  if #recent == REMEMBERED then table.remove(recent, 1) end
  recent[#recent + 1] =
    { x = x, y = y, radius = stimulus.radius, chain = stimulus.chain, time = ctx.time }
end

---Takes from the queue the one that has begun, or else the one nearest to its attractor.
---@param state table
---@param now number
---@return attractors.Stimulus?
local function take_next(state, now)
  local waiting, best = state.waiting, nil
  for index = 1, #waiting do
    local stimulus = waiting[index]
    if stimulus.reached then return table.remove(waiting, index) end
    if stimulus.due <= now + 1e-6 and (not best or stimulus.depth < waiting[best].depth) then
      best = index
    end
  end
  return best and table.remove(waiting, best)
end

---@param ctx director.Context
---@param town attractors.Town
function stimuli.step(ctx, town)
  local state, work = town.state, WORK
  while work > SETUP do
    local stimulus = take_next(state, ctx.time)
    if not stimulus then return end
    work = work - SETUP
    if not stimulus.reached and ctx.time - stimulus.due > STALE then
      state.dropped = state.dropped + 1
    else
      if not stimulus.reached then announce(ctx, town, stimulus) end
      work = spread(ctx, town, stimulus, work)
      if work < 0 then table.insert(state.waiting, 1, stimulus) end
    end
  end
end

return stimuli
