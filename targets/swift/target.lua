-- A SwiftPM package: one module for all that is public, and one for the private operators. Each
-- namespace is an enum with no cases.
local swift = require("spelling")
local declarations = require("declarations")
local documentation = require("documentation")
local encoding = require("encoding")
local packaging = require("package")
local runtime = require("runtime")

local function source(name, variables)
  variables.swift, variables.declarations, variables.encoding = swift, declarations, encoding
  variables.documentation = documentation
  return render(name .. ".swift", variables)
end

local function claim_names(form)
  local owner = form.owner or "the module"
  if (runtime.members[owner] or {})[form.name] or form.receiver and runtime.members.Handle[form.name] then
    claim(owner, form.name, "the runtime")
    claim(owner, form.name, form.fn.name)
  end
  claim(owner, declarations.selector(form), form.fn.name)
end

local function claim_types()
  for name in pairs(runtime.types) do
    claim("the types", name, "the runtime")
  end
  -- A type with the module's name would hide it.
  claim("the types", settings.module, "the setting 'module'")
  for _, name in ipairs(concat(api.objects, { "Internal", "Private" })) do
    claim("the types", name, "the runtime")
  end
  for _, enum in ipairs(api.enums) do
    claim("the types", enum.name, "an enum")
  end
  for _, namespace in ipairs(api.namespaces) do
    claim("the types", swift.namespace(namespace.name), "the namespace " .. namespace.name)
  end
end

local function emit_functions(path, functions)
  local forms = {}
  for _, fn in ipairs(functions) do
    for _, form in ipairs(declarations.forms(fn)) do
      claim_names(form)
      forms[#forms + 1] = form
    end
  end
  emit(path, source("Functions", { owners = group(forms, function(form)
    return form.owner or ""
  end) }))
end

local function file_of(fn)
  local module = settings.module .. (fn.visibility == "private" and "Private" or "")
  local range = letter_range(fn, "a-b c d-f g-k l m n-q r s t-z")
  return "Sources/" .. module .. "/Operators" .. pascal(range) .. ".swift"
end

local function generate()
  local folder = "Sources/" .. settings.module
  claim_types()
  packaging.generate()
  emit_functions(folder .. "/Runtime.swift", api.runtime)
  for _, namespace in ipairs(api.namespaces) do
    emit_functions(folder .. "/" .. swift.namespace(namespace.name) .. ".swift", namespace.functions)
  end
  for _, file in ipairs(group(api.operators, file_of)) do
    emit_functions(file.key, file.items)
  end
  emit(folder .. "/Types.swift", source("Types", {}))
  emit(folder .. "/Notation.swift", source("Notation", { notation = require("../common/notation") }))
  emit(folder .. "/ValueCases.swift", source("ValueCases", { values = require("../common/values") }))
  emit(folder .. "/CallTypes.swift", source("CallTypes", {}))
  emit(folder .. "Private/Private.swift", source("Private", {}))
end

return {
  interface = 1,
  features = "all",
  settings = packaging.settings,
  name = function(fn)
    local form = swift.forms(fn)[fn.alias and 2 or 1]
    return (form.owner and fn.visibility ~= "internal" and form.owner .. "." or "") .. form.name
  end,
  signature = function(fn)
    return join(declarations.forms(fn), "\n", function(form)
      local text = declarations.signature(form)
      return form.owner and ("extension %s { %s }"):format(form.owner, text) or text
    end)
  end,
  usage = require("usage"),
  generate = generate,
}
