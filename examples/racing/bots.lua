-- The game, as the simulator plays it. A real game ignores this file.

director.sim {
  names = { health = "bodywork", damage = "crash" },
  bot = { speed = 30, range = 0, notice = 30, bleed_out = 0 },
  kinds = {
    backmarker = { role = "racer", speed = { 16, 22 } },
    challenger = { role = "racer", speed = { 38, 44 } },
    champion = { role = "racer", speed = 48 },
    oil_slick = { role = "hazard", damage = 10, range = 5, rate = 0.5, slow = 1.5 },
    repair_kit = { add = { bodywork = 50 } },
  },
  objectives = { { markers = "checkpoint", order = "listed" }, "start" },
  reactions = { { on = "round", add = { laps = 1 } } },
}
