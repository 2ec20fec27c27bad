-- Distances between things that have x, y and z.

local places = {}

---@class places.Point
---@field x number
---@field y number
---@field z number

---@alias places.Located places.Point|director.Player|director.Agent|director.Marker|director.Event

---@param a places.Located
---@param b places.Located
---@return number
function places.distance(a, b)
  local x, y, z = a.x - b.x, a.y - b.y, a.z - b.z
  return math.sqrt(x * x + y * y + z * z)
end

---@generic T
---@param list T[]
---@param at places.Located
---@return T? nearest
---@return number distance
function places.nearest(list, at)
  local nearest, least = nil, math.huge
  for _, item in ipairs(list) do
    local distance = places.distance(item, at)
    if distance < least then nearest, least = item, distance end
  end
  return nearest, least
end

---@param ctx director.Context
---@return director.Player[]
function places.living(ctx)
  local living = {}
  for _, player in ipairs(ctx.players) do
    if player.alive then living[#living + 1] = player end
  end
  return living
end

---@generic T
---@param ctx director.Context
---@param list T[]
---@return T? nearest To any living player.
---@return number distance
function places.nearest_to_players(ctx, list)
  local nearest, least = nil, math.huge
  for _, player in ipairs(places.living(ctx)) do
    local item, distance = places.nearest(list, player)
    if distance < least then nearest, least = item, distance end
  end
  return nearest, least
end

---The markers with a tag. Levels change under a rule set, so having none is only a warning.
---@param tag string
---@param what string
---@param place schema.Place
---@return director.Marker[]
function places.markers(tag, what, place)
  local markers = director.level.markers(tag)
  if #markers == 0 then
    local tags, seen = {}, {}
    for _, marker in ipairs(director.level.markers()) do
      if not seen[marker.tag] then tags[#tags + 1], seen[marker.tag] = marker.tag, true end
    end
    local hint = #tags > 0 and director.suggest(tag, tags) or ""
    director.warn(('%s: the level has no marker "%s"%s'):format(what, tag, hint), place.file,
      place.line)
  end
  return markers
end

return places
