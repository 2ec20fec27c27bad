-- One set of options, played three ways: try `--set personality=relentless`, or `erratic`.

local personalities = require "personalities"

director.facts { player = { health = 100, max_health = 100 } }
director.tempo { { "story", duration = math.huge } }

director.kind("raider")
director.kind("brute", { cost = 8, limit = 2 })
director.kind("medkit", { hostile = false, limit = 2 })
director.limits { agents = 40 }

director.intensity_rule("pressed", function(player) return player:near(8) * 2 end)

---@param kind string
---@param count director.Range
---@return fun()
local function send(kind, count)
  return function() director.spawn(kind, { count = count }) end
end

personalities.define("storyteller", {
  every = { 8, 14 },
  personalities.option("scouts", { scores = { pressure = 0.4 }, run = send("raider", { 2, 4 }) }),
  personalities.option("raid", {
    scores = { pressure = 0.9, spectacle = 0.5 }, run = send("raider", { 8, 12 }),
  }),
  personalities.option("siege", {
    scores = { pressure = 1, spectacle = 1 }, cooldown = 60, run = send("brute", 1),
  }),
  personalities.option("lull", { scores = { relief = 0.5 } }),
  personalities.option("supplies", {
    scores = { relief = function(ctx) return 1 - ctx.team:min("health") / 100 end },
    run = function(ctx) director.spawn("medkit", { at = ctx.players[1], spread = 15 }) end,
  }),
})

director.sim {
  bot = { damage = 50, notice = 20 },
  kinds = {
    raider = { damage = 2 },
    medkit = { when = { health = { at_most = 70 } }, add = { health = 50 } },
  },
}
