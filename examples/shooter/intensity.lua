local stock = require "stock"

local knobs = director.params {
  difficulty = { 1.5, min = 0.5, max = 1.5, help = "Easy is 0.5, normal 1 and hard 1.5" },
}

-- The highest rule wins.
director.intensity { combine = "max", scale = knobs.difficulty }

stock.enemy_distance { within = { [3] = 6, [6] = 2 } }
stock.idle { seconds = 5, points = 3 }
stock.low_health { at_most = { [50] = 2, [10] = 6 } }
stock.kill_speed { kills = 2, seconds = 6, points = 5 }
