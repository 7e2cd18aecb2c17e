-- Fails unless targets/swift/runtime.lua lists exactly what the runtime's sources declare.
local TARGET = "../swift/"
local runtime = require(TARGET .. "runtime")

local function declared()
  local types, members = { Value = true }, {} -- which is a template's
  for _, path in ipairs(files(TARGET .. "runtime")) do
    local owner
    for line in (path:find("%.swift$") and read(path) or ""):gmatch("[^\n]+") do
      local type = line:match("^[%l ]*class (%w+)") or line:match("^[%l ]*struct (%w+)")
        or line:match("^[%l ]*enum (%w+)") or line:match("^[%l ]*protocol (%w+)")
      type = line:find("^%l") and type
      if type then
        types[type] = true
      end
      owner = type or line:match("^extension (%w+)") or line:find("^%l") and "the module" or owner
      local words = line:match(owner == "the module" and "^%S.*" or "^  [%l@].*") or ""
      local member = words:match("%f[%w]func (%w+)") or words:match("%f[%w]var (%w+)") or words:match("%f[%w]let (%w+)")
      if member then
        members[owner] = members[owner] or {}
        members[owner][member] = true
      end
    end
  end
  return types, members
end

local function compare(what, listed, found)
  for name in pairs(found) do
    assert(listed[name], ("runtime.lua lacks '%s' in %s"):format(name, what))
  end
  for name in pairs(listed) do
    assert(found[name], ("the runtime does not declare '%s' in %s"):format(name, what))
  end
end

local function name(fn)
  return fn.name
end

return {
  interface = 1,
  features = "all",
  name = name,
  signature = name,
  generate = function()
    local types, members = declared()
    compare("the types", runtime.types, types)
    for _, owner in ipairs(concat({ "the module", "Handle" }, api.objects)) do
      compare(owner, runtime.members[owner] or {}, members[owner] or {})
    end
  end,
}
