-- The level of each layer for a player.

local schema = require "support.schema"
local cues = require "music.cues"

local music = {}

---@alias music.Source "intensity"|"team"|"threats"|"distance"|"progress"

---@class music.LayerOptions
---@field from? music.Source|fun(player: director.Player, ctx: director.Context): number
---@field range? number[] The values that give levels 0 and 1; the first may be the greater.
---@field threat? string|table For "threats" and "distance". Default: hostile agents.
---@field within? number For "threats". Default 20 metres.
---@field phases? string|string[] It fades out in any other.
---@field cues? string|string[] It fades out under any other.
---@field attack? number Seconds to rise from 0 to 1. Default 1.
---@field release? number Seconds to fall from 1 to 0. Default 4.
---@field step? number The least change that is sent. Default 0.1.

---@class music.Layer: music.LayerOptions
---@field name string
---@field place schema.Place
---@field read fun(player: director.Player, ctx: director.Context, layer: music.Layer): number
---@field in_phase? table<string, boolean>
---@field under? table<string, boolean> Its cues.
---@field filter? director.Filter

local SOURCES = {
  intensity = { range = { 0, 100 }, read = function(player) return player.intensity end },
  team = { range = { 0, 100 }, read = function(_, ctx) return ctx.intensity end },
  progress = { range = { 0, 1 }, read = function(_, ctx) return ctx.progress end },
  threats = {
    range = { 0, 10 },
    read = function(player, _, layer) return player:near(layer.within, layer.filter) end,
  },
  distance = {
    range = { director.metres(20), 0 },
    read = function(player, _, layer) return player:nearest(layer.filter) end,
  },
}

---@type schema.Check
local function check_range(value, what)
  if type(value) ~= "table" or schema.number(value[1], what) or schema.number(value[2], what)
    or value[1] == value[2] then
    return "two different numbers, { silent, full }"
  end
end

local FIELDS = {
  from = {
    schema.or_callback(schema.choice("source", table.unpack(schema.keys(SOURCES)))), "intensity",
  },
  range = { check_range },
  threat = { cues.check_threat },
  within = { schema.amount, director.metres(20) },
  phases = { schema.one_or_more(schema.phase) },
  cues = { schema.one_or_more(schema.name) },
  attack = { schema.amount, 1 },
  release = { schema.amount, 4 },
  step = { schema.between(0.001, 1), 0.1 },
}

music.Layer = {}

---A layer, for a channel's list: a level from 0 to 1 that follows a value smoothly.
---@param name string
---@param options? music.LayerOptions
---@return music.Layer
function music.layer(name, options)
  local what = ('layer "%s"'):format(schema.check("music.layer", "the name", schema.name, name))
  local layer = schema.read(what, options, FIELDS)
  local source = SOURCES[layer.from] or { range = { 0, 1 }, read = layer.from }
  layer.name, layer.place, layer.filter = name, schema.here(), cues.threat_filter(layer.threat)
  layer.read, layer.range = source.read, layer.range or source.range
  layer.in_phase, layer.under = schema.as_set(layer.phases), schema.as_set(layer.cues)
  return setmetatable(layer, music.Layer)
end

---@param layer music.Layer
---@param listener music.Listener
---@param player director.Player
---@param ctx director.Context
---@return number
local function target_of(layer, listener, player, ctx)
  if layer.in_phase and not layer.in_phase[ctx.phase] then return 0 end
  if layer.under and not layer.under[listener.cue] then return 0 end
  local value = layer.read(player, ctx, layer)
  if type(value) ~= "number" or value ~= value then
    schema.refuse(('layer "%s"'):format(layer.name), "`from` must give a number", layer.place)
  end
  return math.max(0, math.min((value - layer.range[1]) / (layer.range[2] - layer.range[1]), 1))
end

---Moves a layer toward its target, and gives its level if that is worth sending. Silence and full
---level always are, so that a fade never stops just short.
---@param layer music.Layer
---@param listener music.Listener
---@param player director.Player
---@param ctx director.Context
---@return number?
function music.follow(layer, listener, player, ctx)
  local elapsed = ctx.time - (listener.updated_at or ctx.time - ctx.dt)
  local level, sent = listener.levels[layer.name] or 0, listener.sent[layer.name]
  local target = target_of(layer, listener, player, ctx)
  level =
    math.max(level - elapsed / layer.release, math.min(target, level + elapsed / layer.attack))
  listener.levels[layer.name] = level
  level = (level * 1000 + 0.5) // 1 / 1000
  if level == sent then return nil end
  local is_worth_it = not sent or level % 1 == 0 or math.abs(level - sent) > layer.step - 1e-6
  return is_worth_it and level or nil
end

return music
