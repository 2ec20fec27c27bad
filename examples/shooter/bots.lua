-- The game, as the simulator plays it. A real game ignores this file.

director.sim {
  skill = 0.6,
  bot = { damage = 30, rate = 3, range = 8, melee = 25 },
  kinds = {
    walker = { health = 50, speed = { 3, 4 }, damage = 4 },
    boss = { health = 400, speed = 2.5, damage = 15, rate = 0.6, range = 1.5 },
    generator = { role = "bystander" },
    medkit = { when = { health = { at_most = 60 } }, add = { health = 50 } },
    ammo = { when = { ammo = { at_most = 30 } }, add = { ammo = 90 } },
  },
  objectives = {
    { kind = "generator", seconds = 8, add = { generators_online = 1 }, post = "generator_on" },
    { markers = "exit", everyone = true },
  },
  after = "restart",
  reactions = {
    { on = "round", set = { generators_online = 0, health = 100, ammo = 60 } },
    { on = "kill:walker", chance = 0.3, add = { ammo = 6 } },
    -- Now and then a player stops to look around.
    { every = { 40, 80 }, wait = { 3, 9 } },
  },
}
