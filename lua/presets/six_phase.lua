-- Tension in six phases, each with its own decay and its own spawns. A team that shrugs off the
-- pressure falls back to the start, and one that presses on brings the next mob sooner.

local coop = require "presets.coop"
local overrides = require "presets.overrides"

---@class presets.SixPhase: presets.CoopOptions
---@field low? table For the phase.
---@field build_up? table For the phase.
---@field high? table For the phase.
---@field peak? table For the phase.
---@field peak_fade? table For the phase.
---@field relax? table For the phase.

---@param given? presets.SixPhase
return function(given)
  local settings = coop.read("six_phase", given, 0,
    { "low", "build_up", "high", "peak", "peak_fade", "relax" })

  coop.senses(settings, { team = "max", decay_delay = 3.5 })

  local death, calm = coop.on_death(), { below = 5, to = "low" }
  overrides.tempo(settings, {
    { "low", above = 10, duration = math.huge, decay = 1, exits = { death } },
    { "build_up", above = 60, duration = math.huge, decay = 2, exits = { death, calm } },
    { "high", above = 90, duration = math.huge, decay = 3, exits = { death, calm } },
    { "peak", duration = { 12, 15 }, decay = 0 },
    { "peak_fade", below = 60, duration = { 30, 35 }, decay = 5 },
    { "relax", below = 5, duration = { 65, 100 }, decay = 2.5 },
  })

  coop.wanderers(settings, { "low", "build_up", "high", "peak", "relax" }, {
    density = { 10, 20 }, from = "ahead",
  })
  coop.mobs(settings, { "low", "build_up", "high" }, {
    first = { 45, 65 }, every = { 45, 65 }, travel = director.metres(300),
    batch = { 9, 14 }, from = { ahead = 7, behind = 3 },
  })
  coop.specials(settings, { "build_up", "high", "peak" })
  coop.hunters(settings)
  coop.bosses(settings)
end
