-- Three staged events along the way. Between them, pacing.lua is in charge.

local scenes = require "scenes"
local squads = require "squads"

-- The only way on is through an alarmed door. The noise brings two waves in place of the next mob.
scenes.define("alarm", {
  on = "alarm_tripped",

  scenes.signal("alarm", { ringing = true }),
  scenes.override("mobs", { cap = 0 }),
  scenes.loop(2, {
    scenes.spawn("walker", { count = { 10, 14 }, per_step = 2 }),
    scenes.wait_clear { at_most = 4, timeout = 20 },
  }),
  finally = { scenes.signal("alarm", { ringing = false }) },
})

-- Guards hold a room, fall back to the next as they take losses, and run when their captain dies.
squads.encounter("checkpoint", {
  kinds = { guard = 5 }, leader = "captain",
  territory = "post", fallback = "fallback", progress = 0.6,
})

-- The team calls for rescue and holds out. The gate to the safe room opens when it comes.
scenes.define("finale", {
  on = "radio_used",

  scenes.enter("peak"),
  scenes.hold(),
  scenes.override("mobs", { cap = 0 }),
  scenes.override("wanderers", { cap = 0 }),
  scenes.loop(2, {
    scenes.spawn("walker", { count = { 14, 18 }, per_step = 2 }),
    scenes.wait_clear { at_most = 2, timeout = 40 },
    scenes.wait(4),
  }),
  scenes.spawn("brute"),
  scenes.wait_clear { timeout = 60 },
  scenes.signal("rescue"),
})
