-- Rates the players once a second, and moves `director.scale` toward what suits them.

local deaths = require "adaptive.deaths"
local rating = require "adaptive.rating"
local reach = require "adaptive.reach"
local schema = require "support.schema"
local steering = require "adaptive.steering"

local pressure = {}

---@class adaptive.PressureOptions
---@field intensity number|fun(ctx: director.Context): number The team's mean intensity to aim for.
---@field scale? number[] `{ least, most }`. Default `{ 0.05, 5 }`.
---@field change? number The most that the scale is multiplied or divided by in a minute. Default 2.
---@field remember? boolean Keep the ratings in the players' profiles. Default true.

---The module's `ctx.state`.
---@class adaptive.PressureState
---@field log_scale? number
---@field wanted? number
---@field players? integer Who count.
---@field due? number When the players are next rated.
---@field alive_at? table<string, number> By player id.
---@field enemies_at? number When a hostile agent was last alive.
---@field waited? integer Seconds before the first one came.
---@field steering? adaptive.Steering
---@field deaths? adaptive.Deaths
---@field change? number Of the log scale, in the last second.
---@field reach? adaptive.Reach
---@field history? number[][] Time, mean intensity, wanted intensity and scale.

---The mean of the players' ratings.
---@class adaptive.Estimate
---@field accustomed number A log scale.
---@field correction number
---@field intensity number
---@field played number The most seconds that any rating rests on.

local WHAT = "adaptive.pressure"
local ABSENT = 60 -- seconds dead, after which a player is not rated
local QUIET = 90 -- seconds without enemies, after which intensity says nothing of the scale
local SETTLING = 10 -- seconds of play in which the scale jumps to the ratings, as profiles arrive
local OWN_SHARE = 0.5 -- of the difference between a player's intensity and their team-mates'
local REACH = 0.3 -- of log scale
local RETREAT = 4 -- times the usual speed
local NO_ENEMIES = 300 -- seconds from the start that are worth a notice
local HISTORY_EVERY, HISTORY_POINTS = 10, 120
local ROUNDING = 1e-6
local AT_LIMIT = {
  largest = "the largest allowed", smallest = "the smallest allowed",
  ["largest safe"] = "and will not rise",
}

local check_intensity = schema.between(1, 100)

---@type schema.Fields
local FIELDS = {
  intensity = { schema.or_callback(check_intensity), required = true },
  scale = { schema.range(schema.between(0.01, 100)), { 0.05, 5 } },
  change = { schema.between(1, 100), 2 },
  remember = { schema.flag, true },
}

---With `least` and `most` as log scales, and `speed` as the most that one changes in a second.
---@type table<string, any>
local options
---@type adaptive.PressureState
local state

---@param log_scale number
---@return number
local function limited(log_scale)
  return math.max(options.least, math.min(log_scale, options.most))
end

---@param log_scale number
---@return number
local function as_scale(log_scale)
  if log_scale <= options.least then return options.scale[1] end
  return log_scale >= options.most and options.scale[#options.scale] or math.exp(log_scale)
end

---@return number
function pressure.scale() return as_scale(state.log_scale or 0) end

---@param ctx director.Context
---@return number
local function wanted_now(ctx)
  if type(options.intensity) == "number" then return options.intensity end
  local wanted = options.intensity(ctx)
  if check_intensity(wanted, WHAT) then
    schema.refuse(WHAT, "intensity must return a number from 1 to 100, got " .. tostring(wanted),
      options.place)
  end
  return wanted
end

---Those who are playing, and not only watching.
---@param ctx director.Context
---@return director.Player[]
local function members(ctx)
  local team, alive_at = {}, state.alive_at or {}
  for _, player in ipairs(ctx.players) do
    local plays = player.alive or ctx.time - (alive_at["" .. player.id] or -ABSENT) < ABSENT
    if plays then team[#team + 1] = player end
  end
  return team
end

---A player with no rating is left out.
---@param team director.Player[]
---@param size integer Of the whole team.
---@return adaptive.Estimate?
local function estimate(team, size)
  local accustomed, intensity, seconds, played, rated = 0, 0, 0, 0, 0
  for _, player in ipairs(team) do
    local known = rating.find(player, options.remember)
    if known then
      accustomed = accustomed + rating.accustomed(known, size)
      intensity, seconds = intensity + known.intensity, seconds + known.seconds
      played, rated = math.max(played, rating.played(known)), rated + 1
    end
  end
  if rated == 0 or not state.wanted then return nil end
  return {
    accustomed = accustomed / rated, intensity = intensity / rated, played = played,
    correction = rating.correction(intensity / rated, seconds / rated, state.wanted),
  }
end

---Ratings are not extrapolated far from what has been played.
---@param found adaptive.Estimate
---@return number log_scale
local function suited(found)
  return limited(found.accustomed + math.max(-REACH, math.min(found.correction, REACH)))
end

---@param player director.Player
---@return number
function pressure.scale_for(player)
  local found = estimate({ player }, state.players or 1)
  return found and as_scale(suited(found)) or pressure.scale()
end

---Why this second says nothing of the players, if so.
---@param ctx director.Context
---@return string?
local function pause(ctx)
  if ctx.team:alive() == 0 then return "nobody is alive" end
  if not state.enemies_at then return "no enemy has come yet" end
  if ctx.time - state.enemies_at > QUIET then return "no enemy has come for a while" end
end

---Each player is rated on the team's intensity, shifted by how theirs differs from the others'.
---The shifts cancel, so the mean of the ratings follows the team's intensity however it combines.
---@param team director.Player[]
---@param intensity number The team's, as far as it counts.
---@param strain number
local function rate(team, intensity, strain)
  local now = { log_scale = state.log_scale, intensity = state.wanted, players = #team }
  local total, living = 0, 0
  for _, player in ipairs(team) do
    if player.alive then total, living = total + player.intensity, living + 1 end
  end
  for _, player in ipairs(team) do
    local known = rating.find(player, options.remember)
      or rating.begin(player, options.remember, now)
    local shift = player.alive and OWN_SHARE * (player.intensity - total / living) or 0
    rating.observe(known, now.log_scale, intensity + shift, #team)
    if strain ~= 0 then rating.add_strain(known, strain) end
  end
end

---A designer who gives `scale` has said how far it is safe to go.
---@return boolean
local function is_held_back() return options.is_cautious and reach.is_blind(state.reach) end

---The limit that the scale is at, if the match so far asks for more.
---@return adaptive.Limit?
local function limit_reached()
  local miss = state.steering and state.steering.error or 0
  if miss < 0 and state.log_scale == options.most then return "largest" end
  if miss < 0 and is_held_back() then return "largest safe" end
  if miss > 0 and state.log_scale == options.least then return "smallest" end
end

---@param ctx director.Context
---@param found adaptive.Estimate
local function steer(ctx, found)
  local before = state.log_scale
  local helm = state.steering --[[@as adaptive.Steering]]
  local change = steering.change(helm, found.accustomed - before, ctx.phase_time)
  local most = is_held_back() and 0 or options.speed
  change = helm.retreating and -RETREAT * options.speed
    or math.max(-options.speed, math.min(change, most))
  state.log_scale = limited(before + change)
  state.change = state.log_scale - before

  local limit = limit_reached()
  if reach.observe(state.reach, ctx, found.intensity - state.wanted, helm.lately, limit) then
    local scale = pressure.scale()
    director.notice("out_of_reach", ("%s missed %.0f at its %s scale, %.3g; %s")
      :format(WHAT, state.wanted, limit, scale, reach.advice(state.reach, limit, scale)))
  end
  if helm.seconds % HISTORY_EVERY == 0 then
    table.insert(state.history, { ctx.time, found.intensity, state.wanted, pressure.scale() })
    if #state.history > HISTORY_POINTS then table.remove(state.history, 1) end
  end
end

---@param ctx director.Context
local function note_who_is_there(ctx)
  local before, alive_at = state.alive_at or {}, {}
  for _, player in ipairs(ctx.players) do
    local key = "" .. player.id
    alive_at[key] = player.alive and ctx.time or before[key]
  end
  state.alive_at = alive_at
  if director.alive() > 0 then state.enemies_at = ctx.time end
end

---@param ctx director.Context
local function step(ctx)
  local time = ctx.time
  if state.due and time + ROUNDING < state.due then return end
  state.due = math.max((state.due or time) + 1, time)
  if not state.steering then
    state.steering, state.deaths, state.history = steering.new(), deaths.new(), {}
    state.reach = reach.new()
  end
  note_who_is_there(ctx)
  local team = members(ctx)
  state.wanted, state.players, state.change = wanted_now(ctx), math.max(#team, 1), 0
  local returning = state.steering.seconds < SETTLING and estimate(team, #team)
  state.log_scale = returning and returning.played > SETTLING and suited(returning)
    or limited(state.log_scale or 0)
  if not pause(ctx) then
    local intensity, strain = deaths.weigh(state.deaths, ctx.intensity, state.wanted)
    rate(team, intensity, strain)
    steering.observe(state.steering, ctx.intensity, state.wanted)
    steering.add_error(state.steering, intensity + strain - state.wanted, limit_reached() ~= nil)
    steer(ctx, estimate(team, #team) --[[@as adaptive.Estimate]])
  end
  if not state.enemies_at then
    state.waited = (state.waited or 0) + 1
    if state.waited == NO_ENEMIES then
      director.notice("out_of_reach",
        ("%s had nothing to scale: no enemy came in %d minutes"):format(WHAT, NO_ENEMIES // 60))
    end
  end
  director.scale(pressure.scale())
end

---@param ctx director.Context
local function hear_death(ctx)
  local player = ctx.event.player
  if player and state.deaths then deaths.note(state.deaths, ctx.time, player.id) end
end

---@param ctx director.Context
---@param name? string
---@return string?
local function explain(ctx, name)
  if name and name ~= "pressure" and name ~= "adaptive" then return nil end
  local team = members(ctx)
  local found, paused, change = estimate(team, #team), pause(ctx), state.change or 0
  local limit = limit_reached()
  local parts = { ("scales enemies by %.2f, %s"):format(pressure.scale(),
    paused and "and waits, since " .. paused or limit and AT_LIMIT[limit]
    or change < 0 and state.steering.retreating and "and falling fast, since they are swamped"
    or change > 0 and "and rising" or change < 0 and "and falling" or "and steady") }
  if found then
    parts[2] = ("these players have had intensity %.0f at a scale of %.2f, and %.0f is wanted")
      :format(found.intensity, math.exp(found.accustomed), state.wanted)
  end
  parts[#parts + 1] = reach.advice(state.reach, limit, pressure.scale())
  if state.deaths and state.deaths.excused and deaths.are_recent(state.deaths, ctx.time) then
    parts[#parts + 1] = ("a lone death at %.0f s is left out"):format(state.deaths.died_at)
  end
  return table.concat(parts, "; ")
end

---@param ctx director.Context
---@return table
local function inspect(ctx)
  local ratings, intensity, wanted, scale = {}, {}, {}, {}
  for _, player in ipairs(members(ctx)) do
    ratings["player " .. player.id] = pressure.scale_for(player)
  end
  for index, point in ipairs(state.history or {}) do
    intensity[index], wanted[index] = { point[1], point[2] }, { point[1], point[3] }
    scale[index] = { point[1], point[4] }
  end
  return {
    type = "pressure", status = explain(ctx), ratings = ratings,
    chart = scale[1] and { ["mean intensity"] = intensity, wanted = wanted },
    scale = { now = pressure.scale(), chart = scale[1] and { scale = scale } },
  }
end

---@param given adaptive.PressureOptions
function pressure.declare(given)
  local read = schema.read(WHAT, given, FIELDS)
  read.scale, read.place = schema.as_list(read.scale), schema.here()
  read.least, read.most = math.log(read.scale[1]), math.log(read.scale[#read.scale])
  read.is_cautious = given.scale == nil
  read.speed = math.log(read.change) / 60
  -- Rule sets often have a "pressure" of their own.
  state = director.module("adaptive_pressure", {
    on = "death", event = hear_death, step = step, explain = explain, inspect = inspect,
  })
  options = read
end

---@return boolean
function pressure.is_declared() return options ~= nil end

return pressure
