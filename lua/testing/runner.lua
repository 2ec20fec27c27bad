-- Collects the describe and it blocks of a test file, and runs one test at a time.

local runner = {}

---@class testing.Block
---@field name string
---@field parent? testing.Block
---@field hooks table<string, function[]>
---@field begun? boolean Its setup has run.
---@field left integer Its tests that have yet to end.

---@class testing.Case
---@field name string
---@field block testing.Block
---@field body? function Absent from a pending test.

---@param name string
---@param parent? testing.Block
---@return testing.Block
local function new_block(name, parent)
  local hooks = { setup = {}, teardown = {}, before_each = {}, after_each = {} }
  return { name = name, parent = parent, hooks = hooks, left = 0 }
end

local current = new_block("")
---@type testing.Case[]
local cases = {}
local collecting = true

---@param what string
---@param name any
local function check_declaration(what, name)
  if not collecting then error(what .. " cannot be used inside a test", 0) end
  if type(name) ~= "string" then error(what .. " needs a name first", 0) end
end

---The block and those around it, outermost first.
---@param block? testing.Block
---@return testing.Block[]
local function chain_of(block)
  local chain = {}
  while block do
    table.insert(chain, 1, block)
    block = block.parent
  end
  return chain
end

---@param prefix string
---@param name string
---@return string
local function joined(prefix, name)
  return prefix == "" and name or prefix .. " " .. name
end

---@param name string
---@param body function
local function describe(name, body)
  check_declaration("describe", name)
  if type(body) ~= "function" then error("describe needs a function after its name", 0) end
  local outer = current
  current = new_block(joined(outer.name, name), outer)
  body()
  current = outer
end

---@param name string
---@param body? function
local function it(name, body)
  check_declaration("it", name)
  if body ~= nil and type(body) ~= "function" then
    error("it needs a function after its name", 0)
  end
  cases[#cases + 1] = { name = joined(current.name, name), block = current, body = body }
  for _, block in ipairs(chain_of(body and current)) do
    block.left = block.left + 1
  end
end

---The globals of a test file.
---@type table<string, any>
runner.globals = {
  describe = describe,
  context = describe,
  it = it,
  test = it,
  pending = function(name) it(name) end,
}

for hook in pairs(current.hooks) do
  runner.globals[hook] = function(body)
    check_declaration(hook, "")
    if type(body) ~= "function" then error(hook .. " needs a function", 0) end
    table.insert(current.hooks[hook], body)
  end
end

---@param block testing.Block
---@param hook string
local function run_hooks(block, hook)
  for _, body in ipairs(block.hooks[hook]) do
    body()
  end
end

---Ends the collecting, and lists the tests.
---@return {name: string, pending: boolean}[]
function runner.list()
  collecting = false
  local list = {}
  for index, case in ipairs(cases) do
    list[index] = { name = case.name, pending = case.body == nil }
  end
  return list
end

---@param index integer
function runner.run(index)
  local chain = chain_of(cases[index].block)
  for _, block in ipairs(chain) do
    if not block.begun then run_hooks(block, "setup") end
    block.begun = true
  end
  for _, block in ipairs(chain) do
    run_hooks(block, "before_each")
  end
  cases[index].body()
end

---Runs after a test, whether or not it passed.
---@param index integer
function runner.finish(index)
  local chain = chain_of(cases[index].block)
  for depth = #chain, 1, -1 do
    run_hooks(chain[depth], "after_each")
  end
  for depth = #chain, 1, -1 do
    chain[depth].left = chain[depth].left - 1
    if chain[depth].left == 0 then run_hooks(chain[depth], "teardown") end
  end
end

return runner
