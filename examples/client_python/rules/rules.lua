-- Run game.py --live, then change a number here and save: the game changes at once.
director.facts { player = { health = 100 } }

director.area { radius = 20, sight = 0 }

director.kind("walker")
director.queue("walkers", { cap = { build_up = 6, peak = 9 }, every = 0.8 })

director.intensity_rule("hurt", {
  on = "damage",
  run = function(_, event) return event.amount * 2 end,
})

director.behaviour_rule("drums", {
  on = "enter:peak",
  run = function() director.signal("music", { cue = "drums" }) end,
})
