-- Swift's conformance driver. The manual's conformance.md has the protocol.
local swift = require("../swift/spelling")

local function name(fn)
  return fn.name
end

return {
  interface = 1,
  features = "all",
  name = name,
  signature = name,
  generate = function()
    local functions = concat(api.operators, api.runtime)
    for _, namespace in ipairs(api.namespaces) do
      functions = concat(functions, namespace.functions)
    end
    functions = filter(functions, function(fn) return fn.visibility ~= "internal" end)
    copy("runtime", "")
    emit("Adapters.swift", render("Adapters.swift", { swift = swift, functions = functions }))
  end,
}
