describe("intensity", function()
  local game
  before_each(function()
    game = stage { level = false, phase = "build_up", hold = true }
  end)

  it("rises at half rate near an enemy, on easy", function()
    game:add("wolf", { 2, 0 })
    game:run(1)
    assert.near(4, game:intensity())
  end)

  it("rises with a weapon held for five seconds", function()
    game:player(1, { weapon_in_hand = true })
    game:run(4)
    assert.not_fired(game, "aggression")
    game:run(2)
    assert.fired(game, "aggression")
    assert.fired(game, "idle")
  end)

  it("rises with a hoard, wounds and hasty eating", function()
    game:player(1, { resources = 31, health = 50 })
    game:post("consume")
    game:post("consume")
    game:run(1)
    assert.fired(game, "resources")
    assert.fired(game, "low_health")
    assert.near(2.5, game:intensity())
  end)
end)

describe("the night", function()
  it("brings more enemies, and its shades leave at dawn", function()
    local game = stage { level = false, phase = "peak", hold = true, world = { night = true } }
    game:post("nightfall")
    game:run(5)
    assert.signalled(game, "ambience")
    assert.equal(5, game:alive("wildlife"))
    game:add("shade", { 15, 0 })
    game:world { night = false }
    game:post("dawn")
    game:step()
    assert.equal(0, game:alive("shade"))
  end)
end)

describe("a raid", function()
  local function raiders(resources)
    local game = stage { level = false, players = { { resources = resources } }, phase = "peak" }
    game:run(2)
    return #game:spawns("raider")
  end

  it("grows with the hoard", function()
    assert.same({ 0, 1, 4 }, { raiders(14), raiders(15), raiders(60) })
  end)
end)

describe("relief", function()
  it("comes to a wounded player in respite", function()
    local game = stage { level = false, players = { { health = 30 } }, phase = "respite" }
    game:run(1)
    assert.spawned(game, "supplies", 1)
  end)
end)
