-- The reference match: 12 intensity rules, 6 behaviour rules and 3 queues. Director and the plain
-- Lua baseline both run this file.
local knobs = director.params { crowd = 150, boss_health = 40 }

director.facts { player = { health = 100, ammo = 30, pinned = false } }
director.intensity { decay = 4, decay_delay = 2, engaged_within = 1 }
director.area { min = 10, radius = 30, sight = 20, walk = 60, despawn = 45 }
director.limits { agents = 2000 }

director.tempo {
  { "respite", duration = { 10, 15 }, gain = 0, decay = 10 },
  { "build_up", above = 70, min = 5, duration = 60 },
  { "peak", duration = 10 },
  { "peak_fade", below = 30, duration = 20, gain = 0 },
}

director.kind("walker")
director.kind("runner")
director.kind("hunter")
director.kind("tank", { size = 2, limit = 1 })

director.queue("wanderers", { kinds = { walker = 1 }, cap = knobs.crowd - 7, batch = knobs.crowd })
director.queue("packs", {
  kinds = { walker = 1, runner = 2 }, from = "behind",
  cap = { build_up = 4, peak = 6 }, every = { 8, 12 }, batch = 3,
})
director.queue("specials", {
  kinds = { hunter = 1 }, from = "ahead",
  cap = { build_up = 1, peak = 2 }, every = { 10, 20 },
})

director.intensity_rule("low_health", function(player)
  if player.health <= 40 then return 2 end
end)
director.intensity_rule("low_ammo", function(player)
  if player.ammo < 3 then return 1 end
end)
director.intensity_rule("pinned", function(player)
  if player.pinned then return 10 end
end)
director.intensity_rule("enemy_close", function(player)
  local distance = player:nearest()
  if distance < 0.5 then return 3 * (1 - distance) end
end)
director.intensity_rule("surrounded", function(player)
  if player:near(3) >= 8 then return 3 end
end)
director.intensity_rule("under_fire", function(player)
  if player:sum("damage", 5) > 15 then return 4 end
end)
director.intensity_rule("camping", function(player)
  if player.idle > 10 then return 1 end
end)
director.intensity_rule("straggler", function(player)
  if player:apart() > 30 then return 1 end
end)
director.intensity_rule("hurt", {
  on = "damage",
  run = function(_, event) return event.amount * 0.5 end,
})
director.intensity_rule("kill_nearby", {
  on = "kill", within = 1,
  run = function(_, event) return 2 - event.distance end,
})
director.intensity_rule("reloading", {
  on = "reload",
  run = function(player) if player.health < 70 then return 3 end end,
})
director.intensity_rule("relief", {
  on = "heal",
  run = function(_, event) return -0.2 * event.amount end,
})

director.behaviour_rule("music", {
  on = "phase",
  run = function(ctx) director.signal("music", { cue = ctx.phase }) end,
})
director.behaviour_rule("boss", {
  on = "enter:peak", cooldown = 90,
  when = function(ctx) return ctx.team:min("health") >= knobs.boss_health end,
  run = function() director.spawn("tank", { from = "ahead" }) end,
})
director.behaviour_rule("pressure", {
  every = 10,
  when = function(ctx) return ctx.intensity < 20 end,
  run = function() director.boost("packs", { cap = 2, seconds = 10 }) end,
})
director.behaviour_rule("mercy", {
  cooldown = 30,
  when = function(ctx) return ctx.team:min("health") < 30 end,
  run = function() director.signal("medkit") end,
})
director.behaviour_rule("supplies", {
  every = 5,
  when = function(ctx) return ctx.team:mean("ammo") < 10 end,
  run = function() director.signal("ammo") end,
})
director.behaviour_rule("streak", {
  on = "kill",
  run = function(ctx)
    ctx.state.kills = (ctx.state.kills or 0) + 1
    if ctx.state.kills % 25 == 0 then director.signal("cheer") end
  end,
})
