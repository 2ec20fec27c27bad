-- Attractors: placed in the level, or scheduled. Each one that is out is a source of stimuli.

local schema = require "support.schema"
local places = require "support.places"
local trigger = require "support.trigger"
local people = require "attractors.people"
local stimuli = require "attractors.stimuli"

local attractors = {}

---With a trigger it is scheduled, and with none it is placed when a level begins.
---@class attractors.AttractorOptions: trigger.Options
---@field stimulus? string Default: its own name.
---@field radius? number Default 10 metres.
---@field zone? string It reaches only agents in this zone of the level.
---@field pulse? director.Range Seconds between stimuli. Default 5.
---@field duration? director.Range Seconds. Default: for good if placed, one pulse if scheduled.
---@field markers? string Default: if placed, its own name; else where the event or a player is.
---@field share? number The chance that each marker is used, if placed. Default 1.
---@field min? integer Default 0.
---@field max? integer Out at once. Default no limit.
---@field kind? string A performer, who gives off the stimulus while alive and not reacting.
---@field force? boolean Spawn the performer even in view.

---@class attractors.Attractor: attractors.AttractorOptions
---@field name string
---@field place schema.Place
---@field rule? string What schedules it.

---An attractor that is out. Plain data.
---@class attractors.Source: places.Point
---@field name string
---@field pulse_at number
---@field ends_at? number Set by its first pulse.
---@field agent? integer
---@field cast? boolean Its performer has been asked for.
---@field provokes? boolean

local MOST_SOURCES = 128
local PULSES = 16 -- in one step
local STAGE = director.metres(2) -- how far from its place a performer may appear

---@type schema.Fields
attractors.EMITTING = {
  stimulus = { schema.name },
  radius = { schema.positive, director.metres(10) },
  zone = { schema.name },
  pulse = { schema.range(schema.positive), 5 },
  duration = { schema.range(schema.seconds) },
  kind = { schema.kind },
}

local FIELDS = trigger.with_fields(schema.extend(attractors.EMITTING, {
  markers = { schema.name },
  share = { schema.share, 1 },
  min = { schema.between(0, MOST_SOURCES, true), 0 },
  max = { schema.between(1, MOST_SOURCES, true), MOST_SOURCES },
  force = { schema.flag },
}))

attractors.Attractor = {}

---An attractor, for a town's list.
---@param name string
---@param options? attractors.AttractorOptions
---@return attractors.Attractor
function attractors.attractor(name, options)
  schema.check("attractors.attractor", "the name", schema.name, name)
  local what = ('attractor "%s"'):format(name)
  local attractor = schema.read(what, options, FIELDS)
  if attractor.min > attractor.max then schema.refuse(what, "min is above max") end
  attractor.name, attractor.stimulus, attractor.place =
    name, attractor.stimulus or name, schema.here()
  return setmetatable(attractor, attractors.Attractor)
end

---@param town attractors.Town
---@param name string
---@return attractors.Source[]
function attractors.out(town, name)
  local out = {}
  for _, source in ipairs(town.state.sources or {}) do
    if source.name == name then out[#out + 1] = source end
  end
  return out
end

---@param town attractors.Town
---@param attractor {name: string, place: schema.Place}
---@param at places.Located
---@return attractors.Source?
function attractors.put(town, attractor, at)
  local sources = town.state.sources
  if #sources >= MOST_SOURCES then
    director.warn(("%s: only %d attractors can be out at once"):format(town.what, MOST_SOURCES),
      attractor.place.file, attractor.place.line)
    return nil
  end
  sources[#sources + 1] = { name = attractor.name, x = at.x, y = at.y, z = at.z, pulse_at = 0 }
  return sources[#sources]
end

---Puts an attractor on a seeded subset of its markers.
---@param town attractors.Town
---@param attractor attractors.Attractor
function attractors.deal(town, attractor)
  local markers = places.markers(attractor.markers or attractor.name, town.what, attractor.place)
  local count = 0
  for _ = 1, #markers do count = count + (director.random() < attractor.share and 1 or 0) end
  for _ = 1, math.min(math.max(count, attractor.min), attractor.max, #markers) do
    attractors.put(town, attractor, table.remove(markers, director.random(#markers)))
  end
end

---Puts an attractor where the event was, or else by a player; or on the nearest free marker.
---@param ctx director.Context
---@param town attractors.Town
---@param attractor attractors.Attractor
function attractors.schedule(ctx, town, attractor)
  local living = places.living(ctx)
  local at = ctx.event and ctx.event.x and ctx.event or living[1] and director.random(living)
  if at and attractor.markers then
    local free, out = {}, attractors.out(town, attractor.name)
    for _, marker in ipairs(places.markers(attractor.markers, town.what, attractor.place)) do
      if select(2, places.nearest(out, marker)) > 0 then free[#free + 1] = marker end
    end
    at = places.nearest(free, at)
  end
  if at then attractors.put(town, attractor, at) end
end

---@param range director.Range
---@return number
local function draw(range)
  return type(range) == "table" and director.random(range) or range --[[@as number]]
end

---Asks for a performer and then looks for it. False once it is clear that none will come.
---@param town attractors.Town
---@param attractor attractors.Attractor
---@param source attractors.Source
---@return boolean
local function cast(town, attractor, source)
  local filter = { tag = "attractor:" .. attractor.name }
  if not source.cast then
    source.cast = true
    director.spawn(attractor.kind, {
      at = source, spread = STAGE, tag = filter.tag, keep = not attractor.rule,
      force = attractor.force, expires = attractor.rule and 30 or math.huge,
    })
    return true
  end
  local taken = {}
  for _, other in ipairs(town.state.sources) do taken[other.agent or 0] = true end
  for _, agent in ipairs(director.agents(filter, source, 2 * STAGE)) do
    if not taken[agent.id] then source.agent = agent.id end
  end
  return source.agent ~= nil or director.pending(filter) > 0
end

---Gives off a stimulus, if it can. False once the source is spent.
---@param ctx director.Context
---@param town attractors.Town
---@param attractor attractors.Attractor
---@param source attractors.Source
---@return boolean
local function pulse(ctx, town, attractor, source)
  if attractor.kind and not source.agent then
    source.pulse_at = source.cast and ctx.time + 0.5 or ctx.time
    return cast(town, attractor, source)
  end
  local at = source.agent and director.agent(source.agent) or source
  if source.agent and at == source then return false end
  local duration = attractor.duration or attractor.rule and 0 or math.huge
  source.ends_at = source.ends_at or ctx.time + draw(duration)
  source.pulse_at = ctx.time + draw(attractor.pulse)
  local person = source.agent and not source.provokes and people.find(town, source.agent)
  if not (person and person.reaction) then
    stimuli.emit(town, {
      name = attractor.stimulus, x = at.x, y = at.y, z = at.z, radius = attractor.radius,
      zone =
        attractor.zone, agent = source.agent, depth = 0, chain = attractor.stimulus, due = ctx.time,
    })
  end
  return true
end

---@param source attractors.Source
local function withdraw(source)
  director.cancel { tag = "attractor:" .. source.name }
  if source.agent and not source.provokes then director.despawn(source.agent) end
end

---@param ctx director.Context
---@param town attractors.Town
function attractors.step(ctx, town)
  local sources, kept, pulses, now = town.state.sources, {}, 0, ctx.time + 1e-6
  for _, source in ipairs(sources) do
    local attractor = town.by_name[source.name]
    local lasts = attractor and not (source.ends_at and now >= source.ends_at)
    if lasts and now >= source.pulse_at and pulses < PULSES then
      lasts, pulses = pulse(ctx, town, attractor, source), pulses + 1
    elseif not attractor then
      withdraw(source)
      town.state.dealt[source.name] = nil
    end
    if lasts then kept[#kept + 1] = source end
  end
  town.state.sources = kept
end

return attractors
