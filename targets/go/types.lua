-- How Go spells the IR's types, and which function of internal/call carries each.
--
-- A `place` is a file that is being written. It knows its package, and collects the imports of the
-- names that are spelled in it, since an unused import is an error in Go. With none, no name is qualified.
local types = {}

function types.package(home)
  return home and home:gsub("_", "") or settings.package
end

function types.place(home)
  return { home = home, imports = {} }
end

function types.qualify(place, home, name)
  if not place or place.home == home then
    return name
  end
  place.imports[settings.module .. (home and "/" .. types.package(home) or "")] = types.package(home)
  return types.package(home) .. "." .. name
end

function types.is_object(type)
  return type.kind == "object" and not type.element
end

function types.is_collection(type)
  return type.element or type.kind == "dict" or type.kind == "bytes"
end

local nilable = set("any callback loan object scalar")

function types.can_be_nil(type)
  return types.is_collection(type) or nilable[type.kind]
end

function types.opt(type, place)
  return types.qualify(place, false, "Opt") .. "[" .. types.spell(type, place) .. "]"
end

-- Inside another type a nil slice is an empty one, so None needs an Opt there.
local function member(type, place)
  local needs_opt = type.optional and (types.is_collection(type.bare) or not types.can_be_nil(type.bare))
  return (needs_opt and types.opt or types.spell)(type.bare, place)
end

function types.result(type, place)
  return (type.optional and not types.can_be_nil(type.bare) and types.opt or types.spell)(type.bare, place)
end

-- Of a result or a receiver. A subtype is a struct around its object.
function types.of(record, place)
  return record.subtype and types.qualify(place, record.type.namespace, record.subtype)
    or types.result(record.type, place)
end

-- A tuple whose members have one type is an array, and any other a struct.
function types.is_struct(type)
  return type.kind == "tuple" and not type.element and not type.optional and #filter(type.items, function(item)
    return item.key ~= type.items[1].key
  end) > 0
end

local builtin = {
  any = "any", bool = "bool", bytes = "[]byte", float = "float64", int = "int", loan = "any", string = "string",
}

local composed = {
  callback = function(type, place) return types.qualify(place, type.namespace, type.callback.name) end,
  device = function(_, place) return types.qualify(place, false, "Device") end,
  enum = function(type, place) return types.qualify(place, type.namespace, type.name) end,
  object = function(type, place) return "*" .. types.qualify(place, type.namespace, type.name) end,
  scalar = function(_, place) return types.qualify(place, false, "Scalar") end,
  dict = function(type, place)
    return ("map[%s]%s"):format(member(type.items[1], place), member(type.items[2], place))
  end,
  tuple = function(type, place)
    local members = map(type.items, function(item) return member(item, place) end)
    if types.is_struct(type) then
      return ("%s[%s]"):format(types.qualify(place, false, "Tuple" .. #members), join(members, ", "))
    end
    return ("[%d]%s"):format(#members, members[1] or "any")
  end,
}

-- A type that is not optional.
function types.spell(type, place)
  if type.element then
    return "[]" .. member(type.element, place)
  end
  return builtin[type.kind] or lookup(composed, type)(type, place)
end

-- The common types have functions of their own. The rest go by reflection, through Put and Take.
local single = {
  any = "Any", bool = "Bool", bytes = "Bytes", device = "Device", enum = "Int", float = "Float", int = "Int",
  loan = "Loan", object = "Object", scalar = "Scalar", string = "String",
}
local writers = set([[
  Any AnyOrNil Anys Bool BoolOpt Bytes Device DeviceOpt Float FloatOpt Int IntOpt Ints IntsOrNil Loan Object
  Objects ObjectsOrNil Scalar ScalarOrNil String StringOpt
]])

local function carrier(type)
  if not type.element then
    return single[type.kind]
  elseif types.is_object(type.element.bare) then
    return "Objects"
  end
  return type.key == "int_list" and "Ints" or type.key == "any_list" and "Anys"
end

function types.writer(type, absence)
  local name = (carrier(type) or "") .. absence
  return "Put" .. (writers[name] and name or absence)
end

local readers = {
  Any = "Any", Anys = "Anys", Scalar = "Any", Bool = "Bool", Float = "Float", Ints = "Ints", String = "String",
}

function types.reader(type, place)
  local name = carrier(type.bare)
  if name == "Object" or name == "Objects" and not type.optional then
    return ("Take%s[%s]"):format(name, types.qualify(place, type.namespace, type.name))
  elseif name == "Int" and not type.optional then
    return ("TakeInt[%s]"):format(types.spell(type, place))
  elseif readers[name] and not type.optional then
    return "Take" .. readers[name]
  end
  return ("Take[%s]"):format(types.result(type, place))
end

return types
