-- Swift's conformance driver. conformance/README.md has the protocol.
local swift = require("../../../../targets/swift/spelling")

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
