-- Added to the reference match to measure its slowest frames.
director.kind("rioter")
director.behaviour_rule("mob", {
  every = 60,
  run = function() director.spawn("rioter", { count = 30, from = "behind", expires = 10 }) end,
})

-- No cell has room for a giant, so its queue searches all of the active area again and again.
director.kind("giant", { size = 16, only = "lair" })
director.queue("starved", { kinds = "giant" })

director.behaviour_rule("litter", function(ctx)
  local notes = {}
  for i, player in ipairs(ctx.players) do
    notes[i] = { label = "player " .. i .. " at " .. ctx.time, health = player.health }
  end
  ctx.state.notes = notes
end)
