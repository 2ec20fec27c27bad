-- The orders that carry a reaction of this name.
local function reactions(game, name)
  local found = {}
  for _, command in ipairs(game.commands) do
    if command.type == "order" and command.data.reaction == name then
      found[#found + 1] = command
    end
  end
  return found
end

describe("the square", function()
  it("has one or two buskers, on pitches that differ between matches", function()
    local pitches = {}
    local buskers = seeds(12, function()
      local game = stage {}
      game:run(2)
      pitches[game:spawns("busker")[1].x // 5] = true
      return game:alive("busker")
    end)
    assert.equal(1, buskers.min)
    assert.equal(2, buskers.max)
    assert.truthy(next(pitches, (next(pitches))))
  end)

  it("gathers a crowd round the busker", function()
    local game = stage { bots = true }
    game:run(29)
    assert.above(1, #reactions(game, "dance") + #reactions(game, "listen"))
    assert.not_spawned(game, "heckler")
  end)

  it("is sent a heckler once it is dull, and the busker answers back", function()
    local game = stage { bots = true }
    game:run_until(function() return #reactions(game, "argue") > 0 end, 90)
    assert.spawned(game, "heckler", 1)
    assert.equal("heckle", reactions(game, "argue")[1].data.stimulus)
  end)

  it("sees a heckle grow into a call to the police, in most matches", function()
    local called = seeds(6, function()
      local game = stage { bots = true }
      game:run(300)
      for _, call in ipairs(reactions(game, "call_police")) do
        assert.between(3, 4, call.data.depth)
      end
      return game:fired("whistle_trigger") > 0
    end)
    assert.above(0.5, called.mean)
  end)
end)
