-- Finds a fair cell lazily: it draws cells at random and makes the cheap tests first, so that a ray
-- or a path search is spent only on a likely one.
local floor, abs, random = math.floor, math.abs, math.random
local DIAGONAL = math.sqrt(2)
local PREFERRED_DRAWS, DRAWS = 60, 300

return function(level, area, players, agents)
  local width, height = level.width, level.height
  local blocked, opaque, barred, flow = level.blocked, level.opaque, level.barred, level.flow
  local placement = {}

  local function cell_of(at) return floor(at.y) * width + floor(at.x) + 1 end

  local function sees(player, x, y)
    local dx, dy = x - player.x, y - player.y
    if dx * dx + dy * dy > area.sight * area.sight then return false end
    local column, row = floor(player.x), floor(player.y)
    local per_x, per_y = 1 / (abs(dx) + 1e-12), 1 / (abs(dy) + 1e-12)
    local next_x = (dx < 0 and player.x - column or column + 1 - player.x) * per_x
    local next_y = (dy < 0 and player.y - row or row + 1 - player.y) * per_y
    local step_x, step_y = dx < 0 and -1 or 1, dy < 0 and -width or width
    local cell = row * width + column + 1
    for _ = 2, abs(floor(x) - column) + abs(floor(y) - row) do
      local entered
      if next_x < next_y then
        cell, entered, next_x = cell + step_x, next_x, next_x + per_x
      else
        cell, entered, next_y = cell + step_y, next_y, next_y + per_y
      end
      if opaque[cell] and next_x > entered + 1e-4 and next_y > entered + 1e-4 then return false end
    end
    return true
  end

  function placement.is_hidden(x, y)
    for i = 1, #players do
      local dx, dy = x - players[i].x, y - players[i].y
      if dx * dx + dy * dy < area.min * area.min then return false end
    end
    for i = 1, #players do
      if sees(players[i], x, y) then return false end
    end
    return true
  end

  -- Cells that the start reaches have a flow, and so it tells sealed rooms from the rest.
  function placement.is_cut_off(agent, player)
    return (flow[cell_of(agent)] < 0) ~= (flow[cell_of(player)] < 0)
  end

  -- A greedy search that visits no cell twice: a way need not be the shortest to be short enough.
  local heap, keys, size, costs, goal_x, goal_y = {}, {}, 0, nil, 0, 0

  local function offer(cell, x, y, cost)
    if costs[cell] then return end
    local dx, dy = abs(x - goal_x), abs(y - goal_y)
    local left = dx > dy and dx + (DIAGONAL - 1) * dy or dy + (DIAGONAL - 1) * dx
    if cost + left > area.walk then return end
    costs[cell] = cost
    size = size + 1
    local key, at = cost + 2 * left, size
    while at > 1 do
      local parent = floor(at / 2)
      if keys[parent] <= key then break end
      heap[at], keys[at], at = heap[parent], keys[parent], parent
    end
    heap[at], keys[at] = cell, key
  end

  local function take()
    local first, cell, key, at = heap[1], heap[size], keys[size], 1
    size = size - 1
    while 2 * at <= size do
      local child = 2 * at
      if child < size and keys[child + 1] < keys[child] then child = child + 1 end
      if keys[child] >= key then break end
      heap[at], keys[at], at = heap[child], keys[child], child
    end
    heap[at], keys[at] = cell, key
    return first
  end

  local function expand(cell)
    local x, y, cost = (cell - 1) % width, floor((cell - 1) / width), costs[cell]
    local west, east = x > 0 and not blocked[cell - 1], x < width - 1 and not blocked[cell + 1]
    if west then offer(cell - 1, x - 1, y, cost + 1) end
    if east then offer(cell + 1, x + 1, y, cost + 1) end
    for dy = -1, 1, 2 do
      local over = cell + dy * width
      if blocked[over] == false then
        offer(over, x, y + dy, cost + 1)
        if west and not blocked[over - 1] then offer(over - 1, x - 1, y + dy, cost + DIAGONAL) end
        if east and not blocked[over + 1] then offer(over + 1, x + 1, y + dy, cost + DIAGONAL) end
      end
    end
  end

  local function can_walk(x, y, player)
    local goal = cell_of(player)
    size, costs, goal_x, goal_y = 0, {}, floor(player.x), floor(player.y)
    offer(y * width + x + 1, x, y, 0)
    while size > 0 and not costs[goal] do expand(take()) end
    return costs[goal] ~= nil
  end

  local function has_room(x, y, kind)
    if x < 0 or y < 0 or x + kind.size > width or y + kind.size > height then return false end
    for row = y, y + kind.size - 1 do
      for column = x, x + kind.size - 1 do
        if barred[row * width + column + 1] then return false end
      end
    end
    return true
  end

  local function is_free(x, y, kind)
    for i = 1, #agents do
      local agent = agents[i]
      local dx, dy, reach = agent.x - x, agent.y - y, 1 - agent.kind.size
      if dx >= reach and dx < kind.size and dy >= reach and dy < kind.size then return false end
    end
    return true
  end

  local function is_fair(x, y, kind, player, from)
    local dx, dy = x + 0.5 - player.x, y + 0.5 - player.y
    if dx * dx + dy * dy > area.radius * area.radius or not has_room(x, y, kind) then
      return false
    end
    local there, here = flow[y * width + x + 1], flow[cell_of(player)]
    if (there < 0) ~= (here < 0) or abs(there - here) > area.walk then return false end
    if (from == "ahead" and there <= here) or (from == "behind" and there >= here) then
      return false
    end
    return placement.is_hidden(x + 0.5, y + 0.5) and is_free(x, y, kind) and can_walk(x, y, player)
  end

  -- The centre of a cell, near `beside` if it can be; or nothing.
  function placement.find(kind, from, beside)
    local player = players[random(#players)]
    for draw = 1, DRAWS do
      local preferred = draw <= PREFERRED_DRAWS
      local centre = preferred and beside or player
      local reach = centre == player and area.radius or 4
      local x = floor(centre.x) + random(-reach, reach)
      local y = floor(centre.y) + random(-reach, reach)
      if is_fair(x, y, kind, player, preferred and from) then return x + 0.5, y + 0.5 end
    end
  end

  return placement
end
