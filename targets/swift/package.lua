-- The package's own files, and the hand-written runtime.

-- The module of the runtime's sources, which the settings may replace.
local MODULE = "Torch"

local function generate()
  local module = settings.module
  copy("runtime", "", function(path, text)
    return path:gsub("(/C?)" .. MODULE .. "/", "%1" .. module .. "/"), (text:gsub("C" .. MODULE, "C" .. module))
  end)
  emit("Package.swift", render("Package.swift"))
end

return {
  settings = { module = { default = MODULE, pattern = "^%u%w*$" } },
  generate = generate,
}
