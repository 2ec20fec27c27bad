-- Encounters: a force that holds its ground, gives it up as it takes losses, and breaks.

local schema = require "support.schema"
local places = require "support.places"
local spawning = require "support.spawning"
local trigger = require "support.trigger"

local squads = {}

---@class squads.EncounterOptions: trigger.Options
---@field kinds table<string, director.Range> How many of each.
---@field leader? string A kind. Its death routs the rest.
---@field territory string A marker's tag or name.
---@field fallback? string
---@field last_stand? string
---@field fallback_at? number The share of the force left when it falls back. Default 0.6.
---@field last_stand_at? number Default 0.3.
---@field rout_at? number Default 0: it fights to the last.
---@field radius? number Of each position. Default 8 metres.
---@field approach? number With no trigger, it deploys when a player is this near. Default 40 m.
---@field force? boolean Deploy even in view.

local FIELDS = trigger.with_fields {
  kinds = { schema.map(schema.kind, schema.range(spawning.check_count)), required = true },
  leader = { schema.kind },
  territory = { schema.name, required = true },
  fallback = { schema.name },
  last_stand = { schema.name },
  fallback_at = { schema.share, 0.6 },
  last_stand_at = { schema.share, 0.3 },
  rout_at = { schema.share, 0 },
  radius = { schema.positive, director.metres(8) },
  approach = { schema.amount, director.metres(40) },
  force = { schema.flag },
}

local POSITIONS = { "territory", "fallback", "last_stand" }
local RANKS = { territory = 1, fallback = 2, last_stand = 3, routed = 4 }
local LOOKS_EVERY = 0.5 -- seconds
local DEPLOYS_WITHIN = 30 -- seconds
local ROUT_LASTS = 8 -- seconds before those who are out of sight are taken away
local MOST_AGENTS = 200
local SIGHT_LINES = 100 -- tried in one look
local ESCAPE = director.metres(30)

---@class squads.Encounter: squads.EncounterOptions
---@field name string
---@field what string
---@field place schema.Place
---@field troops {tag: string}
---@field chief {tag: string}
---@field rule? string
---@field state table

---@param ctx director.Context
---@param encounter squads.Encounter
---@param stage string
local function enter(ctx, encounter, stage)
  local state = encounter.state
  state.stage, state.since, state.orders = stage, ctx.time, {}
  director.signal("encounter", { name = encounter.name, stage = stage })
  director.post(stage .. ":" .. encounter.name, { x = state.at.x, y = state.at.y, z = state.at.z })
end

---@param encounter squads.Encounter
---@param position string
---@return director.Marker[]
local function markers_of(encounter, position)
  return places.markers(encounter[position], encounter.what, encounter.place)
end

---@param ctx director.Context
---@param encounter squads.Encounter
---@param marker director.Marker
local function deploy(ctx, encounter, marker)
  local state = encounter.state
  state.at = { x = marker.x, y = marker.y, z = marker.z }
  state.losses, state.leaderless, state.wanted = 0, nil, nil
  local options = {
    at = state.at, spread = encounter.radius, keep = true, force = encounter.force,
    expires = DEPLOYS_WITHIN,
  }
  if encounter.leader then spawning.request(ctx, encounter.leader, options, encounter.chief.tag) end
  for kind, count in pairs(encounter.kinds) do
    options.count = count
    spawning.request(ctx, kind, options, encounter.troops.tag)
  end
  enter(ctx, encounter, "territory")
end

---@param encounter squads.Encounter
---@return integer alive
---@return integer pending
local function headcount(encounter)
  return director.alive(encounter.troops) + director.alive(encounter.chief),
    director.pending(encounter.troops) + director.pending(encounter.chief)
end

---Moves on to the furthest stage that the losses call for. It never moves back.
---@param ctx director.Context
---@param encounter squads.Encounter
---@param share number
local function give_ground(ctx, encounter, share)
  local state = encounter.state
  if state.stage == "routed" or state.losses == 0 then return end
  if state.leaderless or share <= encounter.rout_at then
    director.cancel(encounter.troops)
    director.cancel(encounter.chief)
    return enter(ctx, encounter, "routed")
  end
  for rank = #POSITIONS, RANKS[state.stage] + 1, -1 do
    local position = POSITIONS[rank]
    local marker = encounter[position] and share <= encounter[position .. "_at"]
      and places.nearest(markers_of(encounter, position), state.at)
    if marker then
      state.at = { x = marker.x, y = marker.y, z = marker.z }
      return enter(ctx, encounter, position)
    end
  end
end

---@param players director.Player[]
---@param agent director.Agent
---@return boolean
local function has_escaped(players, agent)
  for _, player in ipairs(players) do
    local distance = places.distance(player, agent)
    if distance < ESCAPE / 3 or (distance < ESCAPE and director.level.sees(player, agent)) then
      return false
    end
  end
  return true
end

---Takes away those who have got clear. Of a large force, only some are looked at each time.
---@param ctx director.Context
---@param agents director.Agent[]
local function let_escape(ctx, agents)
  local players = places.living(ctx)
  for _ = 1, math.min(#agents, SIGHT_LINES // math.max(#players, 1)) do
    local agent = table.remove(agents, director.random(#agents))
    if has_escaped(players, agent) then director.despawn(agent.id) end
  end
end

---@param encounter squads.Encounter
---@param agent director.Agent
local function command(encounter, agent)
  local state, key = encounter.state, "" .. agent.id
  local stage, at = state.stage, state.at
  if stage ~= "routed" then
    if state.orders[key] == encounter.radius then return end
    director.order(agent.id, "guard",
      { x = at.x, y = at.y, z = at.z, radius = encounter.radius, stage = stage })
  elseif not state.orders[key] then
    director.order(agent.id, "flee", { radius = ESCAPE, stage = stage })
  end
  state.orders[key] = encounter.radius
end

---@param encounter squads.Encounter
---@return boolean
local function is_fighting(encounter)
  return RANKS[encounter.state.stage] ~= nil
end

---@param ctx director.Context
---@param encounter squads.Encounter
---@return boolean? arriving Whether more are to come, who will need orders at once.
local function fight(ctx, encounter)
  local alive, pending = headcount(encounter)
  if alive + pending == 0 then return enter(ctx, encounter, "over") end
  give_ground(ctx, encounter, (alive + pending) / (alive + pending + encounter.state.losses))
  local agents, state = director.agents(encounter.troops), encounter.state
  for _, leader in ipairs(director.agents(encounter.chief)) do table.insert(agents, 1, leader) end
  for _, agent in ipairs(agents) do command(encounter, agent) end
  if state.stage == "routed" and ctx.time - state.since >= ROUT_LASTS then
    let_escape(ctx, agents)
  end
  return pending > 0
end

---@param ctx director.Context
---@param encounter squads.Encounter
local function step(ctx, encounter)
  local state = encounter.state
  if state.encounter_level ~= director.level.serial() then
    state.encounter_level = director.level.serial()
    state.stage, state.look_at, state.at = "dormant", 0, nil
  end
  if ctx.time < state.look_at and not state.wanted then return end
  state.look_at = ctx.time + LOOKS_EVERY
  if is_fighting(encounter) then
    if fight(ctx, encounter) then state.look_at = 0 end
  elseif state.wanted or (state.stage == "dormant" and not encounter.rule) then
    local marker, distance = places.nearest_to_players(ctx, markers_of(encounter, "territory"))
    if marker and (state.wanted or distance <= encounter.approach) then
      deploy(ctx, encounter, marker)
      state.look_at = 0
    end
    state.wanted = nil
  end
end

---@param event director.Event
---@param encounter squads.Encounter
local function mourn(event, encounter)
  local state = encounter.state
  if not is_fighting(encounter) then return end
  if event.tag ~= encounter.troops.tag and event.tag ~= encounter.chief.tag then return end
  state.losses, state.look_at = state.losses + 1, 0
  state.leaderless = state.leaderless or event.tag == encounter.chief.tag
end

---@param encounter squads.Encounter
---@return string
local function explain(encounter)
  local state = encounter.state
  if state.stage == "over" then
    return ("over at %.1f s, with %d lost"):format(state.since, state.losses)
  elseif not is_fighting(encounter) then
    return encounter.rule and "dormant; it waits for the rule " .. encounter.rule
      or ('dormant until a player is within %g of "%s"'):format(encounter.approach,
        encounter.territory)
  end
  local alive, pending = headcount(encounter)
  return ("%s since %.1f s: %d alive, %d to come, %d lost%s"):format(state.stage, state.since,
    alive,
    pending, state.losses, state.leaderless and ", the leader among them" or "")
end

---@param encounter squads.Encounter
---@return table
local function inspect(encounter)
  local shapes, stage = {}, encounter.state.stage or "dormant"
  for _, position in ipairs(POSITIONS) do
    local tag = encounter[position]
    for _, marker in ipairs(tag and director.level.markers(tag) or {}) do
      shapes[#shapes + 1] = {
        x = marker.x, y = marker.y, radius = position == stage and encounter.radius or nil,
        label = encounter.name .. ": " .. position,
      }
    end
  end
  return { type = "encounter", stage = stage, status = explain(encounter), shapes = shapes }
end

---@param what string
---@param encounter squads.Encounter
local function check_order(what, encounter)
  local last, limit = nil, 1
  for _, stage in ipairs { "fallback", "last_stand", "rout" } do
    local share = encounter[stage .. "_at"]
    if encounter[stage] or stage == "rout" then
      if last and share >= limit then
        schema.refuse(what, ("%s_at (%g) must be below %s_at (%g), or %s is never held"):format(
          stage, share, last, limit, last))
      end
      last, limit = stage, share
    end
  end
end

---@param what string
---@param encounter squads.Encounter
local function check_size(what, encounter)
  local most = 0
  for _, count in pairs(encounter.kinds) do
    most = most + (type(count) == "table" and count[2] or count)
  end
  if most < 1 or most > MOST_AGENTS then
    schema.refuse(what, ("kinds must come to between 1 and %d agents"):format(MOST_AGENTS))
  end
end

---Declares an encounter: a force that deploys on a territory once in each level, or on a trigger.
---@param name string
---@param options squads.EncounterOptions
function squads.encounter(name, options)
  schema.check("squads.encounter", "the name", schema.name, name)
  local what = ('encounter "%s"'):format(name)
  local encounter = schema.read(what, options, FIELDS)
  check_order(what, encounter)
  check_size(what, encounter)
  encounter.name, encounter.what, encounter.place = name, what, schema.here()
  encounter.troops = { tag = "encounter:" .. name }
  encounter.chief = { tag = "encounter:" .. name .. ":leader" }
  encounter.state = director.module(name, {
    on = "kill",
    event = function(ctx) mourn(ctx.event, encounter) end,
    step = function(ctx) step(ctx, encounter) end,
    explain = function(_, other) return not other and explain(encounter) or nil end,
    inspect = function() return inspect(encounter) end,
  })
  encounter.rule = trigger.declare(what, name, encounter,
    function() return not is_fighting(encounter) end, function() encounter.state.wanted = true end)
end

return squads
