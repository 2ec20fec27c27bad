-- When things are dull, sends an agent to an attractor to stir them up.

local schema = require "support.schema"
local places = require "support.places"
local people = require "attractors.people"
local sources = require "attractors.sources"

local attractors = {}

---@class attractors.ProvocationOptions
---@field kind string Who is sent: the nearest that is free, or else a new one.
---@field target string An attractor. Of several, the one nearest to a player.
---@field dull? number Seconds of dullness first. Default 30.
---@field below? number It is dull while the team's intensity is at most this. Default 20.
---@field when? fun(ctx: director.Context): any
---@field within? number How near it must come. Default 3 metres.
---@field timeout? number Seconds to get there. Default 60.
---@field stimulus? string Default: its own name.
---@field radius? number Default 10 metres.
---@field zone? string
---@field pulse? director.Range Seconds between stimuli. Default 5.
---@field duration? director.Range Seconds. Default 10.

---@class attractors.Provocation: attractors.ProvocationOptions
---@field name string
---@field place schema.Place

---A provocation's progress. Plain data.
---@class attractors.Errand
---@field quiet_since number
---@field target? places.Point Set while someone is wanted, or on the way.
---@field sent_at? number
---@field agent? integer
---@field arrived? boolean

local FIELDS = schema.extend(sources.EMITTING, {
  kind = { schema.kind, required = true },
  duration = { schema.range(schema.amount), 10 },
  target = { schema.name, required = true },
  dull = { schema.amount, 30 },
  below = { schema.between(0, 100), 20 },
  when = { schema.callback },
  within = { schema.positive, director.metres(3) },
  timeout = { schema.positive, 60 },
})

attractors.Provocation = {}

---A provocation, for a town's list.
---@param name string
---@param options attractors.ProvocationOptions
---@return attractors.Provocation
function attractors.provocation(name, options)
  schema.check("attractors.provocation", "the name", schema.name, name)
  local provocation = schema.read(('provocation "%s"'):format(name), options, FIELDS)
  provocation.name, provocation.place = name, schema.here()
  provocation.stimulus = provocation.stimulus or name
  return setmetatable(provocation, attractors.Provocation)
end

---@param ctx director.Context
---@param town attractors.Town
---@param errand attractors.Errand
---@return number
local function dull_for(ctx, town, errand)
  return ctx.time - math.max(errand.quiet_since, town.state.lively_at or 0)
end

---@param town attractors.Town
---@param provocation attractors.Provocation
---@param at places.Point
---@return director.Agent?
local function nearest_free(town, provocation, at)
  local free = {}
  for _, agent in ipairs(director.agents(provocation.kind)) do
    local person = people.find(town, agent.id)
    if not (person and person.reaction) then free[#free + 1] = agent end
  end
  return (places.nearest(free, at))
end

---@param ctx director.Context
---@param town attractors.Town
---@param provocation attractors.Provocation
---@param errand attractors.Errand
local function consider(ctx, town, provocation, errand)
  if ctx.intensity > provocation.below then errand.quiet_since = ctx.time end
  if dull_for(ctx, town, errand) < provocation.dull - 1e-6 then return end
  if provocation.when and not provocation.when(ctx) then return end
  local target = places.nearest_to_players(ctx, sources.out(town, provocation.target))
  if not target then return end
  errand.target, errand.sent_at = { x = target.x, y = target.y, z = target.z }, ctx.time
  if not nearest_free(town, provocation, target) then
    director.spawn(provocation.kind, { expires = provocation.timeout })
  end
end

---@param town attractors.Town
---@param provocation attractors.Provocation
---@param errand attractors.Errand
local function recruit(town, provocation, errand)
  local at = errand.target --[[@as places.Point]]
  local agent = nearest_free(town, provocation, at)
  if not agent then return end
  errand.agent = agent.id
  local deadline = errand.sent_at + provocation.timeout
  people.occupy(town, agent, provocation.name, math.huge, deadline).cause = "sent by the director"
  director.order(agent.id, "move", {
    x = at.x, y = at.y, z = at.z, radius = provocation.within / 2, provocation = provocation.name,
  })
end

---Follows the agent there, and stays with it. False once the errand is over.
---@param ctx director.Context
---@param town attractors.Town
---@param provocation attractors.Provocation
---@param errand attractors.Errand
---@return boolean
local function follow(ctx, town, provocation, errand)
  local agent, person = director.agent(errand.agent), people.find(town, errand.agent)
  if not (agent and person and person.reaction == provocation.name) then return false end
  if errand.arrived then
    local goes_on = #sources.out(town, provocation.name) > 0
    person.busy_until = goes_on and ctx.time + 1 or ctx.time
    return goes_on
  end
  local source = places.distance(agent, errand.target) <= provocation.within
    and sources.put(town, provocation, agent)
  if source then source.agent, source.provokes, errand.arrived = agent.id, true, true end
  return true
end

---@param ctx director.Context
---@param town attractors.Town
---@param provocation attractors.Provocation
function attractors.step(ctx, town, provocation)
  local errands, name = town.state.errands, provocation.name
  errands[name] = errands[name] or { quiet_since = ctx.time }
  local errand = errands[name]
  if not errand.target then
    consider(ctx, town, provocation, errand)
  elseif not errand.agent and ctx.time < errand.sent_at + provocation.timeout then
    recruit(town, provocation, errand)
  elseif not (errand.agent and follow(ctx, town, provocation, errand)) then
    errands[name] = nil
  end
end

---@param ctx director.Context
---@param town attractors.Town
---@param provocation attractors.Provocation
---@return string
function attractors.explain(ctx, town, provocation)
  local errand = town.state.errands[provocation.name] or { quiet_since = ctx.time }
  if errand.agent then
    return ("agent %d is %s %s"):format(errand.agent,
      errand.arrived and "provoking" or "on the way to", provocation.target)
  elseif errand.target then
    return ("waits for a %s to send"):format(provocation.kind)
  elseif #sources.out(town, provocation.target) == 0 then
    return ("there is no %s to provoke"):format(provocation.target)
  end
  local dull = dull_for(ctx, town, errand)
  return ("it has been dull for %.1f s of the %g needed%s"):format(dull, provocation.dull,
    dull > provocation.dull and ", but `when` is false" or "")
end

return attractors
