-- Squads: members who are sent to objectives.

local schema = require "support.schema"
local assignment = require "squads.assignment"

local squads = {}

---@class squads.ObjectiveOptions
---@field markers? string The tag or name of its markers. Default: its own name.
---@field order? string Default "guard".
---@field radius? number Sent with the order. Default 8 metres.
---@field priority? number Default 1. A marker's own `priority` is added.
---@field influence? number Priority added for each player's worth of influence. Default 1.
---@field reach? number How far a player's influence reaches. Default 30 metres.
---@field need? number The strength that each marker takes. Default 1.
---@field need_per_player? number More for each player's worth of influence. Default 0.
---@field most? integer Spare members reinforce it up to this many. Default: none do.
---@field kinds? string|string[] Who is suitable. Default all.
---@field active? boolean False: dormant until `squads.activate`.
---@field when? fun(ctx: director.Context): any Dormant while this is false.
---@field contested? boolean Dormant while no player is within `reach`.

---@class squads.Objective: squads.ObjectiveOptions
---@field name string
---@field place schema.Place
---@field suits? table<string, boolean>

---@class squads.Definition
---@field [integer] squads.Objective
---@field members string|table A kind, `{ queue = NAME }` or `{ tag = NAME }`, or a list of these.
---@field strength? table<string, number> By kind. Default 1.
---@field every? number Seconds between plans. Default 1.
---@field spare? string The order for a member with no objective. Default "idle".

---@class squads.Squad
---@field what string
---@field place schema.Place
---@field filters director.Filter[]
---@field strength table<string, number>
---@field levels number[]
---@field every number
---@field spare string
---@field objectives squads.Objective[]
---@field by_name table<string, squads.Objective>
---@field state table

local Objective = {}

local OBJECTIVE_FIELDS = {
  markers = { schema.name },
  order = { schema.name, "guard" },
  radius = { schema.amount, director.metres(8) },
  priority = { schema.amount, 1 },
  influence = { schema.number, 1 },
  reach = { schema.positive, director.metres(30) },
  need = { schema.amount, 1 },
  need_per_player = { schema.amount, 0 },
  most = { schema.between(1, math.huge, true) },
  kinds = { schema.one_or_more(schema.kind) },
  active = { schema.flag, true },
  when = { schema.callback },
  contested = { schema.flag },
}

local SQUAD_FIELDS = {
  members = { schema.one_or_more(schema.agents), required = true },
  strength = { schema.map(schema.kind, schema.positive), {} },
  every = { schema.amount, 1 },
  spare = { schema.name, "idle" },
}

---@type table<string, squads.Squad>
local defined = {}

---An objective, for a squad's list. Each of its markers is a place to be manned.
---@param name string
---@param options? squads.ObjectiveOptions
---@return squads.Objective
function squads.objective(name, options)
  schema.check("squads.objective", "the name", schema.name, name)
  local objective = schema.read(('objective "%s"'):format(name), options, OBJECTIVE_FIELDS)
  objective.name, objective.markers, objective.place =
    name, objective.markers or name, schema.here()
  objective.suits = schema.as_set(objective.kinds)
  return setmetatable(objective, Objective)
end

---Sends only the orders that differ from the last, so an edited objective is sent again.
---@param squad squads.Squad
---@param round squads.Round
---@param members squads.Member[]
local function send_orders(squad, round, members)
  local state, posts, orders, texts = squad.state, {}, {}, {}
  for _, agent in ipairs(members) do
    local site = round.sites[round.given[agent.key]]
    local objective = site and squad.by_name[site.objective]
    if objective then
      texts[site] = texts[site] or ("%s %s %g"):format(site.key, objective.order, objective.radius)
      posts[agent.key] = site.key
    end
    orders[agent.key] = objective and texts[site] or squad.spare
    if orders[agent.key] ~= state.orders[agent.key] then
      director.order(agent.id, objective and objective.order or squad.spare, objective and {
        x = site.x, y = site.y, z = site.z, radius = objective.radius, objective = objective.name,
      })
    end
  end
  state.posts, state.orders, state.sites, state.members = posts, orders, round.sites, #members
end

---@param ctx director.Context
---@param squad squads.Squad
local function step(ctx, squad)
  local state = squad.state
  if state.squad_level ~= director.level.serial() then
    state.squad_level, state.posts, state.orders = director.level.serial(), {}, {}
    state.round, state.planned_at = nil, nil
  end
  if not state.round then
    if state.planned_at and ctx.time - state.planned_at < squad.every - 1e-6 then return end
    state.round, state.planned_at = assignment.begin(ctx, squad), ctx.time
    return
  end
  local members = assignment.members(squad)
  if assignment.continue(squad, state.round, members) then
    send_orders(squad, state.round, members)
    state.round = nil
  end
end

---@param site squads.Site
---@return string
local function describe(site)
  if not site.active then return site.key .. " is dormant" end
  return ("%s has %d (strength %g of %.3g needed; priority %.3g, influence %.2f)"):format(site.key,
    site.count, site.strength, site.need, site.priority, site.influence)
end

---@param squad squads.Squad
---@param name? string An objective.
---@return string?
local function explain(squad, name)
  if name and not squad.by_name[name] then return nil end
  if not squad.state.sites then return "has made no plan yet" end
  local parts, spare = {}, squad.state.members
  for _, site in ipairs(squad.state.sites) do
    spare = spare - site.count
    if not name or site.objective == name then parts[#parts + 1] = describe(site) end
  end
  local sites = #parts > 0 and table.concat(parts, "; ") or "the level has no marker for it"
  return name and sites or ("%d members, %d spare; %s"):format(squad.state.members, spare, sites)
end

---@param squad squads.Squad
---@return table
local function inspect(squad)
  local sites, shapes = {}, {}
  for _, site in ipairs(squad.state.sites or {}) do
    local objective = squad.by_name[site.objective]
    sites[#sites + 1] = describe(site)
    shapes[#shapes + 1] = {
      x = site.x, y = site.y, radius = objective and objective.radius,
      label = ("%s: %s"):format(site.key, site.active and site.count or "dormant"),
    }
  end
  return { type = "squad", members = squad.state.members or 0, sites = sites, shapes = shapes }
end

---Declares a squad: its objectives, and beside them its options.
---@param name string
---@param definition squads.Definition
function squads.define(name, definition)
  local what = ('squad "%s"'):format(schema.check("squads.define", "the name", schema.name, name))
  local squad, objectives = schema.read(what, definition, SQUAD_FIELDS, true)
  squad.what, squad.place, squad.objectives = what, schema.here(), objectives
  squad.filters, squad.by_name = schema.filters(squad.members), {}
  squad.levels = assignment.levels(squad.strength)
  if #objectives == 0 then schema.refuse(what, "it has no objectives") end
  for index, objective in ipairs(objectives) do
    if getmetatable(objective) ~= Objective then
      schema.refuse(what, ("item %d must be made by squads.objective"):format(index))
    elseif squad.by_name[objective.name] then
      schema.refuse(what, ('it has two objectives "%s"'):format(objective.name), objective.place)
    end
    squad.by_name[objective.name] = objective
  end
  squad.state = director.module(name, {
    step = function(ctx) step(ctx, squad) end,
    explain = function(_, other) return explain(squad, other) end,
    inspect = function() return inspect(squad) end,
  })
  defined[name] = squad
end

---Makes an objective active or dormant, in every squad that has it. For use inside a rule.
---@param objective string
---@param on? boolean Default true.
function squads.activate(objective, on)
  schema.while_playing("squads.activate")
  schema.check("squads.activate", "the second argument", schema.flag, on == nil or on)
  local known = {}
  for _, squad in pairs(defined) do
    for name in pairs(squad.by_name) do known[name] = true end
    if squad.by_name[objective] then
      squad.state.switched = squad.state.switched or {}
      squad.state.switched[objective], squad.state.planned_at = on ~= false, nil
    end
  end
  schema.find("squads.activate", "objective", known, objective)
end

return squads
