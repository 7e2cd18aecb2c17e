-- C's conformance driver. The conformance kit's README has the protocol.
local c = require("../c/spelling")

return {
  interface = 1,
  name = c.prototype,
  signature = c.prototype,
  generate = function()
    copy("runtime", "")
    emit("adapters.c", render("adapters.c", { c = c }))
  end,
}
