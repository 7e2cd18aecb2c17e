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
  local installer = #publishing.runtimes() > 0 and module:lower() .. "-install"
  local command = "swift run " .. module:lower() .. "-install"
  if project.portable then
    publishing.emit_loader("Sources/C" .. module, "include/atenbind/abi.h", command)
  end
  if installer then
    copy("installer", "Sources/" .. module .. "Install")
    emit("Sources/" .. module .. "Install/Release.swift", render("Release.swift", { installer = command }))
  end
  emit("Package.swift", render("Package.swift", { facts = publishing.facts(), installer = installer }))
  publishing.emit_documents({
    title = module, summary = "Tensors, autograd and every operator of libtorch, for Swift.",
    guides = { { "swift", "Swift", "the whole guide to this package" } }, installer = command, escape = escape,
  })
end

return {
  settings = { module = { default = MODULE, pattern = "^%u%w*$" } },
  generate = generate,
}
