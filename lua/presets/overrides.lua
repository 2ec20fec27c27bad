-- Lays a designer's overrides over a preset. A section's keys are the director's own, so it is the
-- director that checks them, when the preset declares the section.

local overrides = {}

---A table of keys to replace, in which `false` removes a key; or `false`, to leave the part out.
---@alias presets.Section table|false

---A kind, a list of kinds, or weights by kind.
---@alias presets.Kinds string|string[]|table<string, number|fun(ctx: director.Context): number>

---@param preset string
---@param message string
function overrides.refuse(preset, message)
  director.fail(("presets.%s: %s"):format(preset, message), director.where())
end

---Checks the keys at the top. Numbers are plain figures; anything else defaults to `false`.
---@param preset string
---@param given? table
---@param figures table<string, number>
---@param others string[]
---@return table<string, any>
function overrides.read(preset, given, figures, others)
  local defaults = {}
  for key, value in pairs(figures) do defaults[key] = value end
  for _, key in ipairs(others) do defaults[key] = false end
  local settings = director.options("presets." .. preset, given, defaults)
  for key in pairs(figures) do
    if type(settings[key]) ~= "number" or settings[key] < 0 then
      overrides.refuse(preset, key .. " must be a number from 0 up")
    end
  end
  -- A section that is not mentioned stays, and one that is `false` goes.
  for _, key in ipairs(others) do settings[key] = given and given[key] end
  settings.preset = preset
  return settings
end

---The section with its overrides, or nil if it is left out.
---@param settings table<string, any>
---@param name string
---@param section table
---@return table?
function overrides.section(settings, name, section)
  local given = settings[name]
  if given == false then return nil end
  if given ~= nil and (type(given) ~= "table" or given[1] ~= nil) then
    overrides.refuse(settings.preset, name .. " must be a table of keys and values")
  end
  for key, value in pairs(given or {}) do
    if value == false and key ~= "enabled" then value = nil end
    section[key] = value
  end
  return section
end

---Declares the phases, each of which is a section.
---@param settings table<string, any>
---@param phases director.Phase[]
function overrides.tempo(settings, phases)
  for _, phase in ipairs(phases) do
    if not overrides.section(settings, phase[1], phase) then
      overrides.refuse(settings.preset, ('the phase "%s" cannot be left out'):format(phase[1]))
    end
  end
  director.tempo(phases)
end

---Declares a queue, unless it is left out.
---@param settings table<string, any>
---@param name string
---@param queue director.QueueOptions
function overrides.queue(settings, name, queue)
  if overrides.section(settings, name, queue) then director.queue(name, queue) end
end

return overrides
