-- Co-op pacing in four phases: build up to a peak, hold it, let it fade, relax. It changes how
-- often things come and never how hard they hit. The timings and counts follow Booth (2009).

local coop = require "presets.coop"
local overrides = require "presets.overrides"

---@class presets.FourPhase: presets.CoopOptions
---@field build_up? table For the phase.
---@field peak? table For the phase.
---@field peak_fade? table For the phase.
---@field relax? table For the phase.

---@param given? presets.FourPhase
return function(given)
  local settings = coop.read("four_phase", given, 180, { "build_up", "peak", "peak_fade", "relax" })

  coop.senses(settings, { team = "max", decay = 4, decay_delay = 3 })

  overrides.tempo(settings, {
    { "build_up", min = 15, above = 80, duration = math.huge, exits = { coop.on_death() } },
    { "peak", duration = { 3, 5 } },
    { "peak_fade", below = 60, duration = 60 },
    { "relax", duration = { 30, 45 }, travel = director.metres(75) },
  })

  coop.wanderers(settings, { "build_up", "peak", "relax" }, {
    density = { 10, 20 }, from = "ahead",
  })
  coop.mobs(settings, { "build_up", "peak" }, {
    first = { 45, 90 }, every = { 90, 180 }, batch = { 10, 30 }, from = { behind = 3, ahead = 1 },
  })
  coop.specials(settings, { "build_up", "peak" })
  coop.hunters(settings)
  coop.bosses(settings)
end
