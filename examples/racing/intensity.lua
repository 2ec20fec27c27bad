director.intensity { decay = 3, decay_delay = 3, engaged_within = 0 }

director.intensity_rule("overtake", { on = "overtake", run = function() return 12 end })
director.intensity_rule("overtaken", { on = "overtaken", run = function() return 18 end })
director.intensity_rule("crash", { on = "crash", run = function(_, event) return event.amount end })

director.intensity_rule("wheel_to_wheel", function(player)
  if player:nearest { tag = "rival" } < 10 then return 2 end
end)
