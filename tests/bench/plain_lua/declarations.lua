-- Reads a rule file that uses the part of Director's API that the reference match needs.
return function(path, actions)
  local rules = { kinds = {}, queues = {}, rates = {}, listeners = {}, behaviours = {} }
  local api = setmetatable({}, { __index = actions })

  function api.params(params) return params end
  function api.facts() end
  function api.limits(options) rules.limits = options end
  function api.intensity(options) rules.intensity = options end
  function api.area(options) rules.area = options end
  function api.tempo(phases) rules.phases = phases end

  function api.kind(name, options)
    options = options or {}
    rules.kinds[name] = {
      name = name, size = options.size or 1, limit = options.limit or math.huge, alive = 0,
    }
  end

  function api.queue(name, queue)
    queue.alive, queue.due, queue.boost, queue.boost_ends, queue.lots = 0, 0, 0, 0, {}
    for kind, weight in pairs(queue.kinds) do
      for _ = 1, weight do table.insert(queue.lots, kind) end
    end
    table.sort(queue.lots)
    table.insert(rules.queues, queue)
    rules.queues[name] = queue
  end

  function api.intensity_rule(_, rule)
    if type(rule) == "function" then
      table.insert(rules.rates, rule)
    else
      rules.listeners[rule.on] = rules.listeners[rule.on] or {}
      table.insert(rules.listeners[rule.on], rule)
    end
  end

  function api.behaviour_rule(_, rule)
    local trigger = rule.on or "step"
    rule.state, rule.ready, rule.due = {}, 0, rule.every or 0
    rules.behaviours[trigger] = rules.behaviours[trigger] or {}
    table.insert(rules.behaviours[trigger], rule)
  end

  assert(loadfile(path, "t", setmetatable({ director = api }, { __index = _G })))()
  return rules
end
