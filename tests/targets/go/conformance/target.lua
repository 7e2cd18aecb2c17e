-- Go's conformance driver. The manual's conformance.md has the protocol.
local go = require("../go/spelling")

return {
  interface = 1,
  features = "all",
  settings = { module = { default = "atenbind/torch" }, package = { default = "torch" } },
  name = go.name,
  signature = go.name,
  generate = function()
    copy("runtime", "")
    emit("adapters.go", render("adapters.go", { go = go, types = require("types") }))
  end,
}
