-- C's conformance driver. conformance/README.md has the protocol.
local c = require("../../../../targets/c/spelling")

return {
  interface = 1,
  name = c.prototype,
  signature = c.prototype,
  generate = function()
    copy("runtime", "")
    emit("adapters.c", render("adapters.c", { c = c }))
  end,
}
