-- Which module defines each generated thing, and what it must import. Names are below the root module.
local hs = require("spelling")

local layout = {}

-- GHC's time and memory grow faster than a module does.
local PUBLIC_RANGES = "a b c d-e f g-k l m n-q r s t-z"
local PRIVATE_RANGES = "a-e f g-r s-z"

-- Those of a namespace, or of the root if that is false, or with no argument all.
function layout.callbacks(namespace)
  return map(filter(api.types, function(type)
    return type.kind == "callback" and not type.optional and (namespace == nil or type.namespace == namespace)
  end), function(type)
    return type.callback
  end)
end

-- A hidden module of a namespace, or of the root if that is false.
function layout.internal(namespace, name)
  return "Internal." .. (namespace and hs.namespace(namespace) .. "." or "") .. name
end

function layout.objects(namespace)
  return filter(api.object_types, function(object)
    return object.namespace == namespace
  end)
end

function layout.object_module(object)
  return hs.namespace(object.namespace) .. "." .. object.name
end

-- `replies` has the functions that callbacks are built on, which must come before all that take one.
local function module_of(fn, replies)
  if fn.visibility == "private" then
    return "Private." .. pascal(letter_range(fn, PRIVATE_RANGES))
  elseif fn.origin == "operator" or fn.origin == "extension" then
    return "Operators." .. pascal(letter_range(fn, PUBLIC_RANGES))
  elseif fn.visibility == "internal" then
    return layout.internal(fn.namespace, replies[fn.name] and "Replies" or "Primitives")
  elseif fn.namespace then
    return hs.module_in_namespace(fn)
  end
  return "Runtime"
end

-- The modules of functions, each as `{ key, items }`.
function layout.parts()
  local functions, replies = concat(api.runtime, api.operators), { callback_fail = true }
  for _, namespace in ipairs(api.namespaces) do
    functions = concat(functions, namespace.functions)
  end
  for _, callback in ipairs(layout.callbacks()) do
    replies[callback.receive.name], replies[callback.reply.name] = true, true
  end
  return group(functions, function(fn)
    return module_of(fn, replies)
  end)
end

-- What each public module of a namespace has besides its functions, by the module's name: its `doc`, and
-- the `objects`, `enums` and `callbacks` that it exports. `is_main` marks the namespace's own.
function layout.headings()
  local found = {}
  for _, namespace in ipairs(api.namespaces) do
    local objects = layout.objects(namespace.name)
    for _, object in ipairs(objects) do
      found[layout.object_module(object)] = {
        doc = hs.about(object.name, object.doc), namespace = namespace.name, objects = { object }, enums = {},
        callbacks = {}, iteration = object.iteration,
      }
    end
    found[hs.namespace(namespace.name)] = {
      doc = hs.about(namespace.name, namespace.doc), namespace = namespace.name, objects = objects,
      enums = namespace.enums, callbacks = layout.callbacks(namespace.name), is_main = true,
    }
  end
  return found
end

local DEFINED_IN = { enum = "Enums", object = "ObjectTypes" }

-- The imports that only some modules of functions need: the format of the line, by the module's name.
function layout.imports(functions, heading)
  local imports = {}
  local function need(namespace, name, form)
    imports[layout.internal(namespace, name)] = form or "import %s"
  end
  local function visit(type)
    if type.element then
      visit(type.element)
    elseif type.kind == "tuple" or type.kind == "dict" then
      map(type.bare.items, visit)
    elseif type.kind == "callback" then
      need(type.namespace, "Callbacks", "import qualified %s as Callbacks")
      if type.namespace then
        need(type.namespace, "CallbackTypes")
      end
    elseif type.kind == "any" then
      need(false, "Dynamic", "import qualified %s as Dynamic")
    elseif type.namespace then
      need(type.namespace, DEFINED_IN[type.kind])
    end
  end
  for _, fn in ipairs(functions) do
    for _, record in ipairs(concat(fn.parameters, fn.results)) do
      visit(record.type)
    end
  end
  if heading and #heading.enums > 0 then
    need(heading.namespace, "Enums")
  end
  if heading and #heading.callbacks > 0 then
    need(heading.namespace, "CallbackTypes")
  end
  if heading and heading.iteration then
    need(false, "Passes", "import qualified %s as Passes")
    imports[hs.module_in_namespace(heading.iteration.next)] = "import qualified %s as Pass"
  end
  if heading and #heading.objects > 0 then
    need(heading.namespace, "ObjectTypes")
    if heading.is_main then
      need(heading.namespace, "Instances", "import %s ()")
    end
  end
  return imports
end

return layout
