-- The game, as the simulator plays it. A real game ignores this file.

local DAY, NIGHT = 100, 50 -- seconds

director.sim {
  skill = 0.6,
  bot = { damage = 50, rate = 2, range = 2.5, caution = 2.5 },
  kinds = {
    wolf = { health = 50, speed = { 3.5, 4.5 }, damage = 3 },
    shade = { health = 100, speed = 3, damage = 4 },
    raider = { health = 100, speed = 3.5, damage = 4, add = { resources = -1 } },
    berries = { when = { health = { at_most = 80 } }, add = { health = 20 }, post = "consume" },
    supplies = { add = { health = 30, bandages = 3 } },
  },
  objectives = {
    {
      markers = "ore", count = 4, order = "random", when = { night = false },
      seconds = { 4, 8 }, add = { resources = { 6, 12 } },
    },
    { markers = "camp", seconds = 10, post = "craft" },
  },
  reactions = {
    { first = DAY, every = DAY + NIGHT, set = { night = true }, post = "nightfall" },
    { every = DAY + NIGHT, set = { night = false }, post = "dawn" },
    { on = "fight", set = { weapon_in_hand = true } },
    { on = "calm", set = { weapon_in_hand = false } },
    { on = "death", set = { resources = 0 } },
    {
      on = "craft", when = { resources = { at_least = 10 } },
      add = { resources = -10, bandages = 3 },
    },
    {
      when = { health = { at_most = 60 }, bandages = { at_least = 1 } }, cooldown = 2,
      add = { health = 15, bandages = -1 }, post = "consume",
    },
  },
}
