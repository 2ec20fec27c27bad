-- Moves the log scale about the one that the players are accustomed to. A match has the wanted mean
-- intensity when its accumulated error is zero, so that is what is steered by: a hard stretch is
-- repaid with an easier one. An ordinary peak or rest hardly counts, which leaves the tempo alone.

local steering = {}

---@class adaptive.Steering
---@field seconds integer
---@field excess number Intensity above the wanted one, now.
---@field lately number That, smoothed.
---@field error number That, summed over the seconds of this match.
---@field lowest number The least error in the first minute.
---@field enemies integer Alive.
---@field crowd number That number, smoothed.
---@field usual_crowd number That number, smoothed for longer.
---@field arrived integer The last second in which it rose.
---@field swamped integer Seconds on end for which intensity has been near its ceiling.
---@field retreating? boolean

local LATELY, EASING, CROWD, USUAL = 17, 20, 8, 135 -- seconds: time constants
local ONE_REST, ONE_PEAK = 500, 1100 -- of error, in points times seconds
local GENTLE, FIRM = 0.025, 0.75 -- log scale for each 1000 of error: all of it, and beyond those
local MOST_AT_LIMIT = 3000 -- of error
local LEARNING, SLOWER, MOST_PATIENCE = 540, 270, 4 -- seconds; seconds for each step of it
local OPENING = 300 -- seconds in which a calm start does not excuse a hard stretch
local WARY = 60 -- seconds before it will raise the scale, since a match begins calm
local GROWING, SPARE = 1.4, 0.4 -- times the usual crowd, and enemies more
local CEILING, OVER = 85, 50 -- points: in all, and above the wanted intensity
local OVERSHOT, UNRELIEVED = 13, 3 -- seconds swamped
local UNTRIED = 0.1 -- of log scale
local ARRIVING, LONG_PHASE = 20, 60 -- seconds

---@return adaptive.Steering
function steering.new()
  return {
    seconds = 0, excess = 0, lately = 0, error = 0, lowest = 0,
    enemies = 0, crowd = 0, usual_crowd = 0, arrived = 0, swamped = 0,
  }
end

---Takes in one second.
---@param helm adaptive.Steering
---@param intensity number
---@param wanted number
function steering.observe(helm, intensity, wanted)
  local seconds, enemies = helm.seconds + 1, director.alive()
  helm.seconds, helm.excess = seconds, intensity - wanted
  helm.lately = helm.lately + (helm.excess - helm.lately) / LATELY
  helm.swamped = intensity > CEILING and helm.excess >= OVER and helm.swamped + 1 or 0
  helm.crowd = helm.crowd + (enemies - helm.crowd) / math.min(seconds, CROWD)
  helm.usual_crowd = helm.usual_crowd + (enemies - helm.usual_crowd) / math.min(seconds, USUAL)
  helm.arrived, helm.enemies = enemies > helm.enemies and seconds or helm.arrived, enemies
end

---Little is stored up at a limit, where it cannot be repaid, or the scale would be slow to leave.
---@param helm adaptive.Steering
---@param amount number
---@param at_limit boolean
function steering.add_error(helm, amount, at_limit)
  if at_limit and math.abs(helm.error) > MOST_AT_LIMIT and amount * helm.error > 0 then return end
  helm.error = helm.error + amount
  if helm.seconds <= WARY then helm.lowest = math.min(helm.lowest, helm.error) end
end

---From 1 up. Late in a long match the accustomed scale is well known and one stretch matters little
---to the mean, so it takes more to move the scale, which then settles.
---@param helm adaptive.Steering
---@return number
local function patience_of(helm)
  return math.max(1, math.min(1 + (helm.seconds - LEARNING) / SLOWER, MOST_PATIENCE))
end

---Whether the scale should fall in a hurry. Near its ceiling, intensity hides how large a miss is.
---That is no ordinary peak if it follows a rise, or if no new phase comes to stop the enemies.
---@param helm adaptive.Steering
---@param offset number From the present log scale to the accustomed one.
---@param phase_time number
---@return boolean
local function must_retreat(helm, offset, phase_time)
  local patience, has_risen = patience_of(helm), offset < (helm.retreating and 0 or -UNTRIED)
  if has_risen and helm.swamped > OVERSHOT * patience then return true end
  -- Early on, only a match that has been much too easy can afford it. With patience, most can.
  local affordable = helm.error / patience < ONE_PEAK * (patience - 2)
  local relieved = phase_time < LONG_PHASE or helm.seconds - helm.arrived >= ARRIVING
  return helm.swamped > UNRELIEVED and not relieved and not affordable
end

---One second's change of the log scale, unless it is retreating. It is never up while the players
---are already harder pressed than is wanted, nor down while they are calmer.
---@param helm adaptive.Steering
---@param offset number From the present log scale to the one that the players are accustomed to.
---@param phase_time number
---@return number
function steering.change(helm, offset, phase_time)
  helm.retreating = must_retreat(helm, offset, phase_time) or nil
  local owed = helm.error / patience_of(helm)
  local allowed = helm.seconds < OPENING and math.max(ONE_PEAK + helm.lowest, 0) or ONE_PEAK
  local beyond = owed - math.max(-ONE_REST, math.min(owed, allowed))
  local gap = offset - (GENTLE * owed + FIRM * beyond) / 1000
  -- Enemies take time to tell, so more are not sent while their number is already growing.
  local may_rise = helm.seconds > WARY and helm.excess < 0
    and helm.crowd < GROWING * helm.usual_crowd + SPARE
  if gap * helm.lately > 0 or gap > 0 and not may_rise then return 0 end
  return gap / EASING
end

return steering
