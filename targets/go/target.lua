-- A Go module: one package for the public operators, one for the private ones, and one for each namespace.
local go = require("spelling")
local packaging = require("package")
local short_forms = require("short_forms")
local types = require("types")

-- The scope, for `claim`, of a package's names or of the methods of one of its types.
local function scope(home, object_name)
  return object_name and (home and home .. "." or "") .. object_name or "package" .. (home and " " .. home or "")
end

local function claim_names(fn)
  local home = go.home(fn)
  if go.has_function(fn) then
    claim(scope(home), go.name(fn), fn.name)
  end
  if #fn.defaulted > 0 then
    claim(scope(home), go.name(fn) .. "Options", fn.name)
  end
  if fn.has_method then
    claim(scope(home, go.owner(fn)), pascal(fn.method_name), fn.name)
  end
  local short = short_forms.of(fn)
  if short then
    claim(scope(home, short.is_method and "Tensor"), short.name, fn.name)
  end
  if go.prints(fn) then
    claim(scope(home, fn.receiver.type.name), "String", fn.name)
  end
end

-- `write(place)` returns the declarations, and `internal` lists the runtime's packages that they use.
local function emit_file(home, name, internal, write, doc)
  local place = types.place(home)
  local body = write(place)
  for _, package in ipairs(internal) do
    place.imports[settings.module .. "/internal/" .. package] = package
  end
  local header = render("functions.go", {
    go = go, package = types.package(home), imports = place.imports, doc = doc or false,
  })
  emit((home and types.package(home) .. "/" or "") .. name, header .. body)
end

local function emit_functions(name, functions)
  if #functions > 0 then
    emit_file(go.home(functions[1]), name, { "call" }, function(place)
      return join(functions, "", function(fn)
        claim_names(fn)
        return render("function.go", { go = go, short_forms = short_forms, fn = fn, place = place })
      end)
    end)
  end
end

local function emit_types(home, enums, doc)
  local objects = filter(api.object_types, function(object) return object.namespace == home end)
  for _, object in ipairs(objects) do
    claim(scope(home), object.name, "an object type")
    claim(scope(home, object.name), "Free", "the runtime")
    claim(scope(home, object.name), "Unscope", "the runtime")
    for _, subtype in ipairs(object.subtypes) do
      claim(scope(home), subtype.name, "a subtype")
    end
    if object.iteration then
      claim(scope(home, object.name), "All", "the loop over it")
    end
  end
  for _, enum in ipairs(enums) do
    claim(scope(home), enum.name, "an enum")
    for _, member in ipairs(enum.members) do
      claim(scope(home), pascal(member.qualified_name), "a member of " .. enum.name)
    end
  end
  emit_file(home, "types.go", concat({ objects[1] and "abi" }, { enums[1] and "call" }), function(place)
    return render("types.go", { go = go, types = types, place = place, objects = objects, enums = enums })
  end, doc)
end

-- The types that signatures call for. The tuples are all in the main package.
local function emit_structural_types(home)
  local sizes, callbacks, has_callbacks = {}, {}, false
  for _, type in ipairs(api.types) do
    if types.is_struct(type) and not home then
      sizes[#type.items] = claim(scope(false), "Tuple" .. #type.items, "the tuples")
    elseif type.kind == "callback" and not type.optional and type.namespace == home then
      callbacks[claim(scope(home), type.callback.name, "a callback")] = type.callback
      has_callbacks = true
    end
  end
  if not home or has_callbacks then
    emit_file(home, "signatures.go", {}, function(place)
      return render("signatures.go", { go = go, sizes = sizes, callbacks = callbacks, place = place })
    end)
  end
end

local function generate()
  for owner, names in pairs(require("runtime")) do
    for name in pairs(set(names)) do
      claim(owner, name, "the runtime")
    end
  end
  packaging.generate()
  emit_types(false, api.enums)
  emit_structural_types(false)
  emit_file(false, "notation.go", {}, function(place)
    place.imports.cmp = "cmp"
    return render("notation.go", { notation = require("../common/notation") })
  end)
  emit_functions("runtime.go", api.runtime)
  for _, namespace in ipairs(api.namespaces) do
    emit_types(namespace.name, namespace.enums, namespace.doc or "is a namespace of libtorch's bindings.")
    emit_structural_types(namespace.name)
    emit_functions("classes.go", filter(namespace.functions, function(fn) return fn.class_name end))
    emit_functions("functions.go", filter(namespace.functions, function(fn) return not fn.class_name end))
  end
  emit_file("private", "doc.go", {}, function() return "" end,
    "has the operators whose names start with an underscore. PyTorch changes and removes these without notice.")
  for _, package in ipairs(group(api.operators, function(fn) return go.home(fn) or "" end)) do
    for _, file in ipairs(group(package.items, function(fn) return fn.short_name:sub(1, 1) end)) do
      emit_functions("operators_" .. file.key .. ".go", file.items)
    end
  end
end

return {
  interface = 1,
  features = "all",
  settings = packaging.settings,
  name = function(fn)
    local name = go.has_function(fn) and go.name(fn) or go.owner(fn) .. "." .. pascal(fn.alias or fn.method_name)
    return (go.home(fn) and types.package(go.home(fn)) .. "." or "") .. name
  end,
  signature = function(fn)
    local forms = go.has_function(fn) and { go.signature(fn) } or {}
    forms[#forms + 1] = fn.has_method and go.method_signature(fn, nil, fn.alias) or nil
    forms[#forms + 1] = short_forms.of(fn) and short_forms.signature(fn) or nil
    return join(forms, "\n")
  end,
  usage = require("usage"),
  generate = generate,
}
