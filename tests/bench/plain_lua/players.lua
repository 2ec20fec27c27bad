-- Players, and the questions that rules ask about them and the team.
local sqrt, huge = math.sqrt, math.huge

return function(count, agents, ctx)
  local players, methods, team = {}, {}, {}

  local function least_distance(player, others)
    local x, y, z, least = player.x, player.y, player.z, huge
    for i = 1, #others do
      local other = others[i]
      local dx, dy, dz = other.x - x, other.y - y, other.z - z
      local squared = dx * dx + dy * dy + dz * dz
      if squared < least and other ~= player then least = squared end
    end
    return sqrt(least)
  end

  function methods:nearest()
    if self.measured_at ~= ctx.time then
      self.measured_at, self.least = ctx.time, least_distance(self, agents)
    end
    return self.least
  end

  function methods:apart() return least_distance(self, players) end

  function methods:near(radius)
    local x, y, z, most, found = self.x, self.y, self.z, radius * radius, 0
    for i = 1, #agents do
      local agent = agents[i]
      local dx, dy, dz = agent.x - x, agent.y - y, agent.z - z
      if dx * dx + dy * dy + dz * dz <= most then found = found + 1 end
    end
    return found
  end

  function methods:remember(event)
    local window = self.history[event.name] or {}
    self.history[event.name], window[#window + 1] = window, event
    if ctx.time - window[1].time > 600 then table.remove(window, 1) end
  end

  function methods:sum(name, seconds)
    local window, since, sum = self.history[name], ctx.time - seconds, 0
    for i = window and #window or 0, 1, -1 do
      if window[i].time <= since then break end
      sum = sum + window[i].amount
    end
    return sum
  end

  function methods:track()
    local dx, dy = self.x - self.rested_x, self.y - self.rested_y
    if dx * dx + dy * dy > 1e-4 then
      self.rested_x, self.rested_y, self.moved_at = self.x, self.y, ctx.time
    end
    self.idle = ctx.time - self.moved_at
  end

  function team.min(_, fact)
    local least = huge
    for i = 1, count do
      if players[i][fact] < least then least = players[i][fact] end
    end
    return least
  end

  function team.mean(_, fact)
    local sum = 0
    for i = 1, count do sum = sum + players[i][fact] end
    return sum / count
  end

  local class = { __index = methods }
  for i = 1, count do
    players[i] = setmetatable({
      intensity = 0, raised_at = -huge, history = {}, rested_x = 0, rested_y = 0, moved_at = 0,
    }, class)
  end
  return players, team
end
