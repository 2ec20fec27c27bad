local function cues(game)
  local heard = {}
  for _, signal in ipairs(game:signals("music")) do heard[#heard + 1] = signal.data.cue end
  return table.concat(heard, " ")
end

-- Plays until the signal has been sent this many times, killing all that comes each second.
local function fight_until(game, signal, times)
  game:run_until(function()
    if game:time() % 1 < 0.05 then game:kill() end
    return #game:signals(signal) >= times
  end, 120)
end

local function beside(marker)
  local game = stage {}
  local x, y = game:eval(("local m = director.level.markers(%q)[1] return m.x, m.y"):format(marker))
  game:player(1, { x = x, y = y })
  game:set("wanderers", 0)
  game:step()
  return game
end

describe("the alarm", function()
  it("rings, to its own music, until two waves are beaten", function()
    local game = beside("alarm")
    game:post("alarm_tripped")
    fight_until(game, "alarm", 2)
    assert.between(20, 28, #game:spawns("walker"))
    assert.is_false(game:signals("alarm")[2].data.ringing)
    assert.matches("^calm alarm", cues(game))
  end)
end)

describe("the checkpoint", function()
  it("is manned before the team sees it, and routs when its captain dies", function()
    local game = stage {}
    game:run(3)
    assert.spawned(game, "guard", 0)
    local x, y = game:eval('local m = director.level.markers("post")[1] return m.x, m.y')
    game:player(1, { x = x, y = y + 24 })
    game:run(3)
    assert.spawned(game, "guard", 5)
    game:kill("captain")
    game:run(2)
    local signals = game:signals("encounter")
    assert.equal("routed", signals[#signals].data.stage)
  end)
end)

describe("the finale", function()
  it("holds the peak through two waves and a brute, and then calls the rescue", function()
    local game = beside("radio")
    game:run(2)
    game:kill()
    game:clear()
    game:post("radio_used")
    fight_until(game, "rescue", 1)
    assert.same({ "peak" }, game:phases())
    assert.spawned(game, "brute", 1)
    game:run(1)
    assert.matches("finale.* rescue", cues(game))
  end)

  it("ends even if nothing is ever killed", function()
    local game = beside("radio")
    game:post("radio_used")
    game:run(160)
    assert.signalled(game, "rescue", 1)
  end)
end)
