local stock = require "stock"

local knobs = director.params {
  night_cap = { 1, min = 0, max = 6, step = 1, help = "Extra enemies at night" },
  raid_share = { 15, min = 5, max = 60, help = "Resources that attract one raider" },
}

-- A boost ends with its phase, so this one is renewed in each phase until dawn.
director.behaviour_rule("night", {
  on = { "nightfall", "phase" },
  when = function(ctx) return ctx.world.night end,
  run = function() director.boost("wildlife", { cap = knobs.night_cap }) end,
})

director.behaviour_rule("nightfall", {
  on = "nightfall",
  run = function() director.signal("ambience", { cue = "night" }) end,
})

director.behaviour_rule("dawn", {
  on = "dawn",
  run = function()
    for _, shade in ipairs(director.agents("shade")) do
      director.despawn(shade.id)
    end
    director.signal("ambience", { cue = "day" })
  end,
})

-- The bigger the hoard, the bigger the raid.
director.behaviour_rule("raid", {
  on = "enter:peak",
  cooldown = 90,
  when = function(ctx) return ctx.team:max("resources") >= knobs.raid_share end,
  run = function(ctx)
    local raiders = math.floor(ctx.team:max("resources") / knobs.raid_share)
    director.spawn("raider", { count = raiders })
    director.signal("raid", { raiders = raiders })
  end,
})

stock.medkit { name = "relief", kind = "supplies", at_most = 50 }
