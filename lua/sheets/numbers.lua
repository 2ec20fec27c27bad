-- Numbers as spreadsheets write them, in any locale.

local numbers = {}

local SPACERS = { "\u{A0}", "\u{202F}", "\u{2009}", "\u{2019}", "'" }

---The text with a plain minus, and a plain space for any other mark between thousands.
---@param text string
---@return string
local function plain(text)
  if not text:find("['\128-\255]") then return text end
  for _, spacer in ipairs(SPACERS) do text = text:gsub(spacer, " ") end
  return (text:gsub("\u{2212}", "-"))
end

---"1,234" and "1.234" are each a fraction in some places and over a thousand in others.
---@param text string
---@return string? mark
local function doubtful_mark(text)
  return text:match("^[-+]?[1-9]%d?%d?([.,])%d%d%d$")
end

---The decimal mark that a text proves its sheet to use; or "?" for a comma that is in doubt.
---@param text string
---@return string?
function numbers.evidence(text)
  if doubtful_mark(text) == "," then return "?" end
  local mark = text:match("([.,])%d+[%% ]*$")
  local is_repeated = mark and select(2, text:gsub("%" .. mark, "")) > 1
  return not is_repeated and not doubtful_mark(text) and mark or nil
end

---@param whole string
---@return string? digits Nil unless any marks in it stand between thousands.
local function ungrouped(whole)
  local first, mark, rest = whole:match("^([1-9]%d?%d?)([., ])(.*)$")
  if not first then return whole:match("^%d*$") end
  return (mark .. rest):gsub("[" .. mark .. "]%d%d%d", "") == "" and whole:gsub("%D", "") or nil
end

---@param text string
---@param decimal? string The sheet's decimal mark, if that is known.
---@return number? number
---@return string? fault What is wrong, when there is more to say than that it is no number.
function numbers.read(text, decimal)
  if text:find("^%d+$") then return tonumber(text) end
  text = plain(text)
  local mark = doubtful_mark(text)
  if mark and not decimal then
    return nil, ('"%s" could be a fraction or thousands; write %s0 or %s'):format(text, text,
      (text:gsub("[.,]", "")))
  end
  local sign, digits, exponent = text:match("^([-+]?)([%d., ]*%d[.,]?)(.*)$")
  if not sign or not (exponent == "" or exponent:find("^[eE][-+]?%d+$")) then return nil end
  local whole, last, fraction = digits:match("^(.*)([.,])(%d*)$")
  if not last or (mark and mark ~= decimal) or whole:find(last, 1, true) then
    whole, fraction = digits, nil
  end
  whole = ungrouped(whole)
  return whole and tonumber(sign .. whole .. (fraction and "." .. fraction or "") .. exponent)
end

return numbers
