-- A top-down survival game: mine by day, craft at the camp, and last the night.
-- The figures for intensity and pacing are those of Evans, "A Dynamic Director AI System for
-- Shooter and Survival Games".

director.level { file = "level.txt" }

director.facts {
  player = { health = 100, max_health = 100, resources = 0, bandages = 2, weapon_in_hand = false },
  world = { night = false },
}

director.kind("wolf")
director.kind("shade", { cost = 2 })
director.kind("raider", { cost = 3, limit = 5 })
director.kind("berries", { hostile = false })
director.kind("supplies", { hostile = false, limit = 1 })

director.items("berries", { chance = 0.5, min = 1 })
