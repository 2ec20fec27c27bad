local stock = require "stock"

local knobs = director.params {
  difficulty = { 0.5, min = 0.5, max = 1.5, help = "Easy is 0.5, normal 1 and hard 1.5" },
}

-- The highest rule wins.
director.intensity { combine = "max", scale = knobs.difficulty }

stock.enemy_distance { within = { [3] = 8, [6] = 4 } }
stock.idle { seconds = 5, points = 3 }
stock.low_health { at_most = { [50] = 2 } }
stock.aggression { seconds = 5, points = 2 }
stock.resources { over = 30, points = 4 }
stock.consumable_use { uses = 2, seconds = 5, points = 5 }
