-- F#'s conformance driver. conformance/README.md has the protocol.
local fs = require("../../../../targets/fsharp/names")

return {
  interface = 1,
  name = fs.name,
  signature = fs.name,
  generate = function()
    copy("runtime", "")
    emit("Adapters.fs", render("Adapters.fs", { fs = fs }))
  end,
}
