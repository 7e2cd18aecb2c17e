-- A cabal package. Every function lists its arguments for one entry point in the runtime.
local hs = require("spelling")
local layout = require("layout")
local packaging = require("package")
local pure = require("pure")
local runtime = require("runtime")

local function qualified(module)
  return settings.module .. "." .. module
end

-- Types and constructors have a namespace each, but no generated name needs to be in both.
local function claim_types(scope, objects, enums)
  for _, object in ipairs(objects) do
    for _, name in ipairs(hs.type_names(object)) do
      claim(scope, name, "the object " .. object.name)
    end
  end
  for _, enum in ipairs(enums) do
    claim(scope, enum.name, "the enum " .. enum.name)
    for _, member in ipairs(enum.members) do
      claim(scope, hs.member(member), enum.name .. "." .. member.name)
    end
  end
end

local function claim_root()
  for _, section in ipairs(runtime.sections) do
    for _, name in ipairs(section.names) do
      for _, taken in ipairs(concat({ name }, runtime.members[name] or {})) do
        claim(settings.module, taken, "the runtime")
      end
    end
  end
  for _, callback in ipairs(layout.callbacks(false)) do
    claim(settings.module, callback.name, "the callback " .. callback.name)
  end
end

-- Returns the names that a module defines.
local function claim_functions(part)
  local defined = {}
  for _, fn in ipairs(part.items) do
    local scope = fn.visibility == "internal" and qualified(part.key) or hs.home(fn)
    local function take(name, owner)
      defined[claim(scope, name, owner)] = true
    end
    take(hs.name(fn), fn.name)
    if #fn.defaulted > 0 then
      for _, name in ipairs({ hs.name_with(fn), hs.options(fn), hs.options_type(fn) }) do
        take(name, "the options of " .. fn.name)
      end
    end
    for _, parameter in ipairs(fn.defaulted) do
      take(hs.field(fn, parameter), ("the option %s of %s"):format(parameter.name, fn.name))
    end
  end
  return defined
end

local function emit_pure(emit_module)
  for _, section in ipairs(runtime.pure_sections) do
    for _, name in ipairs(section.names) do
      claim(qualified("Pure"), name, "the runtime")
    end
  end
  local names = {}
  for _, part in ipairs(pure.parts()) do
    local defined = {}
    for _, fn in ipairs(part.items) do
      defined[claim(qualified("Pure"), hs.name(fn), fn.name)] = true
      for _, parameter in ipairs(pure.has_own_options(fn) and fn.defaulted or {}) do
        defined[hs.field(fn, parameter)] = true
      end
    end
    emit_module(part.key, "PureFunctions", { pure = pure, part = part, defined = defined })
    names[#names + 1] = qualified(part.key)
  end
  emit_module("Internal.PureNumbers", "PureNumbers", { pure = pure, notation = require("../common/notation") })
  emit_module("Pure", "Pure", { pure = pure, runtime = runtime, modules = names }, true)
end

local function generate()
  local modules = { exposed = map(runtime.modules, qualified), hidden = {} }
  local function emit_module(name, template, variables, is_exposed)
    variables.hs, variables.layout, variables.module = hs, layout, qualified(name)
    emit("src/" .. variables.module:gsub("%.", "/") .. ".hs", render(template .. ".hs", variables))
    table.insert(is_exposed and modules.exposed or modules.hidden, variables.module)
  end
  local function emit_types(namespace, enums)
    local objects = layout.objects(namespace)
    claim_types(namespace and qualified(hs.namespace(namespace)) or settings.module, objects, enums)
    local callbacks = layout.callbacks(namespace)
    for name, types in pairs({
      Callbacks = callbacks, CallbackTypes = callbacks, Enums = enums, ObjectTypes = objects, Instances = objects,
    }) do
      if #types > 0 then
        emit_module(layout.internal(namespace, name), name, {
          namespace = namespace, objects = objects, enums = enums, callbacks = callbacks,
        })
      end
    end
  end

  claim_root()
  for _, name in ipairs({ "Constants", "Element", "Ids" }) do
    emit_module("Internal." .. name, name, {})
  end
  emit_module("Internal.Dynamic", "Dynamic", { values = require("../common/values") })
  emit_module("Notation", "Notation", { notation = require("../common/notation") }, true)
  emit_types(false, api.enums)
  for _, namespace in ipairs(api.namespaces) do
    emit_types(namespace.name, namespace.enums)
  end

  local heading_of, operators, private = layout.headings(), {}, {}
  for _, part in ipairs(layout.parts()) do
    local heading, first = heading_of[part.key] or false, part.items[1]
    emit_module(part.key, "Functions", { part = part, heading = heading, defined = claim_functions(part) }, heading)
    if first.is_operator then
      table.insert(first.visibility == "private" and private or operators, qualified(part.key))
    end
  end
  emit_module("Private", "Private", { modules = private }, true)
  emit_pure(emit_module)
  local facade = render("Main.hs", { layout = layout, runtime = runtime, modules = operators })
  emit("src/" .. settings.module:gsub("%.", "/") .. ".hs", facade)
  table.insert(modules.exposed, settings.module)
  packaging.generate(modules)
end

return {
  interface = 1,
  features = "all",
  settings = packaging.settings,
  name = function(fn)
    return hs.home(fn) .. "." .. hs.name(fn)
  end,
  signature = function(fn)
    local twin = fn.is_pure and ("\nPure.%s :: %s"):format(hs.name(fn), hs.arrows(fn.required, fn.results, true))
    return hs.name(fn) .. " :: " .. hs.function_type(fn) .. (twin or "")
  end,
  usage = require("usage"),
  generate = generate,
}
