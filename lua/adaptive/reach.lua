-- Tells when no allowed scale gives the wanted intensity, and why: either the number of enemies did
-- not follow the scale, or intensity did not follow their number, or it is not safe to try.

local reach = {}

---@alias adaptive.Limit "largest"|"largest safe"|"smallest"

---@class adaptive.Reach
---@field missed integer Seconds on end for which the mean has been far from the wanted intensity.
---@field in_vain integer Seconds of that at a limit, and with the miss going on.
---@field seconds integer
---@field usual number The mean number of enemies alive in the first seconds.
---@field lately number That number now, smoothed.
---@field involved number The share of seconds in which the players moved, or had any intensity.
---@field limit? adaptive.Limit The limit that was found to be in the way.

local FAR, LONG = 6, 180 -- points, and seconds, that are worth a notice
local CLEARING = 30 -- seconds at the smallest scale, since a backlog takes time to clear
local FIRST, LATELY = 90, 60 -- seconds
local FEW = 1.5 -- enemies
local FOLLOWED = 1.5 -- times as many enemies
local NARROW = 3 -- a limit within this factor of 1 has proved little
local EARLY, REMEMBERED = 30, 300 -- seconds
local INVOLVED = 0.15

---@return adaptive.Reach
function reach.new()
  return { missed = 0, in_vain = 0, seconds = 0, usual = 0, lately = 0, involved = 0 }
end

---Whether the players are onlookers, who neither move nor feel the enemies. Intensity then gives no
---warning of too many, as when it counts only the lives that a base has lost.
---@param record adaptive.Reach
---@return boolean
function reach.is_blind(record) return record.seconds > EARLY and record.involved < INVOLVED end

---Takes in one second.
---@param record adaptive.Reach
---@param ctx director.Context
---@param miss number Between the mean intensity and the wanted one.
---@param recent number That miss in the last few seconds.
---@param limit? adaptive.Limit If the scale is there, and the match so far asks for more.
---@return boolean is_news
function reach.observe(record, ctx, miss, recent, limit)
  local enemies = director.alive()
  record.seconds = record.seconds + 1
  if record.seconds <= FIRST then
    record.usual = record.usual + (enemies - record.usual) / record.seconds
  end
  record.lately = record.lately + (enemies - record.lately) / math.min(record.seconds, LATELY)
  local involved = (ctx.intensity > 0 or ctx.team:min("idle") < 1) and 1 or 0
  record.involved = record.involved
    + (involved - record.involved) / math.min(record.seconds, REMEMBERED)
  if math.abs(miss) <= FAR then
    record.missed, record.in_vain, record.limit = 0, 0, nil
    return false
  end
  record.missed = record.missed + 1
  if limit and recent * miss > 0 then record.in_vain = record.in_vain + 1 end
  if record.limit or not limit or record.missed < LONG then return false end
  record.limit = record.in_vain > (limit == "smallest" and CLEARING or 0) and limit or nil
  return record.limit ~= nil
end

---The cause and the remedy, while a limit is in the way.
---@param record adaptive.Reach
---@param limit? adaptive.Limit
---@param scale number
---@return string?
function reach.advice(record, limit, scale)
  if limit == "largest safe" then
    return "the players stand still and intensity is mostly 0, so more enemies could beat them "
      .. "without warning: add an intensity rule that feels the enemies, or give a safe `scale`"
  end
  if not (limit and record.limit) then return nil end
  if scale < NARROW and scale > 1 / NARROW then return "widen `scale`, or change `intensity`" end
  local before, now = record.usual, record.lately
  if record.limit == "smallest" and now < FEW then
    return "hardly an enemy is left, so intensity comes from something else: raise `intensity`, "
      .. "or weaken the rules that `why intensity` lists"
  end
  if record.limit == "smallest" then
    return "enemies still come: widen `scale`, or look for bosses and others that are not scaled"
  end
  if now < FEW or now < before * FOLLOWED then
    return "hardly more enemies came: they are lone or tagged, held by a `limit`, or killed at "
      .. "once; have rules read adaptive.rating(), or lower `intensity`"
  end
  return "more enemies came, but added too little: add an intensity rule that feels them, "
    .. "widen `scale`, or lower `intensity`"
end

return reach
