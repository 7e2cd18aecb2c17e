-- F#'s conformance driver. The conformance kit's README has the protocol.
local fs = require("../fsharp/names")

return {
  interface = 1,
  name = fs.name,
  signature = fs.name,
  generate = function()
    copy("runtime", "")
    emit("Adapters.fs", render("Adapters.fs", { fs = fs }))
  end,
}
