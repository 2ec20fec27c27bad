-- The pacing that the params in pacing.lua should give. `director tune` searches for it.

director.targets {
  time = 600,
  peak_gap = { 80, 110 },
  share = { relax = { 0.28, 0.42 } },
  deaths = { max = 2 },
}
