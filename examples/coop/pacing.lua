local presets = require "presets"
local stock = require "stock"

local knobs = director.params {
  mob_interval = { 70, min = 20, max = 180, help = "Mean seconds between mobs" },
  mob_size = { 24, min = 6, max = 30, step = 1, help = "The largest mob" },
  relax_time = { 40, min = 10, max = 90, help = "Mean seconds of rest after a peak" },
  peak_intensity = { 60, min = 40, max = 100, help = "The intensity that counts as a peak" },
  wanderers = { 15, min = 0, max = 40, help = "Wanderers in each 100 metres of the way" },
}

---@param mean number
---@return number[]
local function about(mean) return { 0.8 * mean, 1.2 * mean } end

presets.four_phase {
  common = "walker",
  special = { "pouncer", "spitter" },
  boss = "brute",

  nearby_kill = { points = 4 },
  build_up = { above = knobs.peak_intensity },
  peak_fade = { below = 0.7 * knobs.peak_intensity },
  relax = { duration = about(knobs.relax_time), travel = 4 * knobs.relax_time },

  wanderers = { density = about(knobs.wanderers) },
  mob_growth = 1.5 * knobs.mob_interval,
  mobs = {
    first = about(knobs.mob_interval / 2),
    every = about(knobs.mob_interval),
    batch = { knobs.mob_size / 2, knobs.mob_size },
  },
}

stock.medkit { on = "enter:relax", at_most = 50 }
stock.ammo { on = "enter:relax", at_most = 100 }
