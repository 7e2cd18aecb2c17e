-- Fails unless targets/fsharp/runtime.lua declares exactly the names that the runtime's source defines.
local HOME = "../fsharp/"
local runtime = require(HOME .. "runtime")

-- Only these templates spell out names of their own.
local function source_of(file)
  if set("Arguments.fs Indexing.fs Tensor.fs Value.fs")[file.template or ""] then
    return read(HOME .. "../../templates/fsharp/" .. file.template .. ".tmpl")
  end
  return file.template and "" or read(HOME .. "runtime/" .. file.path .. ".fs")
end

local function defined_names()
  local found = { ["the F# namespace"] = {}, torch = {}, Tensor = {} }
  for _, file in ipairs(runtime.files) do
    local owner = false
    for line in source_of(file):gmatch("[^\n]+") do
      local declared = line:match("^type internal (%w+)") or line:match("^type (%w+)")
        or line:match("^and .*internal (%w+)")
      owner = line:match("^ *type (%w+) with") or declared or owner
      if declared then
        found["the F# namespace"][declared] = true
      end
      -- No operator's name starts with a capital, or with op_.
      local member = line:match("static member (%l[%w_]*)") or line:match(" member [%w_]+%.(%l[%w_]*)")
      if member and found[owner] and not member:find("^op_") and member ~= "private" and member ~= "internal" then
        found[owner][member] = true
      end
    end
  end
  return found
end

local function lacking(names, others, problem)
  for name in pairs(names) do
    assert(others[name], problem:format(name))
  end
end

local function generate()
  for owner, names in pairs(defined_names()) do
    lacking(names, runtime.names[owner], "runtime.lua lacks %s in " .. owner)
    lacking(runtime.names[owner], names, "the runtime does not define %s in " .. owner)
  end
end

local function name(fn)
  return fn.name
end

return { interface = 1, name = name, signature = name, generate = generate }
