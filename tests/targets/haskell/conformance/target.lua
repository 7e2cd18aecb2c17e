-- Haskell's conformance driver. The conformance kit's README has the protocol.
local hs = require("../haskell/spelling")

return {
  interface = 1,
  name = hs.name,
  signature = hs.name,
  generate = function()
    -- GHC's time grows faster than a module does.
    local parts = group(api.operators, function(fn)
      return "Adapters" .. pascal(letter_range(fn, "a-b c-e f g-l m-q r s t-z"))
    end)
    copy("runtime", "")
    emit("Adapters.hs", render("Adapters.hs", { parts = parts }))
    for _, part in ipairs(parts) do
      emit(part.key .. ".hs", render("Part.hs", { hs = hs, part = part }))
    end
  end,
}
