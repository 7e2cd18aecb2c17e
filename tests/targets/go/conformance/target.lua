-- Go's conformance driver. conformance/README.md has the protocol.
local go = require("../../../../targets/go/spelling")

return {
  interface = 1,
  name = go.name,
  signature = go.name,
  generate = function()
    copy("runtime", "")
    emit("adapters.go", render("adapters.go", { go = go }))
  end,
}
