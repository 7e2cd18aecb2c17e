-- Go's conformance driver. The conformance kit's README has the protocol.
local go = require("../go/spelling")

return {
  interface = 1,
  name = go.name,
  signature = go.name,
  generate = function()
    copy("runtime", "")
    emit("adapters.go", render("adapters.go", { go = go }))
  end,
}
