-- The game, as the simulator plays it: one visitor strolls through. A real game ignores this file.

director.sim {
  bot = { speed = 1.5, range = 0 },
  kinds = {
    citizen = { role = "bystander", speed = { 1.2, 2 } },
    busker = { role = "bystander", speed = 2 },
    heckler = { role = "bystander", speed = 2.5 },
    officer = { role = "bystander", speed = 3.5 },
  },
}
