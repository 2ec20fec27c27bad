-- Whole directors, ready to use. Each takes a table of overrides:
--
--   local presets = require "presets"
--   director.kind("walker")
--   presets.four_phase { relax = { duration = 20 }, mobs = { every = { 45, 65 } } }

local presets = {
  four_phase = require "presets.four_phase",
  six_phase = require "presets.six_phase",
  credits = require "presets.credits",
  timed_waves = require "presets.timed_waves",
}

setmetatable(presets, {
  __index = function(_, wrong)
    local name, names = tostring(wrong), {}
    for valid in pairs(presets) do
      names[#names + 1] = valid
    end
    director.fail(('there is no preset "%s"%s'):format(name, director.suggest(name, names)))
  end,
})

return presets
