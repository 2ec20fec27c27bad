-- A player's rating: running means of the scale that they played at and of the intensity that it
-- gave them. From those it estimates the scale that would give any other intensity. Scales are
-- logarithms here, so that halving and doubling are equal steps.

local profile = require "adaptive.profile"

local rating = {}

---@class adaptive.Rating
---@field log_scale number
---@field intensity number
---@field players number The size of the team.
---@field seconds number The weight of those means.

local FIRST_SECONDS, MOST_SECONDS = 60, 600
local SLOPE, LEAST_SLOPE, MOST_SLOPE = 0.5, 6, 15 -- points for each unit of log scale
local ONE_PEAK = 1800 -- points times seconds: a miss that one peak or rest could account for
local SURE = 3 -- how much more the rest of a miss counts
local PER_PLAYER = 0.5 -- a smaller team is taken to bear the square root of its share

---@param player director.Player
---@param remember boolean
---@return adaptive.Rating?
function rating.find(player, remember)
  local found, within = profile.get(player, remember, "rating"), profile.within
  local usable = found and within(found.log_scale, -5, 5) and within(found.intensity, -1e3, 1e3)
    and within(found.players, 1, 64) and within(found.seconds, 1, 1e9)
  return usable and found or nil
end

---A newcomer is taken to suit the game as it is, until they show otherwise.
---@param player director.Player
---@param remember boolean
---@param now {log_scale: number, intensity: number, players: integer}
---@return adaptive.Rating
function rating.begin(player, remember, now)
  return profile.set(player, remember, "rating", {
    log_scale = now.log_scale, intensity = now.intensity, players = now.players,
    seconds = FIRST_SECONDS,
  })
end

---The seconds of play that it rests on, up to its memory's length.
---@param known adaptive.Rating
---@return number
function rating.played(known) return known.seconds - FIRST_SECONDS end

---Adds one second of play.
---@param known adaptive.Rating
---@param log_scale number
---@param intensity number
---@param players integer
function rating.observe(known, log_scale, intensity, players)
  known.seconds = math.min(known.seconds + 1, MOST_SECONDS)
  known.log_scale = known.log_scale + (log_scale - known.log_scale) / known.seconds
  known.intensity = known.intensity + (intensity - known.intensity) / known.seconds
  known.players = known.players + (players - known.players) / known.seconds
end

---Revises the past, as if intensity had been higher by so many points for one second.
---@param known adaptive.Rating
---@param strain number
function rating.add_strain(known, strain)
  known.intensity = math.max(0, math.min(known.intensity + strain / known.seconds, 200))
end

---The log scale that they have played at, as it would be for a team of this size.
---@param known adaptive.Rating
---@param players integer
---@return number
function rating.accustomed(known, players)
  local fewer = players < known.players and math.log(players / known.players) or 0
  return known.log_scale + PER_PLAYER * fewer
end

---What to add to that for the wanted intensity.
---@param intensity number
---@param seconds number For which that has been the mean.
---@param wanted number
---@return number
function rating.correction(intensity, seconds, wanted)
  local slope = math.max(LEAST_SLOPE, math.min(SLOPE * wanted, MOST_SLOPE))
  local miss, chance = wanted - intensity, ONE_PEAK / seconds
  return (miss + SURE * (miss - math.max(-chance, math.min(miss, chance)))) / slope
end

return rating
