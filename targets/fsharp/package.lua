-- The project's own files, and the hand-written runtime.
local publishing = require("../common/publishing")

local SUMMARY = "Tensors, autograd and every operator of libtorch, for F#."

-- MSBuild's own escapes cover XML's special characters too.
local function property(text)
  return (text:gsub("[%%$@;'\"?*<>&]", function(character)
    return ("%%%02X"):format(character:byte())
  end))
end

-- `sources` lists the files to compile, in order and without their suffix.
local function generate(sources)
  copy("runtime", "", function(path, text)
    return path, (text:gsub("%f[%w]Atenbind%f[%W]", settings.namespace))
  end)
  emit(".gitignore", "bin/\nobj/\n")
  emit(settings.package .. ".fsproj", render("project.fsproj", {
    sources = sources, publishing = publishing, property = property, summary = SUMMARY,
  }))
  publishing.emit_documents(settings.package, SUMMARY, { version = publishing.version() })
end

return {
  settings = {
    namespace = { default = "Atenbind", pattern = "^%u[%w.]*%w$" },
    package = { default = "Atenbind", pattern = "^%a[%w.]*%w$" },
  },
  wheel = publishing.wheel,
  generate = generate,
}
