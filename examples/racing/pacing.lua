local knobs = director.params {
  duel_time = { 15, min = 5, max = 40, help = "Seconds at the height of a battle" },
  open_road = { 15, min = 5, max = 60, help = "Seconds of empty track after one" },
}

director.tempo {
  { "open_road", duration = knobs.open_road, decay = 8, decay_delay = 0 },
  { "chase", above = 60, min = 10, duration = 90 },
  { "duel", duration = knobs.duel_time },
  { "breakaway", below = 30, duration = 20, decay = 8, gain = 0 },
}

-- Slower cars wait ahead, to be caught.
director.queue("traffic", {
  kinds = "backmarker", tag = "rival", from = "ahead",
  cap = { chase = 3, duel = 3 }, every = { 3, 6 },
})

-- A driver who carves through the field draws faster cars from behind.
director.queue("challengers", {
  kinds = "challenger", tag = "rival", from = "behind", every = { 4, 8 },
  cap = {
    chase = function(ctx) return ctx.team:count("overtake", 20) >= 2 and 1 or 0 end,
    duel = 2,
  },
})

-- Each recent overtake brings the next hazard sooner.
director.queue("hazards", {
  kinds = "oil_slick", from = "ahead", cap = { chase = 2, duel = 4 },
  every = function(ctx) return 12 / (1 + ctx.team:count("overtake", 20)) end,
})
