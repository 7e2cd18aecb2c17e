-- The package's own files, and the hand-written runtime.

-- `generated` lists the generated modules that the package does not expose.
local function generate(generated)
  local root, hidden = settings.module, concat(generated)
  local folder = "src/" .. root:gsub("%.", "/")
  copy("runtime", folder, function(path, text)
    local name = path:sub(#folder + 2):match("^(Internal/.*)%.hs$")
    hidden[#hidden + 1] = name and root .. "." .. name:gsub("/", ".")
    return path, (text:gsub("%f[%w]Torch%f[%W]", root))
  end)
  emit(folder .. "/Internal/Release.hs", render("Release.hs", { hs = require("spelling") }))
  hidden[#hidden + 1] = root .. ".Internal.Release"
  table.sort(hidden)
  emit(settings.package .. ".cabal", render("package.cabal", { hidden = hidden }))
end

return {
  settings = {
    package = { default = "torch", pattern = "^%a[%w-]*$" },
    module = { default = "Torch", pattern = "^%u[%w.]*$" },
  },
  generate = generate,
}
