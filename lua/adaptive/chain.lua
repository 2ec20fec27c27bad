-- A Markov chain of what follows what, for places or for acts. It looks two back, forgets by half
-- lives, and is bounded in size. Weights fade when a node is touched, so time costs nothing.

local chain = {}

---@class adaptive.Chain
---@field clock number Seconds of play.
---@field count integer
---@field nodes table<string, adaptive.Node>

---@class adaptive.Node
---@field at number On the chain's clock, when its weights were last right.
---@field weight number Times that it has come up.
---@field ways {[1]: string, [2]: string, [3]: number}[] What came before and next, and a weight.
---@field marks? table<string, number[]> For a place, by activity: a weight, and x, y and z.
---@field name? string

local MOST_WAYS = 8
local OTHER_CONTEXT = 0.05 -- the worth of a way that was taken after something else

---@return adaptive.Chain
function chain.new() return { clock = 0, count = 0, nodes = {} } end

---@param value any
---@return adaptive.Chain?
function chain.usable(value)
  local sound = type(value) == "table" and type(value.clock) == "number"
    and math.type(value.count) == "integer" and type(value.nodes) == "table"
  return sound and value or nil
end

---@param links adaptive.Chain
---@param key? string
---@return adaptive.Node?
function chain.node(links, key)
  local node = links.nodes[key]
  local sound = type(node) == "table" and type(node.at) == "number" and node.at <= links.clock
    and type(node.weight) == "number" and type(node.ways) == "table"
  return sound and node or nil
end

---@param way any
---@return boolean
local function is_way(way)
  return type(way) == "table" and type(way[2]) == "string" and type(way[3]) == "number"
    and way[3] > 0
end

---@param mark any
---@return boolean
function chain.is_mark(mark)
  return type(mark) == "table" and type(mark[1]) == "number" and type(mark[2]) == "number"
    and type(mark[3]) == "number" and type(mark[4]) == "number"
end

---The share of a node's weights that is left.
---@param links adaptive.Chain
---@param node adaptive.Node
---@param half_life number
---@return number
function chain.left(links, node, half_life)
  return 0.5 ^ ((links.clock - node.at) / half_life)
end

---A node with its weights faded to the present, or a new one.
---@param links adaptive.Chain
---@param key string
---@param half_life number
---@return adaptive.Node
function chain.touch(links, key, half_life)
  local node = chain.node(links, key)
  if not node then
    links.count = links.count + (links.nodes[key] == nil and 1 or 0)
    links.nodes[key] = { at = links.clock, weight = 0, ways = {} }
    return links.nodes[key]
  end
  if node.at == links.clock then return node end
  local left = chain.left(links, node, half_life)
  node.at, node.weight = links.clock, node.weight * left
  for index = #node.ways, 1, -1 do
    local way = node.ways[index]
    if is_way(way) then way[3] = way[3] * left else table.remove(node.ways, index) end
  end
  if type(node.marks) ~= "table" then node.marks = nil end
  for activity, mark in pairs(node.marks or {}) do
    if chain.is_mark(mark) then mark[1] = mark[1] * left else node.marks[activity] = nil end
  end
  return node
end

---Forgets the node with the least weight.
---@param links adaptive.Chain
---@param half_life number
function chain.drop_one(links, half_life)
  local faintest, least, count = nil, math.huge, 0
  for key in pairs(links.nodes) do
    local node = chain.node(links, key)
    local weight = node and node.weight * chain.left(links, node, half_life) or -1
    if not faintest or weight < least then faintest, least = key, weight end
    count = count + 1
  end
  if faintest then links.nodes[faintest] = nil end
  links.count = math.max(count - 1, 0)
end

---Notes that `next` followed a node, which had itself followed `before`.
---@param node adaptive.Node
---@param before? string
---@param next string
function chain.link(node, before, next)
  before = before or ""
  local faintest = 1
  for index, way in ipairs(node.ways) do
    if way[1] == before and way[2] == next then
      way[3] = way[3] + 1
      return
    end
    if way[3] < node.ways[faintest][3] then faintest = index end
  end
  node.ways[#node.ways < MOST_WAYS and #node.ways + 1 or faintest] = { before, next, 1 }
end

---What may come after `key`, when that followed `before`.
---@param links adaptive.Chain
---@param before? string
---@param key? string
---@return table<string, number> chances By key.
---@return string? likeliest
function chain.onward(links, before, key)
  local node, chances, total, likeliest = chain.node(links, key), {}, 0, nil
  for _, way in ipairs(node and node.ways or {}) do
    if is_way(way) then
      local next, weight = way[2], way[3] * (way[1] == (before or "") and 1 or OTHER_CONTEXT)
      chances[next], total = (chances[next] or 0) + weight, total + weight
      if not likeliest or chances[next] > chances[likeliest] then likeliest = next end
    end
  end
  for next, weight in pairs(chances) do chances[next] = weight / total end
  return chances, likeliest
end

return chain
