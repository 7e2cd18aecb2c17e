-- Haskell's conformance driver. The manual's conformance.md has the protocol.
local hs = require("../haskell/spelling")

return {
  interface = 1,
  features = "all",
  settings = { module = { default = "Torch", pattern = "^Torch$" } },
  name = hs.name,
  signature = hs.name,
  generate = function()
    local functions = concat(api.operators, api.runtime)
    for _, namespace in ipairs(api.namespaces) do
      functions = concat(functions, namespace.functions)
    end
    -- GHC's time grows faster than a module does.
    local parts = group(filter(functions, function(fn) return fn.visibility ~= "internal" end), function(fn)
      return "Adapters" .. pascal(letter_range(fn, "a-b c-e f g-l m-q r s t-z"))
    end)
    copy("runtime", "")
    emit("Instances.hs", render("Instances.hs", { hs = hs }))
    emit("Adapters.hs", render("Adapters.hs", { parts = parts }))
    for _, part in ipairs(parts) do
      emit(part.key .. ".hs", render("Part.hs", { hs = hs, part = part }))
    end
  end,
}
