-- A town square. Nobody here is hostile: the director's job is to keep it from being dull.

director.level { file = "level.txt" }

director.tempo { { "day", duration = math.huge } }
director.area { min = 6, radius = 40, sight = 14 }

for _, kind in ipairs { "citizen", "busker", "heckler" } do
  director.kind(kind, { hostile = false })
end
director.kind("officer", { hostile = false, limit = 1 })

director.items("citizen")
