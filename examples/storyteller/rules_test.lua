local function play(personality)
  local game = stage { bots = true, set = { personality = personality } }
  game:run(600)
  return game
end

describe("the storyteller", function()
  it("never lets up when it is relentless", function()
    local game = play("relentless")
    assert.fired(game, "siege")
    assert.not_fired(game, "lull")
  end)

  it("follows pressure with a lull when it is steady", function()
    local game = play("steady")
    assert.fired(game, "raid")
    assert.fired(game, "lull")
  end)

  it("does a little of everything when it is erratic", function()
    local game = play("erratic")
    for _, option in ipairs { "scouts", "raid", "siege", "lull", "supplies" } do
      assert.fired(game, option)
    end
  end)
end)
