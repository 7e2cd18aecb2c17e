-- C's conformance driver. The manual's conformance.md has the protocol.
local c = require("../c/spelling")

return {
  interface = 1,
  features = "all",
  name = c.prototype,
  signature = c.prototype,
  generate = function()
    local functions = concat(api.operators, api.runtime)
    for _, namespace in ipairs(api.namespaces) do
      functions = concat(functions, namespace.functions)
    end
    functions = filter(functions, function(fn) return fn.visibility ~= "internal" end)
    copy("runtime", "")
    emit("adapters.c", render("adapters.c", { c = c, functions = functions }))
  end,
}
