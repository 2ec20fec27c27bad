-- A living world: attractors give off stimuli, agents react, and each reaction is a stimulus too.
--
--   local attractors = require "attractors"
--   attractors.define("town", {
--     agents = "citizen", reactions = "reactions.csv",
--     attractors.attractor("busker", { stimulus = "music", share = 0.5 }),
--   })

local schema = require "support.schema"
local trigger = require "support.trigger"
local people = require "attractors.people"
local provocations = require "attractors.provocations"
local reactions = require "attractors.reactions"
local reports = require "attractors.reports"
local sources = require "attractors.sources"
local stimuli = require "attractors.stimuli"
local traits = require "attractors.traits"

local attractors = {
  attractor = sources.attractor,
  provocation = provocations.provocation,
  reaction = reactions.reaction,
}

---@class attractors.Definition
---@field [integer] table Attractors, provocations and reactions.
---@field agents string|table Who reacts: a kind, `{ queue = NAME }`, `{ tag = NAME }`, or a list.
---@field reactions? string|string[] Sheets of reaction rules.
---@field decimal? "."|"," Their decimal mark, where their numbers leave it in doubt.
---@field traits? table<string, number> The traits, and how common each is.
---@field kinds? table<string, table<string, number>> The same, for kinds that differ.
---@field moods? table<string, number|{seconds: number, next?: string}> Each ends in "calm".
---@field depth? integer The most reactions in a chain. Default 4.
---@field delay? number Seconds before a reaction is noticed. Default 0.5.
---@field rest? number Seconds after a reaction in which only a higher one is taken. Default 3.
---@field resume? string The order that ends a reaction, with where it began. Default "move".

---@class attractors.Town: attractors.Definition
---@field what string
---@field traits table<string, number>
---@field moods table<string, {seconds: number, next?: string}>
---@field filters director.Filter[]
---@field profile attractors.Trait[]
---@field profiles table<string, attractors.Trait[]>
---@field sources table[] Attractors and provocations.
---@field by_name table<string, any>
---@field index table
---@field rule_count integer
---@field state table

local MOST_TRAITS = 12
local check_weights = schema.map(schema.name, schema.amount)
local MOOD_FIELDS = { seconds = { schema.seconds, required = true }, next = { schema.name } }

local FIELDS = {
  agents = { schema.one_or_more(schema.agents), required = true },
  reactions = { schema.one_or_more(schema.text) },
  decimal = { schema.choice("decimal mark", ".", ",") },
  traits = { check_weights, traits.USUAL },
  kinds = { schema.map(schema.kind, check_weights), {} },
  moods = { schema.map(schema.name, schema.passed_on), {} },
  depth = { schema.between(1, 16, true), 4 },
  delay = { schema.amount, 0.5 },
  rest = { schema.amount, 3 },
  resume = { schema.name, "move" },
}

---@type table<string, attractors.Town>
local defined = {}

---@param town attractors.Town
local function read_moods(town)
  local moods = { [people.CALM] = { seconds = 0 } }
  for name, mood in pairs(town.moods) do
    moods[name] = schema.read(("%s: mood %s"):format(town.what, name),
      type(mood) == "table" and mood or { seconds = mood }, MOOD_FIELDS)
  end
  for _, mood in pairs(moods) do schema.find(town.what, "mood", moods, mood.next or people.CALM) end
  town.moods = moods
end

---@param town attractors.Town
---@param weights table<string, number>
---@return attractors.Trait[]
local function read_profile(town, weights)
  for name in pairs(weights) do schema.find(town.what, "trait", town.traits, name) end
  local profile = traits.profile(weights)
  if #profile == 0 or #profile > MOST_TRAITS then
    schema.refuse(town.what, ("from 1 to %d traits must be above 0"):format(MOST_TRAITS))
  end
  return profile
end

---Files the attractors and provocations, and gives the reactions.
---@param town attractors.Town
---@param items any[]
---@return table[]
local function sort_items(town, items)
  local written, targets = {}, {}
  for index, item in ipairs(items) do
    local class = getmetatable(item)
    if class == reactions.Reaction then
      written[#written + 1] = item
    elseif class ~= sources.Attractor and class ~= provocations.Provocation then
      schema.refuse(town.what, ("item %d is no attractor, provocation or reaction"):format(index))
    elseif town.by_name[item.name] then
      schema.refuse(town.what, ('it has two called "%s"'):format(item.name), item.place)
    else
      town.sources[#town.sources + 1], town.by_name[item.name] = item, item
      targets[item.name] = class == sources.Attractor or nil
    end
  end
  for _, source in ipairs(town.sources) do
    if source.target then
      schema.find(town.what, "attractor", targets, source.target, source.place)
    end
  end
  return written
end

---Starts afresh on a new level, whose agents are all new.
---@param town attractors.Town
local function keep_up(town)
  local state = town.state
  if state.town_level == director.level.serial() then return end
  state.town_level, state.seed = director.level.serial(), director.random(1 << 40)
  state.people, state.roster, state.turn, state.waiting, state.recent = {}, {}, 0, {}, {}
  state.sources, state.dealt, state.errands = {}, {}, {}
  state.reacted, state.dropped, state.longest = 0, 0, { depth = 0, chain = "none" }
end

---@param ctx director.Context
---@param town attractors.Town
local function step(ctx, town)
  keep_up(town)
  local dealt_one = false
  for _, source in ipairs(town.sources) do
    if source.target then
      provocations.step(ctx, town, source)
    elseif not (source.rule or town.state.dealt[source.name] or dealt_one) then
      town.state.dealt[source.name], dealt_one = true, true
      sources.deal(town, source)
    end
  end
  sources.step(ctx, town)
  people.step(ctx, town)
  stimuli.step(ctx, town)
end

---@param town attractors.Town
---@param attractor attractors.Attractor
local function declare_trigger(town, attractor)
  local name = attractor.name
  attractor.rule = trigger.declare(('attractor "%s"'):format(name), name, attractor,
    function() return #sources.out(town, name) < attractor.max end,
    function(ctx)
      keep_up(town)
      sources.schedule(ctx, town, attractor)
    end)
end

---Declares a town: its attractors, provocations and reactions, and beside them its options.
---@param name string
---@param definition attractors.Definition
function attractors.define(name, definition)
  schema.check("attractors.define", "the name", schema.name, name)
  local what = ('town "%s"'):format(name)
  local town, items = schema.read(what, definition, FIELDS, true)
  town.what, town.filters = what, schema.filters(town.agents)
  town.sources, town.by_name, town.profiles = {}, {}, {}
  town.profile = read_profile(town, town.traits)
  for kind, weights in pairs(town.kinds) do town.profiles[kind] = read_profile(town, weights) end
  read_moods(town)
  reactions.load(town, sort_items(town, items))
  town.state = director.module(name, {
    step = function(ctx) step(ctx, town) end,
    explain = function(ctx, other) return reports.explain(ctx, town, other) end,
    inspect = function(ctx) return reports.inspect(ctx, town) end,
  })
  for _, source in ipairs(town.sources) do
    if not source.target then declare_trigger(town, source) end
  end
  defined[name] = town
end

---An agent's traits, which sum to 100, its mood, and its reaction if it has one. Nil if it is gone.
---@param town string
---@param id integer
---@return {traits: table<string, number>, mood: string, reaction: string?}?
function attractors.person(town, id)
  local found, agent = schema.find("attractors.person", "town", defined, town), director.agent(id)
  if not (agent and found.state.seed) then return nil end
  local person = people.find(found, id)
  return {
    traits = traits.of(found, agent), mood = people.mood(found, person),
    reaction = person and person.reaction,
  }
end

return schema.module("attractors", attractors)
