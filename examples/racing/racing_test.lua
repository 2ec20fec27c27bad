local function overtake(game, times, event)
  for _ = 1, times do game:post(event or "overtake") end
  game:step()
end

describe("excitement", function()
  it("rises with each overtake, and more with being passed", function()
    local game = stage {}
    overtake(game, 1)
    assert.near(12, game:intensity())
    overtake(game, 1, "overtaken")
    assert.near(30, game:intensity())
  end)

  it("rises with a crash", function()
    local game = stage {}
    game:post("crash", { amount = 25 })
    game:step()
    assert.near(25, game:intensity())
  end)
end)

describe("the field", function()
  it("sends the champion after a driver who has been winning places", function()
    local game = stage {}
    overtake(game, 3)
    game:enter("duel")
    game:run(3)
    assert.spawned(game, "champion", 1)
  end)

  it("spares a driver who has been losing them, and offers slower cars", function()
    local game = stage { phase = "chase", hold = true }
    overtake(game, 2, "overtaken")
    game:run(14)
    assert.fired(game, "second_wind", 1)
    assert.spawned(game, "backmarker", 5)
    game:enter("duel")
    assert.not_fired(game, "champion")
  end)

  it("lays hazards sooner after overtakes", function()
    local calm, bold = stage { phase = "duel" }, stage {}
    overtake(bold, 3)
    bold:enter("duel")
    calm:run(11)
    bold:run(11)
    assert.spawned(calm, "oil_slick", 1)
    assert.spawned(bold, "oil_slick", 4)
  end)

  it("offers a damaged car a repair on the open road", function()
    local game = stage { players = { { bodywork = 40 } } }
    game:run(2)
    assert.spawned(game, "repair_kit", 1)
  end)
end)

describe("a race", function()
  it("has a duel every minute or two", function()
    local duels = seeds(3, function()
      local game, count = stage { bots = true }, 0
      game:run(600)
      for _, command in ipairs(game.commands) do
        if command.to == "duel" then count = count + 1 end
      end
      assert.fired(game, "wheel_to_wheel")
      return count
    end)
    assert.above(4, duels.min)
    assert.below(11, duels.max)
  end)
end)
