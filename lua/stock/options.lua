-- Checks a stock rule's options as it is declared, so that a mistake is blamed on the line that
-- made it and not on the library, minutes into a match.

local options = {}

---@class stock.Options
---@field name? string The rule's name. Default: the function's.
---@field phases? string|string[] Default all.
---@field priority? number Default 0.
---@field enabled? boolean Default true.

---@class stock.Band
---@field limit number
---@field points number

local WINDOW = 600 -- the seconds for which events are remembered
local TAKES_A_RANGE = { cooldown = true, count = true }
local MAY_BE_NEGATIVE = { priority = true }

---@param rule string
---@param message string
function options.refuse(rule, message)
  director.fail(("stock.%s: %s"):format(rule, message), director.where())
end

---@param rule string
---@param what string
---@param value any
function options.check_number(rule, what, value)
  if type(value) ~= "number" or value ~= value or (value < 0 and not MAY_BE_NEGATIVE[what]) then
    local got = type(value) == "number" and tostring(value) or "a " .. type(value)
    options.refuse(rule, ("%s must be a number from 0 up, not %s"):format(what, got))
  end
end

---@param rule string
---@param seconds number
function options.check_window(rule, seconds)
  if seconds <= 0 or seconds > WINDOW then
    options.refuse(rule, ("seconds must be above 0 and at most %d, not %s"):format(WINDOW, seconds))
  end
end

---@param rule string
---@param key string
---@param value any
local function check_option(rule, key, value)
  if TAKES_A_RANGE[key] and type(value) == "table" and #value == 2 then
    options.check_number(rule, key, value[1])
    options.check_number(rule, key, value[2])
  else
    options.check_number(rule, key, value)
  end
end

---Merges what was given over the defaults, which gain the options that every rule has.
---@param rule string
---@param given? table
---@param defaults table
---@return table<string, any>
function options.read(rule, given, defaults)
  defaults.name, defaults.phases, defaults.priority, defaults.enabled = rule, false, 0, true
  local merged = director.options("stock." .. rule, given, defaults)
  for key, default in pairs(defaults) do
    if type(default) == "number" then check_option(rule, key, merged[key]) end
  end
  return merged
end

---Adds the options that every rule has to a rule's definition.
---@param settings table<string, any>
---@param definition table
---@return table
function options.common(settings, definition)
  definition.phases = settings.phases or nil
  definition.priority = settings.priority
  definition.enabled = settings.enabled
  return definition
end

---Turns `{ [limit] = points }` into a list with the lowest limit first.
---@param rule string
---@param key string
---@param points any
---@return stock.Band[]
function options.bands(rule, key, points)
  if type(points) ~= "table" or next(points) == nil or type(points[1]) == "table" then
    options.refuse(rule, key .. " must pair limits with points, such as { [3] = 6, [6] = 2 }")
  end
  local bands = {}
  for limit, worth in pairs(points) do
    options.check_number(rule, "a limit in " .. key, limit)
    options.check_number(rule, ("%s[%s]"):format(key, limit), worth)
    bands[#bands + 1] = { limit = limit, points = worth }
  end
  if points[1] and #points == #bands then
    local message = "stock.%s: %s reads as { [1] = %s, ... }: write each as [limit] = points"
    director.warn(message:format(rule, key, points[1]), director.where())
  end
  table.sort(bands, function(a, b) return a.limit < b.limit end)
  return bands
end

---Fails the load unless the option, if it is set, names something that the rules declare.
---@param rule string
---@param category director.Category
---@param name any
function options.expect(rule, category, name)
  if not name then return end
  if type(name) ~= "string" then
    options.refuse(rule, ("%s must be a name, not a %s"):format(category, type(name)))
  end
  director.expect(category, name, "stock." .. rule)
end

---The fact that a rule reads. Its usual fact needs no declaration; any other must have one, or
---come from the game, so that a misspelt one is still an error.
---@param owner "player"|"world"
---@param fact string
---@param usual string
---@param initial boolean|number
---@return string
function options.fact(owner, fact, usual, initial)
  if fact == usual then director.facts { [owner] = { [fact] = initial }, fallback = true } end
  return fact
end

return options
