director.behaviour_rule("champion", {
  on = "enter:duel", cooldown = 90,
  when = function(ctx) return ctx.team:count("overtake", 45) > ctx.team:count("overtaken", 45) end,
  run = function() director.spawn("champion", { from = "behind", tag = "rival" }) end,
})

-- A driver who is being passed again and again gets easier cars to win places back from.
director.behaviour_rule("second_wind", {
  on = "overtaken", cooldown = 30,
  when = function(ctx) return ctx.event.player:count("overtaken", 20) >= 2 end,
  run = function() director.boost("traffic", { cap = 2, rate = 2, seconds = 15 }) end,
})

director.behaviour_rule("pit_crew", {
  on = "enter:open_road",
  when = function(ctx) return ctx.team:min("bodywork") <= 70 end,
  run = function() director.spawn("repair_kit", { from = "ahead" }) end,
})
