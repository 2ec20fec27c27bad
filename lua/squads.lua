-- Orders for agents: squads that man objectives, and encounters that hold ground.
--
--   local squads = require "squads"
--   squads.define("guards", { members = "soldier", squads.objective("gate", { need = 2 }) })
--   squads.encounter("camp", { kinds = { soldier = 5 }, leader = "captain", territory = "camp" })

local schema = require "support.schema"
local squad = require "squads.squad"
local encounter = require "squads.encounter"

return schema.module("squads", {
  define = squad.define,
  objective = squad.objective,
  activate = squad.activate,
  encounter = encounter.encounter,
})
