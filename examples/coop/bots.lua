-- The game, as the simulator plays it. A real game ignores this file.

director.sim {
  skill = 0.5,
  bot = { speed = 3, damage = 34, rate = 2.5, range = 10, respawn = 20 },
  -- Two keep together, one wanders off now and then, and one runs ahead.
  bots = { {}, {}, { stray = 0.05 }, { rush = 0.1 } },
  kinds = {
    walker = { health = 50, speed = { 4.5, 5.5 }, damage = 1.5 },
    pouncer = { health = 200, speed = 7, damage = 4, wait = 0.5 },
    spitter = { health = 120, speed = 4, damage = 5, rate = 0.5, range = 9 },
    brute = { health = 3000, speed = 3.5, damage = 10, rate = 0.5, range = 2 },
    guard = { health = 100, speed = 3.5, damage = 2, rate = 0.6, range = 9 },
    captain = { health = 400, speed = 3.5, damage = 4, rate = 0.6, range = 9 },
    medkit = { when = { health = { at_most = 50 } }, add = { health = 70 } },
    ammo = { when = { ammo = { at_most = 120 } }, add = { ammo = 200 } },
  },
  opens_doors = false,
  objectives = {
    { markers = "alarm", seconds = 2, post = "alarm_tripped" },
    { markers = "radio", seconds = 3, everyone = true, post = "radio_used" },
    { markers = "exit", everyone = true, patience = 600 },
  },
  after = "restart",
  reactions = {
    { on = "round", set = { health = 100, ammo = 200 } },
    { on = "signal:rescue", open = "gate" },
    { on = "kill:walker", add = { ammo = 2 } },
  },
}
