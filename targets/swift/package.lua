-- The package's own files, and the hand-written runtime.
local publishing = require("../common/publishing")

-- The module of the runtime's sources, which the settings may replace.
local MODULE = "Torch"

local function escape(codepoint)
  return ("\\u{%X}"):format(codepoint)
end

local function generate()
  local module = settings.module
  copy("runtime", "", function(path, text)
    -- With the loader, the C module has a source of its own, and links no library.
    if project.portable and path:find("^Sources/C" .. MODULE .. "/") then
      path, text = path:gsub("/([^/]*)$", "/include/%1"), text:gsub(' *link "atenbind"\n', "")
    end
    text = text:gsub("%f[%w](C?)" .. MODULE .. "%f[%W]", "%1" .. module)
    return path:gsub("(/C?)" .. MODULE .. "/", "%1" .. module .. "/"), text
  end)
  if project.portable then
    publishing.emit_loader("Sources/C" .. module, "include/atenbind/abi.h")
  end
  emit("Package.swift", render("Package.swift", { facts = publishing.facts() }))
  publishing.emit_documents(module, "Tensors, autograd and every operator of libtorch, for Swift.", {
    version = publishing.version(),
    escape = escape,
  })
end

return {
  settings = { module = { default = MODULE, pattern = "^%u%w*$" } },
  generate = generate,
}
