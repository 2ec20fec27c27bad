describe("the pacing", function()
  it("peaks when a player goes down, and then relaxes", function()
    local game = stage { players = 4 }
    game:run(15)
    game:post("incapacitated")
    assert.below(1, game:run_until("peak"))
    assert.below(30, game:run_until("relax"))
  end)

  it("feels damage, and kills nearby", function()
    local game = stage { players = { { x = 37, y = 13 } } }
    game:post("damage", { amount = 20 })
    game:kill(game:add("walker", { x = 39, y = 13 }))
    game:step()
    assert.near(10 + 2, game:intensity())
  end)

  it("offers the needy supplies when it relaxes", function()
    local game = stage { players = { { health = 30, ammo = 10 } } }
    game:step()
    for _, item in ipairs(game:spawns()) do game:remove(item.id) end
    game:clear()
    game:enter("relax")
    game:run(3)
    assert.spawned(game, "medkit", 1)
    assert.spawned(game, "ammo", 1)
  end)

  it("brings mobs, specials and one brute on the way to the exit", function()
    local game = stage { bots = true }
    game:run_until(function() return game:fired("bosses") > 0 end)
    game:run(5)
    assert.spawned(game, "brute", 1)
    assert.above(30, #game:spawns("walker"))
    assert.above(0, #game:spawns("pouncer") + #game:spawns("spitter"))
  end)
end)
