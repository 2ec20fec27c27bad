-- Queues, requests by hand, and despawning.
local new_placement = require("placement")
local SPAWN, DESPAWN = 1, 2

return function(rules, level, players, agents, ctx, command, draw)
  local placement = new_placement(level, rules.area, players, agents)
  local population, issued, next_route_check = { by_id = {}, requests = {} }, 0, 5

  local function spawn(kind, from, queue, beside)
    if kind.alive >= kind.limit or #agents >= rules.limits.agents then return end
    local x, y = placement.find(kind, from, beside)
    if not x then return end
    issued = issued + 1
    local agent = { x = x, y = y, z = 0.0, id = issued, kind = kind, queue = queue }
    agents[#agents + 1], population.by_id[issued], agent.index = agent, agent, #agents + 1
    kind.alive = kind.alive + 1
    if queue then queue.alive = queue.alive + 1 end
    command { type = SPAWN, id = issued, kind = kind.name, x = x, y = y }
    return agent
  end

  function population.remove(agent)
    local last = agents[#agents]
    agents[agent.index], last.index = last, agent.index
    agents[#agents], population.by_id[agent.id] = nil, nil
    agent.kind.alive = agent.kind.alive - 1
    if agent.queue then agent.queue.alive = agent.queue.alive - 1 end
  end

  local function run_queue(queue)
    local cap = type(queue.cap) == "table" and (queue.cap[ctx.phase] or 0) or queue.cap
    if cap > 0 and ctx.time < queue.boost_ends then cap = cap + queue.boost end
    local first
    for _ = 1, math.min(queue.batch or 1, cap - queue.alive) do
      local kind = rules.kinds[queue.lots[math.random(#queue.lots)]]
      local agent = spawn(kind, queue.from, queue, first)
      first = first or agent
    end
    if first then queue.due = ctx.time + draw(queue.every or 1) - 1e-6 end
  end

  local function is_left_behind(agent)
    local x, y, z, most = agent.x, agent.y, agent.z, rules.area.despawn * rules.area.despawn
    for i = 1, #players do
      local player = players[i]
      local dx, dy, dz = player.x - x, player.y - y, player.z - z
      if dx * dx + dy * dy + dz * dz <= most then return false end
    end
    return true
  end

  local function is_long_cut_off(agent)
    agent.cut_off_at = placement.is_cut_off(agent, players[1]) and (agent.cut_off_at or ctx.time)
    return agent.cut_off_at and ctx.time - agent.cut_off_at >= 10
  end

  local function despawn_where(is_unwanted)
    for i = #agents, 1, -1 do
      local agent = agents[i]
      if is_unwanted(agent) and placement.is_hidden(agent.x, agent.y) then
        command { type = DESPAWN, id = agent.id }
        population.remove(agent)
      end
    end
  end

  function population.step()
    for i = #population.requests, 1, -1 do
      local request = population.requests[i]
      if ctx.time > request.expires or spawn(request.kind, request.from) then
        table.remove(population.requests, i)
      end
    end
    for i = 1, #rules.queues do
      if ctx.time >= rules.queues[i].due then run_queue(rules.queues[i]) end
    end
    despawn_where(is_left_behind)
    if ctx.time >= next_route_check then
      next_route_check = next_route_check + 5
      despawn_where(is_long_cut_off)
    end
  end

  return population
end
