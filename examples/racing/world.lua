-- A circuit race. Nothing here is shot or killed: the excitement is in passing and being passed.

director.level { file = "level.txt" }

director.facts { player = { bodywork = 100, max_bodywork = 100 }, world = { laps = 0 } }

-- At racing speed everything is further away. The level has no exit, so "ahead" is the way the
-- car is going.
director.area { min = 50, radius = 110, sight = 80, despawn = 140 }

director.kind("backmarker")
director.kind("challenger")
director.kind("champion", { limit = 1 })
director.kind("oil_slick", { paced = false })
director.kind("repair_kit", { hostile = false })
