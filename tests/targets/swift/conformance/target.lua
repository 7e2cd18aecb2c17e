-- Swift's conformance driver. The conformance kit's README has the protocol.
local swift = require("../swift/spelling")

local function name(fn)
  return fn.name
end

return {
  interface = 1,
  name = name,
  signature = name,
  generate = function()
    copy("runtime", "")
    emit("Adapters.swift", render("Adapters.swift", { swift = swift }))
  end,
}
