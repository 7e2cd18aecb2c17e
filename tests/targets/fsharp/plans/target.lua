-- F#'s driver for tests/plans.
local fs = require("../fsharp/names")

local function is_callback(parameter)
  return parameter.type.kind == "callback"
end

-- A callback that may be left out is no obstacle.
local function is_replayed(fn)
  return fn.visibility == "public" and #filter(filter(fn.required, is_callback), function(parameter)
    return not parameter.type.optional
  end) == 0
end

local function generate()
  local homes = { { name = "torch", module = "Functions", functions = filter(api.runtime, is_replayed) } }
  for _, namespace in ipairs(api.namespaces) do
    local module, functions = pascal(namespace.name) .. "Functions", filter(namespace.functions, is_replayed)
    homes[#homes + 1] = { name = namespace.name, module = module, functions = functions }
  end
  copy("runtime", "")
  emit("Adapters.fs", render("Adapters.fs", { fs = fs, homes = homes }))
end

return { interface = 1, features = "all", name = fs.name, signature = fs.name, generate = generate }
