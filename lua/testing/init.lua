-- What `director test` loads into a test file's sandbox.

local game = require "testing.game"
local runner = require "testing.runner"

local globals = runner.globals
globals.assert = require "testing.assertions"
globals.stage = game.stage
globals.seeds = game.seeds

return {
  globals = globals,
  list = runner.list,
  finish = runner.finish,
  ---@param index integer
  run = function(index)
    game.reset()
    runner.run(index)
  end,
}
