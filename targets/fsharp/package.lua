-- The project's own files, and the hand-written runtime.

-- `sources` lists the files to compile, in order and without their suffix.
local function generate(sources)
  copy("runtime", "", function(path, text)
    return path, (text:gsub("%f[%w]Atenbind%f[%W]", settings.namespace))
  end)
  emit("Generated/Shim.fs", render("Shim.fs", { fs = require("spelling") }))
  emit(".gitignore", "bin/\nobj/\n")
  emit(settings.package .. ".fsproj", render("project.fsproj", { sources = sources }))
end

return {
  settings = {
    namespace = { default = "Atenbind", pattern = "^%u[%w.]*%w$" },
    package = { default = "Atenbind", pattern = "^%a[%w.]*%w$" },
  },
  generate = generate,
}
