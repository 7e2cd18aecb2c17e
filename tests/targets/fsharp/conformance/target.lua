-- F#'s conformance driver. The manual's conformance.md has the protocol.
local fs = require("../fsharp/names")

return {
  interface = 1,
  features = "all",
  name = fs.name,
  signature = fs.name,
  generate = function()
    local functions = concat(api.operators, api.runtime)
    for _, namespace in ipairs(api.namespaces) do
      functions = concat(functions, namespace.functions)
    end
    functions = filter(functions, function(fn) return fn.visibility ~= "internal" end)
    copy("runtime", "")
    emit("Adapters.fs", render("Adapters.fs", { fs = fs, functions = functions }))
  end,
}
