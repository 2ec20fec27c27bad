-- Every stimulus is an event too, so the end of a chain can start a rule or a scene.

local scenes = require "scenes"

---@return director.Agent?
local function officer()
  return director.agents("officer")[1]
end

scenes.define("call_out", {
  on = "stimulus:call_police", cooldown = 45,

  scenes.signal("siren"),
  scenes.branch(officer, {}, scenes.spawn("officer")),
  scenes.wait_until(officer, { timeout = 30, on_timeout = scenes.stop() }),
  scenes.run(function(ctx)
    local call = ctx.state.trigger
    director.order(assert(officer()).id, "move", { x = call.x, y = call.y })
  end),
  scenes.wait_until(function(ctx) return director.near(ctx.state.trigger, 3, "officer") > 0 end,
    { timeout = 30, on_timeout = scenes.stop() }),
  scenes.run(function(ctx)
    director.post("officer_arrived", { x = ctx.state.trigger.x, y = ctx.state.trigger.y })
  end),
})
