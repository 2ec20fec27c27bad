-- Ready-made rules. Each takes a table of options, all of which have defaults:
--
--   local stock = require "stock"
--   stock.low_health()
--   stock.boss { kind = "tank", cooldown = 60 }

local intensity = require "stock.intensity"
local behaviour = require "stock.behaviour"

local stock = {
  enemy_distance = intensity.enemy_distance,
  idle = intensity.idle,
  low_health = intensity.low_health,
  kill_speed = intensity.kill_speed,
  aggression = intensity.aggression,
  resources = intensity.resources,
  consumable_use = intensity.consumable_use,
  damage_taken = intensity.damage_taken,
  incapacitation = intensity.incapacitation,
  nearby_kill = intensity.nearby_kill,

  boss = behaviour.boss,
  medkit = behaviour.medkit,
  ammo = behaviour.ammo,
  kill_streak = behaviour.kill_streak,
  progression = behaviour.progression,
}

setmetatable(stock, {
  __index = function(_, wrong)
    local name, names = tostring(wrong), {}
    for valid in pairs(stock) do
      names[#names + 1] = valid
    end
    director.fail(('there is no stock rule "%s"%s'):format(name, director.suggest(name, names)))
  end,
})

return stock
