-- The module's own files, and the hand-written runtime.

-- The module and package of the runtime's sources, which the settings may replace.
local MODULE, PACKAGE = "atenbind/torch", "torch"

local function generate()
  copy("runtime", "", function(path, text)
    text = text:gsub('"' .. MODULE .. "/", '"' .. settings.module .. "/")
    return path, (text:gsub("([Pp]ackage )" .. PACKAGE .. "%f[%W]", "%1" .. settings.package))
  end)
  emit("go.mod", render("go.mod"))
  emit("internal/abi/version.go", render("version.go"))
end

return {
  settings = {
    module = { default = MODULE, pattern = "^%w[%w._~/-]*$" },
    package = { default = PACKAGE, pattern = "^%l[%l%d]*$" },
  },
  generate = generate,
}
