-- Which cue plays for a player.

local schema = require "support.schema"

local music = {}

---A cue is wanted while all of its conditions hold. One with none is always wanted.
---@class music.CueOptions
---@field priority? number The highest that is wanted plays. Default: its place in the list.
---@field above? number The player's intensity is at least this.
---@field below? number The player's intensity is at most this.
---@field phases? string|string[]
---@field threat? true|string|table Hostile agents; or a kind, `{ queue = NAME }`, `{ tag = NAME }`.
---@field within? number How near a threat must be. Default 20 metres.
---@field count? integer How many threats. Default 1.
---@field alive? boolean The player is alive, or is not.
---@field when? fun(player: director.Player, ctx: director.Context): any
---@field on? string|string[] Wanted for `hold` seconds after one of these events.
---@field hysteresis? number The share by which its limits widen once it is wanted. Default 0.2.
---@field hold? number It plays this long at least, unless a higher one interrupts. Default 4.
---@field linger? number It stays wanted this long after its conditions end. Default 0.
---@field data? director.Data Sent with it.

---@class music.Cue: music.CueOptions
---@field name string
---@field place schema.Place
---@field in_phase? table<string, boolean>
---@field filter? director.Filter

---What a channel remembers for one player.
---@class music.Listener
---@field cue? string
---@field since number
---@field updated_at? number
---@field met_at table<string, number> When each wanted cue's conditions last held.
---@field heard_at table<string, number>
---@field levels table<string, number>
---@field sent table<string, number>

local ROUNDING = 1e-6

---@type schema.Check
function music.check_threat(value, what)
  return value ~= true and schema.agents(value, what) or nil
end

---@param threat any
---@return director.Filter?
function music.threat_filter(threat)
  return threat ~= true and schema.filter(threat) or nil
end

local FIELDS = {
  priority = { schema.number },
  above = { schema.between(0, 100) },
  below = { schema.between(0, 100) },
  phases = { schema.one_or_more(schema.phase) },
  threat = { music.check_threat },
  within = { schema.amount, director.metres(20) },
  count = { schema.between(1, 1e9, true), 1 },
  alive = { schema.flag },
  when = { schema.callback },
  on = { schema.one_or_more(schema.name) },
  hysteresis = { schema.share, 0.2 },
  hold = { schema.amount, 4 },
  linger = { schema.amount, 0 },
  data = { schema.data },
}

music.Cue = {}

---A cue, for a channel's list.
---@param name string
---@param options? music.CueOptions
---@return music.Cue
function music.cue(name, options)
  local what = ('cue "%s"'):format(schema.check("music.cue", "the name", schema.name, name))
  local cue = schema.read(what, options, FIELDS)
  if cue.above and cue.below and cue.above > cue.below then
    schema.refuse(what, ("no intensity is above %g and below %g"):format(cue.above, cue.below))
  elseif options and (options.within or options.count) and not cue.threat then
    schema.refuse(what, "within and count need a threat")
  end
  cue.name, cue.place, cue.filter = name, schema.here(), music.threat_filter(cue.threat)
  cue.in_phase = schema.as_set(cue.phases)
  return setmetatable(cue, music.Cue)
end

---@param cue music.Cue
---@return boolean
function music.is_unconditional(cue)
  return not (cue.above or cue.below or cue.phases or cue.threat or cue.when or cue.on)
    and cue.alive == nil
end

---The first condition of a cue that does not hold, if any.
---@param cue music.Cue
---@param listener music.Listener
---@param player director.Player
---@param ctx director.Context
---@return string?
function music.unmet(cue, listener, player, ctx)
  local slack = listener.met_at[cue.name] and cue.hysteresis or 0
  if cue.on and ctx.time - (listener.heard_at[cue.name] or -math.huge) > cue.hold + ROUNDING then
    return "on"
  end
  if cue.alive ~= nil and cue.alive ~= player.alive then return "alive" end
  if cue.in_phase and not cue.in_phase[ctx.phase] then return "phases" end
  if cue.above and player.intensity < cue.above * (1 - slack) then return "above" end
  if cue.below and player.intensity > cue.below * (1 + slack) then return "below" end
  if cue.threat then
    local threats = player:near(cue.within * (1 + slack), cue.filter)
    if threats == 0 or threats < cue.count * (1 - slack) then return "threat" end
  end
  if cue.when and not cue.when(player, ctx) then return "when" end
end

---The cue that should play now, if any.
---@param channel music.Channel
---@param listener music.Listener
---@param player director.Player
---@param ctx director.Context
---@return music.Cue?
function music.choose(channel, listener, player, ctx)
  local best, met_at, now = nil, listener.met_at, ctx.time
  for _, cue in ipairs(channel.cues) do
    if not music.unmet(cue, listener, player, ctx) then
      met_at[cue.name] = now
    elseif met_at[cue.name] and now - met_at[cue.name] > cue.linger + ROUNDING then
      met_at[cue.name] = nil
    end
    best = best or met_at[cue.name] and cue
  end
  local playing = channel.by_name[listener.cue]
  local stays = playing and (met_at[playing.name] or now - listener.since < playing.hold - ROUNDING)
  return stays and not (best and best.priority > playing.priority) and playing or best
end

return music
