-- Stock rules that sense how hard pressed a player is.

local options = require "stock.options"

local intensity = {}

---@param settings table<string, any>
---@param run fun(player: director.Player): number?
local function rate_rule(settings, run)
  director.intensity_rule(settings.name, options.common(settings, { run = run }))
end

---Gives the rule's points while an event has happened often enough lately.
---@param rule string
---@param settings table<string, any>
---@param times number
local function frequency_rule(rule, settings, times)
  local event, seconds, points = settings.event, settings.seconds, settings.points
  options.check_window(rule, seconds)
  rate_rule(settings, function(player)
    if player:count(event, seconds) >= times then return points end
  end)
end

---@class stock.EnemyDistance: stock.Options
---@field within? table<number, number> Points a second by distance. Default `{ [3] = 6, [6] = 2 }`.
---@field kind? string Default: every hostile kind.

---Raises intensity while an enemy is near. The nearest band that it is inside counts.
---@param given? stock.EnemyDistance
function intensity.enemy_distance(given)
  local settings = options.read("enemy_distance", given, { within = false, kind = false })
  local within = settings.within or { [director.metres(3)] = 6, [director.metres(6)] = 2 }
  local bands, kind = options.bands("enemy_distance", "within", within), settings.kind or nil
  options.expect("enemy_distance", "kind", kind)
  rate_rule(settings, function(player)
    local distance = player:nearest(kind)
    for i = 1, #bands do
      if distance < bands[i].limit then return bands[i].points end
    end
  end)
end

---@class stock.Idle: stock.Options
---@field seconds? number Without moving. Default 5.
---@field points? number A second. Default 3.

---Raises intensity while a player stands still.
---@param given? stock.Idle
function intensity.idle(given)
  local settings = options.read("idle", given, { seconds = 5, points = 3 })
  local seconds, points = settings.seconds, settings.points
  rate_rule(settings, function(player)
    if player.idle >= seconds then return points end
  end)
end

---@class stock.LowHealth: stock.Options
---@field at_most? table<number, number> By health, a second. Default `{ [50] = 2, [10] = 6 }`.
---@field fact? string Default "health".

---Raises intensity while health is low. The lowest band that it is inside counts.
---@param given? stock.LowHealth
function intensity.low_health(given)
  local settings = options.read("low_health", given, { at_most = false, fact = "health" })
  local bands = options.bands("low_health", "at_most", settings.at_most or { [50] = 2, [10] = 6 })
  local fact = options.fact("player", settings.fact, "health", 100)
  rate_rule(settings, function(player)
    local health = player[fact]
    for i = 1, #bands do
      if health <= bands[i].limit then return bands[i].points end
    end
  end)
end

---@class stock.KillSpeed: stock.Options
---@field kills? number Default 2.
---@field seconds? number Default 6.
---@field points? number A second. Default 5.
---@field event? string Default "kill".

---Raises intensity while a player is killing quickly.
---@param given? stock.KillSpeed
function intensity.kill_speed(given)
  local settings = options.read("kill_speed", given,
    { kills = 2, seconds = 6, points = 5, event = "kill" })
  frequency_rule("kill_speed", settings, settings.kills)
end

---@class stock.Aggression: stock.Options
---@field fact? string A boolean. Default "weapon_in_hand".
---@field seconds? number Default 5.
---@field points? number A second. Default 2.

---Raises intensity once a player has had a weapon in hand for a while.
---@param given? stock.Aggression
function intensity.aggression(given)
  local settings = options.read("aggression", given,
    { fact = "weapon_in_hand", seconds = 5, points = 2 })
  local fact = options.fact("player", settings.fact, "weapon_in_hand", false)
  local seconds, points = settings.seconds, settings.points
  rate_rule(settings, function(player)
    if player[fact] and player:held(fact) >= seconds then return points end
  end)
end

---@class stock.Resources: stock.Options
---@field fact? string Default "resources".
---@field over? number Default 30.
---@field points? number A second. Default 4.

---Raises intensity while a player has much to lose.
---@param given? stock.Resources
function intensity.resources(given)
  local settings = options.read("resources", given, { fact = "resources", over = 30, points = 4 })
  local fact = options.fact("player", settings.fact, "resources", 0)
  local over, points = settings.over, settings.points
  rate_rule(settings, function(player)
    if player[fact] > over then return points end
  end)
end

---@class stock.ConsumableUse: stock.Options
---@field uses? number Default 2.
---@field seconds? number Default 5.
---@field points? number A second. Default 5.
---@field event? string Default "consume".

---Raises intensity while a player is getting through consumables.
---@param given? stock.ConsumableUse
function intensity.consumable_use(given)
  local settings = options.read("consumable_use", given,
    { uses = 2, seconds = 5, points = 5, event = "consume" })
  frequency_rule("consumable_use", settings, settings.uses)
end

---@class stock.DamageTaken: stock.Options
---@field points? number For each point of damage. Default 0.5.
---@field event? string Default "damage".

---Raises intensity at once, in proportion to the damage.
---@param given? stock.DamageTaken
function intensity.damage_taken(given)
  local settings = options.read("damage_taken", given, { points = 0.5, event = "damage" })
  local points = settings.points
  director.intensity_rule(settings.name, options.common(settings, {
    on = settings.event,
    run = function(_, event) return event.amount * points end,
  }))
end

---@class stock.Incapacitation: stock.Options
---@field points? number For whoever falls. Default 100.
---@field mates? number For each team-mate nearby. Default 20.
---@field within? number What counts as nearby. Default 20 metres.
---@field on? string|string[] Default "incapacitated" and "death".

---Raises intensity at once when a player goes down or dies.
---@param given? stock.Incapacitation
function intensity.incapacitation(given)
  local settings = options.read("incapacitation", given,
    { points = 100, mates = 20, within = director.metres(20), on = false })
  local points, mates = settings.points, settings.mates
  director.intensity_rule(settings.name, options.common(settings, {
    on = settings.on or { "incapacitated", "death" },
    within = settings.within,
    run = function(player, event)
      local fallen = event.player
      return fallen and fallen.id == player.id and points or mates
    end,
  }))
end

---@class stock.NearbyKill: stock.Options
---@field points? number For a kill a metre away or less. Default 6.
---@field within? number Default 10 metres.
---@field event? string Default "kill".

---Raises intensity at once when an enemy dies nearby, in inverse proportion to the distance.
---@param given? stock.NearbyKill
function intensity.nearby_kill(given)
  local settings = options.read("nearby_kill", given,
    { points = 6, within = director.metres(10), event = "kill" })
  local points, metre = settings.points, director.metres(1)
  director.intensity_rule(settings.name, options.common(settings, {
    on = settings.event,
    within = settings.within,
    run = function(_, event) return points / math.max(1, event.distance / metre) end,
  }))
end

return intensity
