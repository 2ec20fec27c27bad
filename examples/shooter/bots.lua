-- The game, as the simulator plays it. A real game ignores this file.

director.sim {
  skill = 0.6,
  bot = { damage = 50, rate = 4, range = 7, melee = 35 },
  kinds = {
    walker = { health = 50, speed = { 2.5, 3.5 }, damage = 3 },
    boss = { health = 600, speed = 2.5, damage = 10, rate = 0.6, range = 1.5 },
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
    { on = "kill:walker", chance = 0.2, add = { ammo = 6 } },
    -- Now and then a player stops to look around.
    { every = { 40, 80 }, wait = { 3, 9 } },
  },
}
