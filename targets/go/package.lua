-- The module's own files, and the hand-written runtime.
local publishing = require("../common/publishing")

-- The module and package of the runtime's sources, which the settings may replace.
local MODULE, PACKAGE = "atenbind/torch", "torch"

-- The tag to publish under. From version 2 on, Go wants the major number in the module's path.
local function tag()
  local major = tonumber(publishing.version():match("^%d+"))
  if major < 2 or settings.module:find("[/.]v" .. major .. "$") then
    return "v" .. publishing.version()
  elseif project.version and settings.module:find("^[^/]*%.") then
    print(("warning: Go serves version %s only from the module %s/v%d; change the setting 'module'")
      :format(project.version, settings.module, major))
  end
  return false
end

local function generate()
  copy("runtime", "", function(path, text)
    if project.portable then
      -- `go mod vendor` keeps a header only if it lies beside the Go files.
      text = path == "internal/abi/link.go" and render("link.go") or text:gsub("<atenbind/abi%.h>", '"abi.h"')
    end
    -- A program may link two of these modules, and C has one namespace.
    text = text:gsub("_atenbind_torch", "_" .. settings.module:gsub("%W", "_"))
    text = text:gsub('"' .. MODULE .. "/", '"' .. settings.module .. "/")
    if settings.module ~= MODULE or settings.package ~= PACKAGE then
      text = text:gsub('\t"' .. MODULE .. '"', "\t" .. PACKAGE .. ' "' .. settings.module .. '"')
    end
    return path, (text:gsub("([Pp]ackage )" .. PACKAGE .. "%f[%W]", "%1" .. settings.package))
  end)
  local installer = "go run " .. settings.module .. "/cmd/install"
  if project.portable then
    publishing.emit_loader("internal/abi", "abi.h", installer)
  end
  if #publishing.runtimes() > 0 then
    copy("installer", "cmd/install")
    emit("cmd/install/release.go", render("release.go"))
  end
  emit("go.mod", render("go.mod", { facts = publishing.facts() }))
  emit("internal/abi/version.go", render("version.go"))
  publishing.emit_documents({
    title = settings.module, summary = "Tensors, autograd and every operator of libtorch, for Go.",
    guides = { { "go", "Go", "the whole guide to this package" } }, installer = installer, tag = tag(),
  })
end

return {
  settings = {
    module = { default = MODULE, pattern = "^%w[%w._~/-]*$" },
    package = { default = PACKAGE, pattern = "^%l[%l%d]*$" },
  },
  generate = generate,
}
