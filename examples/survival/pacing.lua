director.tempo {
  { "respite", duration = 10, gain = 0, decay = 10, decay_delay = 0 },
  { "build_up", above = 70, duration = 120 },
  { "peak", duration = 15 },
  -- The duration is for an enemy that nobody can find.
  { "peak_fade", clear = true, duration = 45, gain = 0 },
}

-- A thin ring just beyond the camera. Its inner half is used only behind trees and rocks.
director.area { min = 10, radius = 11, sight = 10.5, despawn = 20 }

local knobs = director.params {
  interval = { 0.75, min = 0.25, max = 4, help = "Seconds between spawns" },
  quickening = { 1.1, min = 1, max = 1.5, help = "How much sooner each spawn of a peak comes" },
}

director.queue("wildlife", {
  kinds = { wolf = 1, shade = function(ctx) return ctx.world.night and 1 or 0 end },
  cap = { build_up = 2, peak = 4 },
  every = function(ctx)
    local spawned = ctx.phase == "peak" and ctx.queue.spawned_in_phase or 0
    return knobs.interval / knobs.quickening ^ spawned
  end,
})
