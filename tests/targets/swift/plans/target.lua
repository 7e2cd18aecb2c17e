-- Swift's driver for the plans of tests/plans, which it replays through the public, typed functions.
local swift = require("../swift/spelling")

local function name(fn)
  return fn.name
end

local function is_replayed(fn)
  return fn.visibility == "public" and #filter(fn.required, function(parameter)
    return swift.is_callback(parameter.type)
  end) == 0
end

return {
  interface = 1,
  features = "all",
  name = name,
  signature = name,
  generate = function()
    local functions = api.runtime
    for _, namespace in ipairs(api.namespaces) do
      functions = concat(functions, namespace.functions)
    end
    copy("runtime", "")
    emit("Adapters.swift", render("Adapters.swift", { swift = swift, functions = filter(functions, is_replayed) }))
  end,
}
