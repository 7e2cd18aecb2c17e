-- The C package: the shim in ../shim/, with its generated tables, and a typed function for each of the IR's.
local c = require("spelling")
local publishing = require("../common/publishing")

-- Operators are split by their first letter, so a new one disturbs only its own files. Their kernels
-- are one file, since each would pay for libtorch's headers and for the signatures that they share.
local PUBLIC_RANGES = "a-b c-e f-k l m-n o-r s t-z"
local PRIVATE_RANGES = "a-e f g-z"

local function part_of(fn)
  if fn.visibility == "private" then
    return "private_" .. letter_range(fn, PRIVATE_RANGES)
  end
  return "operators_" .. letter_range(fn, PUBLIC_RANGES)
end

local function claim_names(parts)
  for _, name in ipairs(require("runtime")) do
    claim("C", name, "the shim")
  end
  for _, type in ipairs(api.types) do
    claim("C", type.c_type, "the shim")
    claim("C", type.c_optional_type, "the shim")
  end
  for _, part in ipairs(parts) do
    for _, fn in ipairs(part.items) do
      claim("C", fn.symbol, fn.name)
      if #fn.defaulted > 0 then
        claim("C", fn.symbol .. "_options", fn.name)
      end
    end
  end
end

local function toml(text)
  return quote(text, function(codepoint, character)
    return character:find("^[#-[%]-~]") and character or ("\\U%08X"):format(codepoint)
  end)
end

-- For a conda recipe, in which braces after a dollar sign would be a template's, however YAML spells them.
local function jinja(text)
  return toml((text:gsub("{([{%%#])", "{ %1")))
end

local function emit_package()
  local name = project.wheel or "atenbind-shim"
  local summary = "The C shim through which atenbind's bindings reach libtorch."
  emit("pyproject.toml", render("pyproject.toml", {
    publishing = publishing, toml = toml, name = name, summary = summary,
  }))
  emit("conda/recipe.yaml", render("recipe.yaml", {
    publishing = publishing, text = jinja, name = name:lower(), summary = summary,
  }))
  emit("conda/variants.yaml", render("variants.yaml"))
  publishing.emit_documents({ title = name, summary = summary, guides = { { "c", "C", "the whole guide" } } })
end

-- The runtime's functions by the optional part that has them, those of none first.
local function by_shim_part(functions)
  return group(functions, function(fn)
    return fn.part or ""
  end)
end

local function generate()
  local spaces = map(api.namespaces, function(space)
    return { key = space.name, items = space.functions }
  end)
  local parts = concat({ { key = "runtime", items = api.runtime } }, spaces, group(api.operators, part_of))
  claim_names(parts)
  local runtime = concat(api.runtime, table.unpack(map(api.namespaces, function(space)
    return space.functions
  end)))
  local enums = concat(api.enums, table.unpack(map(api.namespaces, function(space)
    return space.enums
  end)))
  local kernels = filter(api.operators, function(fn)
    return fn.kernel
  end)
  local whole = {
    c = c, parts = parts, enums = enums, version = api.libtorch_version or "unknown",
    kernels = kernels, shim_parts = by_shim_part(runtime), licenses = publishing.license_files(),
    callbacks = filter(api.types, function(type)
      return type.callback and not type.optional
    end),
  }

  copy("../shim", "")
  emit_package()
  emit("include/atenbind.h", render("atenbind.h", whole))
  emit("include/atenbind/enums.h", render("enums.h", whole))
  emit("include/atenbind/types.h", render("types.h", whole))
  emit("generated/meson.build", render("meson.build", whole))
  emit("meson_options.txt", render("meson_options.txt", whole))
  emit("generated/adapters.h", render("adapters.h", whole))
  emit("generated/adapters.c", render("adapters.c", whole))
  emit("generated/runtime_kernels.cpp", render("runtime_kernels.cpp", whole))
  emit("generated/tables.c", render("tables.c", whole))
  emit("generated/operator_kernels.cpp", render("operator_kernels.cpp", whole))
  for _, part in ipairs(parts) do
    emit("include/atenbind/" .. part.key .. ".h", render("functions.h", { c = c, part = part }))
    emit("generated/" .. part.key .. ".c", render("functions.c", { c = c, part = part }))
  end
end

return {
  interface = 1,
  features = "all",
  usage = require("usage"),
  name = function(fn)
    return fn.symbol
  end,
  signature = c.prototype,
  generate = generate,
}
