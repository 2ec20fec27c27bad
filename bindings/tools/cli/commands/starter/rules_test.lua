-- Run these with `director test` and this folder. Each test stages a match on the rules beside it.

describe("the horde", function()
  it("leaves the player alone in respite", function()
    local game = stage { phase = "respite" }
    game:run(5)
    assert.spawned(game, "walker", 0)
  end)

  -- A minute suits level.txt. On a level of your own, put the wait that you want there.
  it("peaks within a minute, for most seeds", function()
    local waits = seeds(10, function()
      return stage { bots = true }:run_until("peak")
    end)
    assert.below(60, waits.median)
  end)
end)

describe("a hurt player", function()
  it("feels it", function()
    local game = stage { phase = "build_up" }
    game:post("damage", { amount = 40 })
    game:step()
    assert.near(20, game:intensity(), 0.1)
  end)

  it("is spared the brute, and then finds a medkit", function()
    local game = stage { players = { { health = 30 } }, phase = "peak" }
    assert.not_fired(game, "boss")
    game:enter("respite")
    assert.fired(game, "medkit")
  end)
end)
