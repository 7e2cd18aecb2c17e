-- An F# project: static members of `torch` and methods of Tensor, over a hand-written runtime.
local fs = require("spelling")
local packaging = require("package")
local runtime = require("runtime")

-- The members are extensions spread over files, because the compiler is slow on one huge type.
local PUBLIC_RANGES = "a-b c d-f g-k l m n-r s t-z"
local PRIVATE_RANGES = "a-e f g-z"

local function claim_names()
  for owner, names in pairs(runtime.names) do
    for name in pairs(names) do
      claim(owner, name, "the F# runtime")
    end
  end
  local function claim_enums(scope, enums)
    for _, enum in ipairs(enums) do
      claim(scope, enum.name, "the enum " .. enum.name)
      for _, member in ipairs(enum.members) do
        claim(enum.name, fs.enum_member(member), member.name)
      end
    end
  end
  claim_enums("the F# namespace", api.enums)
  for _, namespace in ipairs(api.namespaces) do
    claim("the F# namespace", namespace.name, "the namespace " .. namespace.name)
    claim_enums(namespace.name, namespace.enums)
  end
  for _, object in ipairs(api.object_types) do
    if object.name ~= "Tensor" then
      claim(object.namespace or "the F# namespace", object.name, "the object " .. object.name)
    end
  end
end

local function has_twin(fn)
  return #filter(fn.parameters, fs.takes_ints) > 0
end

-- The members of a module, grouped by the type that they extend.
local function members_of(functions, as_overloads, twin)
  local members = {}
  local function add(fn, owner, name, header)
    if not as_overloads then
      claim(owner, name, fn.name)
    end
    members[#members + 1] = { fn = fn, owner = owner, header = header(fn, name, twin), body = fs.body(fn, twin) }
  end
  for _, fn in ipairs(functions) do
    local shared, home, object = as_overloads and fs.overload_name(fn), fs.owners(fn)
    if home then
      add(fn, home, shared or fs.name(fn), fs.static_header)
    end
    if object then
      add(fn, object, shared or fs.name(fn, fn.method_name), fs.method_header)
    end
  end
  return group(members, function(member)
    return member.owner
  end)
end

local function is_offered(fn)
  return fn.visibility ~= "internal"
end

local function module_of(fn)
  if fn.visibility == "private" then
    return "Private" .. pascal(letter_range(fn, PRIVATE_RANGES))
  end
  return "Operators" .. pascal(letter_range(fn, PUBLIC_RANGES))
end

local function generate()
  claim_names()
  local sources = {}
  for _, file in ipairs(runtime.files) do
    sources[#sources + 1] = file.path
    if file.template then
      emit(file.path .. ".fs", render(file.template, { fs = fs, runtime = runtime, wheel = packaging.wheel() }))
    end
  end
  -- Where a call fits two overloads equally, F# takes the one from the later module.
  local function emit_module(name, functions, as_overloads)
    if #functions > 0 then
      sources[#sources + 1] = "Generated/" .. name
      emit("Generated/" .. name .. ".fs", render("Members.fs", {
        fs = fs,
        namespace = settings.namespace .. (functions[1].visibility == "private" and ".Private" or ""),
        modules = {
          { name = name, types = members_of(functions, as_overloads) },
          { name = name .. "ForLists", types = members_of(filter(functions, has_twin), as_overloads, true) },
        },
      }))
    end
  end

  -- These come first, so that they yield to the operator that owns the name.
  emit_module("Overloads", filter(api.operators, function(fn)
    return fn.overloadable
  end), true)
  for _, part in ipairs(group(api.operators, module_of)) do
    emit_module(part.key, part.items)
  end
  -- Last, or the getter of the property `device` would hide the operator get_device.
  emit_module("Functions", filter(api.runtime, is_offered))
  for _, namespace in ipairs(api.namespaces) do
    emit_module(pascal(namespace.name) .. "Functions", filter(namespace.functions, is_offered))
  end

  packaging.generate(sources)
end

return {
  interface = 1,
  features = "all",
  settings = packaging.settings,
  name = function(fn)
    local home, object = fs.owners(fn)
    return home and home .. "." .. fs.name(fn) or object .. "." .. fs.name(fn, fn.method_name)
  end,
  signature = fs.signature,
  usage = require("usage"),
  generate = generate,
}
