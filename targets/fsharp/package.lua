-- The project's own files, and the hand-written runtime.
local publishing = require("../common/publishing")

local SUMMARY = "Tensors, autograd and every operator of libtorch, for F# and C#."

-- MSBuild's own escapes cover XML's special characters too.
local function property(text)
  return (text:gsub("[%%$@;'\"?*<>&]", function(character)
    return ("%%%02X"):format(character:byte())
  end))
end

-- For a nuspec, in which text between dollar signs would be a property.
local function nuspec_text(text)
  return (text:gsub("[$<>&]", function(character)
    return ("&#%d;"):format(character:byte())
  end))
end

local function emit_runtime_package()
  emit("RuntimePackage/RuntimePackage.csproj", render("RuntimePackage.csproj", { publishing = publishing }))
  emit("RuntimePackage/Package.nuspec", render("RuntimePackage.nuspec", { text = nuspec_text }))
  emit("RuntimePackage/LICENSE.txt", "Each library in this package is under its own licence, in the folder licenses.\n")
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
  emit("Consumer.props", render("Consumer.props", { csharp = require("csharp/members") }))
  emit("CSharp/" .. settings.package .. ".CSharp.csproj", render("CSharp.csproj", { publishing = publishing }))
  emit("CSharp/Generated/Comparisons.cs", render("Comparisons.cs", { notation = require("../common/notation") }))
  if project.portable then
    emit_runtime_package()
  end
  publishing.emit_documents({
    title = settings.package, summary = SUMMARY, installer = true, has_runtime_packages = true,
    guides = { { "fsharp", "F#", "the whole guide to this package" }, { "csharp", "C#", "what differs from F#" } },
  })
end

return {
  settings = {
    namespace = { default = "Atenbind", pattern = "^%u[%w.]*%w$" },
    package = { default = "Atenbind", pattern = "^%a[%w.]*%w$" },
  },
  generate = generate,
}
