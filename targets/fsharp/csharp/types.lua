-- How C# spells the IR's types, and the expressions that pass each to an F# member and take it back.
local names = require("names")

local types = {}

local LEAVES = {
  any = "Value", bool = "bool", bytes = "byte[]", device = "Device", float = "double", int = "long", loan = "object",
  scalar = "Scalar", string = "string",
}

-- F# compiles the module that holds a namespace's types under this name, and the package gives it an alias.
function types.holder(namespace)
  return namespace .. "Module"
end

-- The variables of lambdas and patterns start with a capital, so they hide no parameter.
local variables = 0

function types.start_member()
  variables = 0
end

function types.variable()
  variables = variables + 1
  return "V" .. variables
end

local SHAPES = {}

local function shape_of(type)
  return SHAPES[type.optional and "optional" or type.element and "list" or type.kind]
end

-- As an argument, and as a result.
for _, role in ipairs({ "given", "taken" }) do
  types[role] = remember(function(type)
    if shape_of(type) then
      return shape_of(type)[role](type)
    elseif type.kind == "enum" or type.kind == "object" then
      return (type.namespace and types.holder(type.namespace) .. "." or "") .. type.name
    end
    return role == "given" and type.key == "bytes" and "ReadOnlyMemory<byte>" or lookup(LEAVES, type)
  end)
end

-- Of a parameter or a result that may have a subtype.
function types.of(record, is_parameter)
  local class = names.class_of(record, is_parameter)
  if class == record.type.name then
    return is_parameter and types.given(record.type.bare) or types.taken(record.type)
  end
  return types.holder(record.type.namespace) .. "." .. class
end

-- Each gives the expression itself if the two languages agree on the type.
for _, role in ipairs({ "pass", "take" }) do
  types[role] = function(type, expression)
    return shape_of(type) and shape_of(type)[role](type, expression) or expression
  end
end

local function is_kept(role, type)
  local before = variables
  local kept = types[role](type, "V") == "V"
  variables = before
  return kept
end

local function both(format, parts_of, formats)
  for role, pattern in pairs(formats) do
    format[role] = function(type)
      return pattern:format(table.unpack(map(parts_of(type), types[role])))
    end
  end
  return format
end

SHAPES.optional = both({
  pass = function(type, value)
    if is_kept("pass", type.bare) then
      return "Option(" .. value .. ")"
    end
    local item = types.variable()
    return ("(%s is { } %s ? Some(%s) : null)"):format(value, item, types.pass(type.bare, item))
  end,
  take = function(type, value)
    local item = types.variable()
    return ("(%s is { Value: var %s } ? %s : default(%s))"):format(value, item, types.take(type.bare, item),
      types.taken(type))
  end,
}, function(type)
  return { type.bare }
end, { given = "%s?", taken = "%s?" })

local function converted(role, format, type, value)
  if is_kept(role, type) then
    return value
  end
  local item = types.variable()
  return format:format(value, item, types[role](type, item))
end

SHAPES.list = both({
  pass = function(type, value)
    return converted("pass", "%s.Select(%s => %s)", type.element, value)
  end,
  take = function(type, value)
    return converted("take", "Array.ConvertAll(%s, %s => %s)", type.element, value)
  end,
}, function(type)
  return { type.element }
end, { given = "IEnumerable<%s>", taken = "%s[]" })

local function entries(role, type, value)
  if is_kept(role, type.items[1]) and is_kept(role, type.items[2]) then
    return false
  end
  local entry = types.variable()
  return ("%s.Select(%s => KeyValuePair.Create(%s, %s))"):format(value, entry,
    types[role](type.items[1], entry .. ".Key"), types[role](type.items[2], entry .. ".Value"))
end

SHAPES.dict = both({
  pass = function(type, value)
    return entries("pass", type, value) or value
  end,
  take = function(type, value)
    local changed = entries("take", type, value)
    return changed and "new " .. types.taken(type) .. "(" .. changed .. ")" or value
  end,
}, function(type)
  return type.items
end, { given = "IEnumerable<KeyValuePair<%s, %s>>", taken = "OrderedDictionary<%s, %s>" })

-- As in F#, a tuple of one is its only member, and a tuple of none is unit.
local function tuple_of(items, role)
  if #items <= 1 then
    return items[1] and types[role](items[1]) or "Microsoft.FSharp.Core.Unit"
  end
  return "(" .. join(items, ", ", types[role]) .. ")"
end

local function pass_tuple(items, value)
  if #items <= 1 then
    return items[1] and types.pass(items[1], value) or value
  end
  local whole = types.variable()
  return ("(%s switch { var %s => (%s).ToTuple() })"):format(value, whole, join(items, ", ", function(item, place)
    return types.pass(item, whole .. ".Item" .. place)
  end))
end

-- `take` gets the place of a member and the variable that holds it.
function types.take_tuple(count, value, take)
  local locals = {}
  for place = 1, count do
    locals[place] = types.variable()
  end
  return ("%s switch { var (%s) => (%s) }"):format(value, join(locals, ", "), join(locals, ", ", function(name, place)
    return take(place, name)
  end))
end

SHAPES.tuple = {
  given = function(type)
    return tuple_of(type.items, "given")
  end,
  taken = function(type)
    return tuple_of(type.items, "taken")
  end,
  pass = function(type, value)
    return pass_tuple(type.items, value)
  end,
  take = function(type, value)
    if #type.items <= 1 then
      return type.items[1] and types.take(type.items[1], value) or value
    end
    return "(" .. types.take_tuple(#type.items, value, function(place, name)
      return types.take(type.items[place], name)
    end) .. ")"
  end,
}

local function types_of(list)
  return map(list, function(item)
    return item.type
  end)
end

SHAPES.callback = {
  given = function(type)
    local parts, results = map(types_of(type.callback.parameters), types.taken), types_of(type.callback.results)
    parts[#parts + 1] = #results > 0 and tuple_of(results, "given") or nil
    return (#results > 0 and "Func" or "Action") .. (#parts > 0 and "<" .. join(parts, ", ") .. ">" or "")
  end,
  pass = function(type, value)
    local parameters, results = types_of(type.callback.parameters), types_of(type.callback.results)
    local locals = map(parameters, types.variable)
    local declared = join(parameters, ", ", function(parameter, place)
      return types.taken(parameter):gsub("([%w.]+)%?", "FSharpOption<%1>") .. " " .. locals[place]
    end)
    local call = ("%s(%s)"):format(value, join(parameters, ", ", function(parameter, place)
      return types.take(parameter, locals[place])
    end))
    local body = #results > 0 and pass_tuple(results, call) or call
    return ("FuncConvert.From%s((%s) => %s)"):format(#results > 0 and "Func" or "Action", declared, body)
  end,
}

return types
