-- A co-op campaign: four players fight their way from one safe room to the next.

director.level { file = "level.txt" }

director.facts { player = { health = 100, max_health = 100, ammo = 200 } }

director.kind("walker")
director.kind("pouncer", { cost = 4, stuck = 20 })
director.kind("spitter", { cost = 4, stuck = 20 })
director.kind("brute", { cost = 20, limit = 1, paced = false, keep = true })
director.kind("guard", { cost = 2, paced = false })
director.kind("captain", { cost = 6, paced = false })

director.kind("medkit", { hostile = false })
director.kind("ammo", { hostile = false })
director.items("medkit", { chance = 0.6, min = 2 })
director.items("ammo", { chance = 0.6, min = 4 })
