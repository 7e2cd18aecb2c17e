-- How F# spells the IR's types, and the functions that carry each to a slot and back.
local types = {}

-- `writer` makes a slot of a value, and `reader` a value of a slot. Both may use `call`.
local LEAVES = {
  any = { name = "Value", writer = "(ofValue call)", reader = "(toValue call)" },
  bool = { name = "bool", writer = "Slot.ofBool", reader = "Slot.toBool" },
  bytes = { name = "byte[]", given = "System.ReadOnlyMemory<byte>", writer = "call.OfBytes", reader = "Slot.toBytes" },
  device = { name = "Device", writer = "Slot.ofDevice", reader = "Slot.toDevice" },
  float = { name = "float", writer = "Slot.ofFloat", reader = "Slot.toFloat" },
  int = { name = "int64", writer = "Slot.ofInt", reader = "Slot.toInt" },
  loan = { name = "obj" },
  scalar = { name = "Scalar", writer = "Slot.ofScalar", reader = "Slot.toScalar" },
  string = { name = "string", writer = "call.OfString", reader = "Slot.toString" },
}

local function qualified(type)
  return (type.namespace and type.namespace .. "." or "") .. type.name
end

local function shape_of(type)
  if type.optional then
    return "optional"
  end
  return type.element and "list" or type.kind
end

-- One record for each shape of type. Each function gives the spelling as an argument (`given`), as a result (`taken`),
-- and the `writer` and the `reader`.
local SHAPES = {}

for _, role in ipairs({ "given", "taken", "writer", "reader" }) do
  types[role] = function(type)
    local shape = SHAPES[shape_of(type)]
    if shape then
      return shape[role](type)
    end
    local leaf = lookup(LEAVES, type)
    return leaf[role] or leaf.name
  end
end

local function filled(format, role, parts_of)
  return function(type)
    return format:format(table.unpack(map(parts_of(type), types[role])))
  end
end

-- A shape whose spellings only wrap those of its parts.
local function wrapping(parts_of, formats)
  local shape = {}
  for role, format in pairs(formats) do
    shape[role] = filled(format, role, parts_of)
  end
  return shape
end

SHAPES.optional = wrapping(function(type)
  return { type.bare }
end, { given = "%s option", taken = "%s option", writer = "(Slot.ofOption %s)", reader = "(Slot.toOption %s)" })

SHAPES.list = wrapping(function(type)
  return { type.element }
end, { given = "seq<%s>", taken = "%s[]", writer = "(Slot.ofList call %s)", reader = "(Slot.toItems %s)" })

SHAPES.dict = wrapping(function(type)
  return type.items
end, {
  given = "seq<KeyValuePair<%s, %s>>",
  taken = "OrderedDictionary<%s, %s>",
  writer = "(Slot.ofDict call %s %s)",
  reader = "(Slot.toDict %s %s)",
})

-- F# has no syntax for a tuple of one, so that is its only member. A tuple of none is unit.
local function tuple_of(items, spell)
  if #items <= 1 then
    return items[1] and spell(items[1]) or "unit"
  end
  return "(" .. join(items, " * ", spell) .. ")"
end

SHAPES.tuple = {
  given = function(type)
    return tuple_of(type.items, types.given)
  end,
  taken = function(type)
    return tuple_of(type.items, types.taken)
  end,
  writer = function(type)
    local names = map(type.items, function(_, place)
      return "item" .. place
    end)
    return ("(fun (%s) -> Slot.ofTuple call [| %s |])"):format(join(names, ", "), join(type.items, "; ",
      function(item, place)
        return types.writer(item) .. " " .. names[place]
      end))
  end,
  reader = function(type)
    return ("(fun slot -> (%s))"):format(join(type.items, ", ", function(item, place)
      return ("%s (Slot.item slot %d)"):format(types.reader(item), place - 1)
    end))
  end,
}

SHAPES.enum = {
  given = qualified,
  taken = qualified,
  writer = function()
    return "Slot.ofEnum"
  end,
  reader = function(type)
    return "Slot.toEnum<" .. qualified(type) .. ">"
  end,
}

SHAPES.object = {
  given = qualified,
  taken = qualified,
  writer = function()
    return "(Slot.ofHandle call)"
  end,
  reader = function(type)
    return ("(fun slot -> new %s(Slot.toHandle slot, call.Scoped))"):format(qualified(type))
  end,
}

-- A plain curried function. With `#`, one that is declared to return a list or an array fits too.
SHAPES.callback = {
  given = function(type)
    local steps = map(type.callback.parameters, function(parameter)
      return types.taken(parameter.type)
    end)
    local result = tuple_of(type.callback.results, function(item)
      return (shape_of(item.type) == "list" and "#" or "") .. types.given(item.type)
    end)
    return ("(%s -> %s)"):format(#steps > 0 and join(steps, " -> ") or "unit", result)
  end,
}

-- As a whole argument that is not None. Only there can F# convert several types to one.
function types.argument(type)
  return type.bare.key == "int_list" and "Ints" or types.given(type.bare)
end

-- Call has a method of this name that passes the type, and one with Take in front that reads it.
function types.method(type)
  local shape = shape_of(type.bare)
  return (shape == "enum" or shape == "object") and type.name or pascal(type.bare.key)
end

return types
