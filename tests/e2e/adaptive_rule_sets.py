"""Rule sets of many sorts, for adaptive.pressure to be added to."""

FIGHT = """
local adaptive, stock = require "adaptive", require "stock"
director.facts { player = { health = 100, max_health = 100 } }
director.kind("walker")
director.kind("hunter", { cost = 4 })
stock.damage_taken()
stock.nearby_kill()
stock.enemy_distance()
director.sim {
  players = 2,
  kinds = { walker = { health = 70, damage = 2 }, hunter = { health = 300, speed = 6 } },
  reactions = { { every = 1, add = { health = 2 } } },
}
"""

ONE_PHASE = 'director.tempo { { "run", duration = math.huge } }\n'

RULE_SETS = {
    "credits": FIGHT + 'require("presets").credits { rate = 0.3 }\n',
    "timed waves": FIGHT + 'require("presets").timed_waves { kinds = "walker", per_wave = 1 }\n',
    "scripted mobs": FIGHT + ONE_PHASE + """
        director.behaviour_rule("mob", { every = { 20, 40 }, run = function()
          director.spawn("walker", { count = { 8, 16 } })
        end })\n""",
    "a plain queue": FIGHT + ONE_PHASE + """
        director.queue("packs", { kinds = "walker", cap = 20, every = { 8, 16 }, batch = 5 })\n""",
    "one at a time": FIGHT + ONE_PHASE + """
        director.behaviour_rule("drip", { every = { 2, 4 }, run = function()
          director.spawn("walker")
        end })
        director.behaviour_rule("pack", { every = 45, run = function()
          for _ = 1, 6 do director.spawn("walker") end
        end })\n""",
}

CO_OP_PRESET = """
director.level { file = "level.txt" }
director.facts { player = { health = 100, max_health = 100 } }
director.kind("common")
require("presets").%s { common = "common" }
director.sim {
  players = 4, kinds = { common = { health = 50, damage = 2, speed = 5 } },
  reactions = { { every = 1, add = { health = 1 } } },
}
"""

HEALTH = """
local stock = require "stock"
director.facts { player = { health = 100, max_health = 100 } }
local healing = { { every = 1, add = { health = 2 } } }
stock.damage_taken()
"""

MORE_RULE_SETS = {
    "a timed tempo, a cap function and limits": HEALTH + """
        director.kind("ghoul")
        director.kind("wraith", { limit = 3 })
        director.kind("lich", { limit = 1 })
        director.intensity { decay = 3, team = "mean" }
        director.intensity_rule("crowd", function(player) return player:near(6) end)
        director.tempo {
          { "hush", duration = 20 }, { "stir", duration = 50 }, { "swarm", duration = 25 },
        }
        director.queue("ghouls", {
          kinds = { ghoul = 5, wraith = 1 }, every = { 3, 6 }, batch = { 2, 4 },
          cap = function(ctx) return ({ hush = 2, stir = 8, swarm = 16 })[ctx.phase] end,
        })
        director.behaviour_rule("lich", { on = "enter:swarm", chance = 0.4, run = function()
          director.spawn("lich")
        end })
        director.sim { players = 3, reactions = healing, kinds = {
          ghoul = { health = 90, damage = 3 }, wraith = { health = 150, speed = 5 },
          lich = { health = 600, damage = 8 },
        } }\n""",
    "a gentle budget": HEALTH + """
        director.kind("slime", { cost = 2 })
        director.kind("boar", { cost = 6 })
        stock.enemy_distance()
        stock.nearby_kill()
        director.queue("wild", {
          kinds = { slime = 3, boar = 1 }, cap = { build_up = 6, peak = 10 },
          budget = { rate = 0.35 }, batch = 3,
        })
        director.sim { players = 1, reactions = healing, kinds = {
          slime = { health = 40, damage = 2 }, boar = { health = 120, damage = 4, speed = 5 },
        } }\n""",
    "raids with no queue": HEALTH + """
        director.kind("raider")
        director.kind("dog")
        stock.enemy_distance()
        director.tempo { { "watch", duration = 25 }, { "raid", duration = 60 } }
        director.behaviour_rule("raiders", { phases = "raid", every = 1.5, run = function()
          director.spawn("raider")
        end })
        director.behaviour_rule("dogs", { on = "enter:raid", run = function(ctx)
          for _, player in ipairs(ctx.players) do director.spawn("dog", { near = player }) end
        end })
        director.sim { players = 3, reactions = healing, kinds = {
          raider = { health = 110, damage = 4 }, dog = { health = 50, speed = 6 },
        } }\n""",
}

# The module's constants were not tuned on these. Keep it so: tune on the others.
UNSEEN_RULE_SETS = {
    "rounds that end when cleared": HEALTH + """
        director.kind("gladiator")
        director.kind("archer")
        stock.low_health()
        stock.nearby_kill()
        director.tempo { { "break", duration = 12 }, { "round", clear = true, min = 10 } }
        director.behaviour_rule("round", { on = "enter:round", run = function(ctx)
          ctx.state.round = (ctx.state.round or 0) + 1
          director.spawn("gladiator", { count = 6 + ctx.state.round // 2 })
          director.spawn("archer", { count = 3 })
        end })
        director.sim { players = 2, reactions = healing, kinds = {
          gladiator = { health = 120, damage = 4 }, archer = { health = 50, damage = 2, range = 9 },
        } }\n""",
    "patrols by density, and alarms": HEALTH + """
        director.level { file = "level.txt" }
        director.kind("guard")
        director.kind("drone")
        director.intensity { team = "mean" }
        stock.enemy_distance()
        stock.kill_speed()
        director.tempo {
          { "sneak", above = 50, duration = 100 }, { "alarm", duration = 20 },
          { "search", below = 20, duration = 30 },
        }
        director.queue("patrols", {
          kinds = "guard", density = { 8, 12 }, from = "ahead", cap = { sneak = 12, alarm = 12 },
        })
        director.queue("drones", { kinds = "drone", cap = { alarm = 8 }, every = 4, batch = 3 })
        director.sim { players = 2, reactions = healing, kinds = {
          guard = { health = 100, damage = 3 }, drone = { health = 40, damage = 1, speed = 6 },
        } }\n""",
    "a siege that quickens": HEALTH + """
        director.kind("crawler")
        director.kind("spitter")
        director.intensity { decay = 2 }
        director.intensity_rule("closing_in", function(player) return 1.5 * player:near(7) end)
        director.tempo { { "assault", duration = 90 }, { "lull", duration = 15 } }
        director.queue("swarm", {
          kinds = { crawler = 4, spitter = 1 }, cap = { assault = 30 }, batch = { 2, 3 },
          every = function(ctx) return 7 / (1 + ctx.time / 400) end,
        })
        director.sim { players = 4, reactions = healing, kinds = {
          crawler = { health = 130, damage = 3, speed = 5 },
          spitter = { health = 80, damage = 2, range = 8 },
        } }\n""",
}
