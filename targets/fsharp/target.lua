-- An F# project: static members of `torch` and methods of Tensor, over a hand-written runtime.
local csharp = require("csharp/members")
local docs = require("docs")
local forms = require("forms")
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

-- The members of a module, grouped by the type that they extend. `forms_of` gives a function's forms, where false is
-- the usual one.
local function members_of(functions, as_overloads, forms_of)
  local members = {}
  for _, fn in ipairs(functions) do
    local shared, home, object = as_overloads and fs.overload_name(fn), fs.owners(fn)
    for _, form in ipairs(forms_of(fn)) do
      local body = fs.body(fn, form)
      local function add(owner, name, header, receiver)
        if not as_overloads then
          claim(owner, name, fn.name)
        end
        local doc = docs.of_function(fn, form or owner ~= "torch" or fn.visibility == "private", receiver, form)
        local member = { owner = owner, doc = doc, header = header(fn, name, form), body = body, fn = fn }
        members[#members + 1] = member
        if not as_overloads and not form and owner == (home or object) and name ~= fn.alias then -- C# calls this one
          if receiver and fn.property then
            member = { owner = owner, doc = doc, header = fs.getter_header(fn), body = body, fn = fn }
            members[#members + 1] = member
          end
          member.compiled_name = fs.compiled_name(fn)
        end
      end
      if home then
        add(home, shared or fs.name(fn), fs.static_header)
      end
      if object then
        add(object, shared or fs.name(fn, fn.method_name), fs.method_header, fn.receiver)
      end
      if fn.alias then
        add(object, fn.alias, fs.method_header, fn.receiver)
      end
    end
  end
  return group(members, function(member)
    return member.owner
  end)
end

local function usual_form()
  return { false }
end

local function list_form(fn)
  return forms.has_lists(fn) and { forms.lists } or {}
end

local function operators_and_namespaces()
  local functions = api.operators
  for _, namespace in ipairs(api.namespaces) do
    functions = concat(functions, namespace.functions)
  end
  return functions
end

local function option_modules(overloads)
  local doc = "The members that take an option where an argument may be None"
  return {
    { name = "OptionsOverloads", doc = doc .. ", by a shared name.",
      types = members_of(overloads, true, forms.with_options) },
    { name = "Options", doc = doc .. ".", types = members_of(operators_and_namespaces(), false, forms.with_options) },
  }
end

-- A model has some of the methods of the module that its fields make.
local function model_modules()
  local items = {}
  for _, fn in ipairs(operators_and_namespaces()) do
    items[#items + 1] = fn.namespace and set(join(fn.tags, " ")).of_models and {
      fn = fn, doc = docs.of_function(fn, true, fn.receiver), header = fs.model_header(fn, fs.name(fn, fn.method_name)),
      body = "            use self = nn.module_of model\n" .. fs.body(fn),
    } or nil
  end
  return { { name = "Models", doc = "The methods of a model.", types = { { key = "nn.Model", items = items } } } }
end

-- The modules of the forms that take numbers in place of lists.
local function number_modules(overloads)
  local functions, by_name = operators_and_namespaces(), {}
  for _, fn in ipairs(api.operators) do
    by_name[fn.name] = fn
  end
  local function unrivalled_forms(fn)
    return filter(forms.with_numbers(fn), function(form)
      return not fn.is_operator or not forms.is_rivalled(fn, form, map(fn.overloads, function(name)
        return by_name[name] or fn
      end))
    end)
  end
  local doc = "The members that take plain numbers in place of a list"
  local shared = members_of(overloads, true, unrivalled_forms)
  return {
    { name = "NumbersOverloads", doc = doc .. ", by a shared name.", types = shared },
    { name = "Numbers", doc = doc .. ".", types = members_of(functions, false, unrivalled_forms) },
  }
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
      emit(file.path .. ".fs", render(file.template, {
        docs = docs, fs = fs, runtime = runtime, notation = require("../common/notation"),
        values = require("../common/values"),
      }))
    end
  end
  -- Where a call fits two overloads equally, F# takes the one from the later module.
  local function emit_file(name, is_private, modules)
    modules = filter(modules, function(module)
      return #module.types > 0
    end)
    if #modules > 0 then
      sources[#sources + 1] = "Generated/" .. name
      emit("Generated/" .. name .. ".fs", render("Members.fs", {
        namespace = settings.namespace .. (is_private and ".Private" or ""), modules = modules,
      }))
    end
  end
  local function emit_module(name, functions, as_overloads)
    local is_private = functions[1] and functions[1].visibility == "private"
    if not as_overloads and #functions > 0 then
      emit("CSharp/Generated/" .. name .. ".cs", render("Members.cs", {
        is_private = is_private, types = csharp.of(name, functions),
      }))
    end
    emit_file(name, is_private, {
      {
        name = name,
        doc = "A part of the members. It opens with its namespace.",
        types = members_of(functions, as_overloads, usual_form),
      },
      {
        name = name .. "ForLists",
        doc = "The same for `int list`, without which F# would refuse list literals.",
        types = members_of(functions, as_overloads, list_form),
      },
    })
  end

  local overloads = filter(api.operators, function(fn)
    return fn.overloadable
  end)
  -- For an argument whose type is still unknown, F# takes the overload of the earliest file. So this order is part
  -- of the API, and new forms go at the end.
  emit_module("Overloads", overloads, true)
  for _, part in ipairs(group(api.operators, module_of)) do
    emit_module(part.key, part.items)
  end
  -- After the operators, or the getter of the property `device` would hide the operator get_device.
  emit_module("Functions", filter(api.runtime, is_offered))
  for _, namespace in ipairs(api.namespaces) do
    emit_module(pascal(namespace.name) .. "Functions", filter(namespace.functions, is_offered))
  end
  emit_file("Numbers", false, number_modules(overloads))
  emit_file("Options", false, option_modules(overloads))
  sources[#sources + 1] = "Runtime/Fields"
  emit_file("Models", false, model_modules())

  packaging.generate(sources)
end

return {
  interface = 1,
  features = "all",
  settings = packaging.settings,
  name = function(fn)
    local home, object = fs.owners(fn)
    return home and home .. "." .. fs.name(fn) or object .. "." .. fs.name(fn, fn.alias or fn.method_name)
  end,
  signature = fs.signature,
  usage = require("usage"),
  generate = generate,
}
