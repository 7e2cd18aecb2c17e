-- The STARTER target. As it stands it writes a made-up language: change the spellings here and the
-- text in templates/ until the output is yours. `atenbind ir --only add.Tensor` shows the data.
-- Once it runs, `atenbind conform` proves every operator: atenbind's docs/adding-a-target.md says how.

-- A type is looked up by its key (`int_list`), and then by its kind (`enum`). "%s" is its name.
local types = {
  any = "Value", bool = "Bool", bytes = "Bytes", device = "Device", enum = "%s", float = "Float",
  int = "Int", loan = "Owner", object = "%s", scalar = "Scalar", string = "String",
}

-- Words that an argument must not be called.
local reserved = set("call else function if return")

local spell = {}

function spell.type(type)
  if type.optional then
    return "Optional<" .. spell.type(type.plain) .. ">"
  elseif type.element then
    return "List<" .. spell.type(type.element) .. ">"
  elseif type.kind == "tuple" then
    return "(" .. join(type.items, ", ", spell.type) .. ")"
  elseif type.kind == "dict" then
    return "Dict<" .. join(type.items, ", ", spell.type) .. ">"
  elseif type.callback then
    return spell.callback(type.callback)
  end
  return lookup(types, type):format(type.name)
end

local function types_of(items)
  return join(items, ", ", function(item)
    return spell.type(item.type)
  end)
end

function spell.callback(callback)
  return ("(%s) -> (%s)"):format(types_of(callback.parameters), types_of(callback.results))
end

function spell.variable(parameter)
  local name = camel(parameter.short_name)
  return reserved[name] and name .. "_" or name
end

-- Short names are unique among the public functions, among the private ones, and in each namespace.
function spell.name(fn)
  local space = fn.namespace or fn.visibility == "private" and "private"
  return (space and pascal(space) .. "." or "") .. camel(fn.short_name)
end

local function declare(parameter)
  -- The shim fills in an omitted argument, so a target need not spell defaults.
  return spell.variable(parameter) .. ": " .. spell.type(parameter.type) .. (parameter.default and " = omitted" or "")
end

function spell.signature(fn)
  local parameters = join(concat(fn.required, fn.defaulted), ", ", declare)
  return ("function %s(%s) -> (%s)"):format(spell.name(fn), parameters, types_of(fn.results))
end

local function generate()
  copy("runtime", "") -- the hand-written part, as it is
  emit("types.STARTER", render("types", { module = settings.module, space = api }))
  local callbacks = map(filter(api.types, function(type)
    return type.callback and not type.optional
  end), function(type)
    return type.callback
  end)
  emit("callbacks.STARTER", render("callbacks", { spell = spell, callbacks = callbacks }))
  for _, space in ipairs(api.namespaces) do
    local module = settings.module .. "." .. pascal(space.name)
    emit(space.name .. "/types.STARTER", render("types", { module = module, space = space }))
    emit(space.name .. "/functions.STARTER", render("functions", { spell = spell, functions = space.functions }))
  end
  emit("runtime.STARTER", render("functions", { spell = spell, functions = api.runtime }))
  -- Split by first letter, so that a new operator changes one file.
  for _, file in ipairs(group(api.operators, function(fn)
    return letter_range(fn, "a-e f-l m-r s-z")
  end)) do
    emit("operators_" .. file.key .. ".STARTER", render("functions", { spell = spell, functions = file.items }))
  end
end

return {
  interface = 1,
  -- To begin with less, list only the features that your runtime has: {} gives the flat types.
  features = "all",
  -- A project can change these under `settings` in its atenbind.yaml.
  settings = { module = { default = "Torch", pattern = "^%a%w*$" } },
  name = spell.name, -- for `atenbind diff`
  signature = spell.signature, -- for `atenbind show`
  generate = generate,
}
