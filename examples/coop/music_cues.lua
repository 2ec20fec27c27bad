local music = require "music"
local scenes = require "scenes"

-- Each player hears the last cue of this list that is wanted.
music.define("music", {
  music.cue("calm"),
  music.cue("combat", { above = 35, hold = 8 }),
  music.cue("horde", { threat = true, count = 10, linger = 4 }),
  music.cue("alarm", { when = function() return scenes.running("alarm") end }),
  music.cue("finale", { when = function() return scenes.running("finale") end }),
  music.cue("brute", { threat = "brute", within = 25, linger = 3 }),
  music.cue("rescue", { on = "finished:finale", hold = 10 }),
  music.cue("death", { on = "death", hold = 6 }),

  music.layer("tension", { range = { 20, 80 }, step = 0.25 }),
})
