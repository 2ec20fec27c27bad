-- Who does what is in reactions.csv. Edit it in a spreadsheet while `director console` runs.

local attractors = require "attractors"

attractors.define("town", {
  agents = { "citizen", "busker", "heckler" },
  reactions = "reactions.csv",
  moods = { happy = 30, angry = { seconds = 20, next = "wary" }, wary = 20 },

  -- Each match has a busker on one or two of the three pitches.
  attractors.attractor("busking", {
    markers = "pitch", share = 0.5, min = 1, max = 2,
    kind = "busker", force = true, stimulus = "music", radius = 9, pulse = { 4, 7 },
  }),
  attractors.attractor("crash", { every = { 150, 240 }, markers = "junction", radius = 14 }),
  attractors.attractor("whistle", { on = "officer_arrived", radius = 14 }),

  attractors.provocation("heckle", { kind = "heckler", target = "busking", dull = 30 }),
})
