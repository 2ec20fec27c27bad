-- Music and mood for each player, as signals for an audio engine:
--
--   local music = require "music"
--   music.define("music", {
--     music.cue("calm"),
--     music.cue("combat", { above = 50 }),
--     music.layer("drums", { from = "threats" }),
--   })

local schema = require "support.schema"
local cues = require "music.cues"
local layers = require "music.layers"

local music = { cue = cues.cue, layer = layers.layer }

---@class music.Channel
---@field name string
---@field cues music.Cue[] The highest priority first.
---@field layers music.Layer[]
---@field by_name table<string, music.Cue>
---@field by_event table<string, music.Cue[]>
---@field state table

local WORK = 200 -- cues and layers weighed in one step; a large team takes turns

---@type table<string, music.Channel>
local defined = {}

---@param channel music.Channel
---@param player director.Player
---@return music.Listener
local function listener_of(channel, player)
  local key = "" .. player.id
  channel.state.listeners = channel.state.listeners or {}
  channel.state.listeners[key] = channel.state.listeners[key]
    or { since = 0, met_at = {}, heard_at = {}, levels = {}, sent = {} }
  return channel.state.listeners[key]
end

---Adds the signals that are due to `news`.
---@param channel music.Channel
---@param player director.Player
---@param ctx director.Context
---@param news table[]
local function update(channel, player, ctx, news)
  local listener, silent = listener_of(channel, player), {}
  local cue = cues.choose(channel, listener, player, ctx)
  if (cue and cue.name) ~= listener.cue then
    news[#news + 1] = { player = player.id, cue = cue and cue.name, previous = listener.cue,
      data = cue and cue.data }
  end
  for name, level in pairs(listener.sent) do silent[name] = level > 0 or nil end
  for _, layer in ipairs(channel.layers) do
    local level = layers.follow(layer, listener, player, ctx)
    news[#news + 1] = level and { player = player.id, layer = layer.name, level = level }
    silent[layer.name] = nil
  end
  -- What is left was deleted by a reload, and the game would otherwise play it for good.
  for name in pairs(silent) do news[#news + 1] = { player = player.id, layer = name, level = 0 } end
  listener.updated_at = ctx.time
end

---Nothing is remembered as sent until no designer's function is left to fail the call.
---@param channel music.Channel
---@param ctx director.Context
---@param news table[]
local function send(channel, ctx, news)
  for _, item in ipairs(news) do
    local listener = channel.state.listeners["" .. item.player]
    director.signal(item.layer and channel.name .. "_layer" or channel.name, item)
    if item.layer then
      listener.sent[item.layer] = item.level
    else
      listener.cue, listener.since = item.cue, ctx.time
    end
  end
end

---@param ctx director.Context
---@param channel music.Channel
local function step(ctx, channel)
  local state, players, news = channel.state, ctx.players, {}
  for _ = 1, math.min(#players, math.max(WORK // (#channel.cues + #channel.layers + 2), 1)) do
    state.turn = (state.turn or 0) % #players + 1
    update(channel, players[state.turn], ctx, news)
  end
  send(channel, ctx, news)
  for key in pairs(state.listeners or {}) do
    if not director.player(tonumber(key) --[[@as integer]]) then state.listeners[key] = nil end
  end
end

---An event with no player is for everyone.
---@param ctx director.Context
---@param channel music.Channel
local function hear(ctx, channel)
  for _, player in ipairs(ctx.event.player and { ctx.event.player } or ctx.players) do
    for _, cue in ipairs(channel.by_event[ctx.event.name]) do
      listener_of(channel, player).heard_at[cue.name] = ctx.time
    end
  end
end

---@param channel music.Channel
---@param cue music.Cue
---@param listener music.Listener
---@param player director.Player
---@param ctx director.Context
---@return string
local function explain_cue(channel, cue, listener, player, ctx)
  local unmet = cues.unmet(cue, listener, player, ctx)
  if listener.cue == cue.name then
    return ("%s has played for %.1f s%s"):format(cue.name, ctx.time - listener.since,
      unmet and (", and is held on though `%s` fails"):format(unmet) or "")
  end
  if unmet then return ("%s is not wanted, as `%s` fails"):format(cue.name, unmet) end
  return ("%s is wanted, but %s plays on %s"):format(cue.name, listener.cue, channel.name)
end

---@param ctx director.Context
---@param channel music.Channel
---@param name? string A cue.
---@return string?
local function explain(ctx, channel, name)
  if name and not channel.by_name[name] then return nil end
  local parts = {}
  for _, player in ipairs(ctx.players) do
    local listener = (channel.state.listeners or {})["" .. player.id]
    local cue = listener and channel.by_name[name or listener.cue]
    local text = cue and explain_cue(channel, cue, listener, player, ctx) or "no cue"
    for layer, level in pairs(listener and not name and listener.sent or {}) do
      text = ("%s, %s at %g"):format(text, layer, level)
    end
    parts[#parts + 1] = ("player %d: %s"):format(player.id, text)
  end
  return #parts > 0 and table.concat(parts, "; ") or "nobody is listening"
end

---@param channel music.Channel
---@return table
local function inspect(channel)
  local players = {}
  for key, listener in pairs(channel.state.listeners or {}) do
    players[key] = { cue = listener.cue, since = listener.since, layers = listener.sent }
  end
  return { type = "music", players = players }
end

---@param channel music.Channel
---@param cue music.Cue
local function add_cue(channel, cue)
  cue.priority = cue.priority or #channel.cues + 1
  channel.cues[#channel.cues + 1], channel.by_name[cue.name] = cue, cue
  for _, event in ipairs(schema.as_list(cue.on)) do
    channel.by_event[event] = channel.by_event[event] or {}
    table.insert(channel.by_event[event], cue)
  end
end

---@param what string
---@param channel music.Channel
local function check(what, channel)
  for index, cue in ipairs(channel.cues) do
    local higher = channel.cues[index - 1]
    if higher and cues.is_unconditional(higher) then
      schema.refuse(what,
        ('cue "%s" can never play: "%s" has no conditions and outranks it'):format(
        cue.name, higher.name), cue.place)
    end
  end
  for _, layer in ipairs(channel.layers) do
    for name in pairs(layer.under or {}) do
      schema.find(what, "cue", channel.by_name, name, layer.place)
    end
  end
end

---Declares a channel, such as "music" or "mood", with its cues and layers. Its signals are NAME,
---`{ player, cue, previous, data }`, and NAME_layer, `{ player, layer, level }`.
---@param name string
---@param items (music.Cue|music.Layer)[]
function music.define(name, items)
  local what = ('channel "%s"'):format(schema.check("music.define", "the name", schema.name, name))
  local channel, seen = { name = name, cues = {}, layers = {}, by_name = {}, by_event = {} }, {}
  for index, item in ipairs(select(2, schema.read(what, items, {}, true))) do
    local noun = ({ [cues.Cue] = "cue", [layers.Layer] = "layer" })[getmetatable(item) or false]
    if not noun then
      schema.refuse(what, ("item %d must be made by music.cue or music.layer"):format(index))
    elseif seen[noun .. item.name] then
      schema.refuse(what, ('it has two %ss "%s"'):format(noun, item.name), item.place)
    end
    seen[noun .. item.name] = true
    if noun == "cue" then add_cue(channel, item) else table.insert(channel.layers, item) end
  end
  table.sort(channel.cues, function(a, b) return a.priority > b.priority end)
  check(what, channel)
  local events = schema.keys(channel.by_event)
  channel.state = director.module(name, {
    priority = -1, -- after scenes, so that a cue which follows one is not a step late
    on = events[1] and events,
    event = events[1] and function(ctx) hear(ctx, channel) end,
    step = function(ctx) step(ctx, channel) end,
    explain = function(ctx, other) return explain(ctx, channel, other) end,
    inspect = function() return inspect(channel) end,
  })
  defined[name] = channel
end

---The cue that is playing for a player on a channel, or nil.
---@param channel string
---@param player director.Player
---@return string?
function music.playing(channel, player)
  local listeners = schema.find("music.playing", "channel", defined, channel).state.listeners
  local listener = listeners and listeners["" .. player.id]
  return listener and listener.cue
end

return schema.module("music", music)
