-- Expressions that turn a Swift value of any type into an atb_value, and back.
local swift = require("spelling")

local encoding = {}

-- For each kind, both ways. VALUE is what is converted, and TYPE its Swift type.
local kinds = {
  any = { "encode(VALUE)", "VALUE.dynamic" },
  bool = { "atb_value(ATB_BOOL, VALUE ? 1 : 0)", "VALUE.integer != 0" },
  bytes = { "atb_value(ATB_BYTES, VALUE.baseAddress, count: VALUE.count)", "VALUE.bytes" },
  device = { "atb_value(VALUE)", "VALUE.device" },
  enum = { "atb_value(ATB_INT, VALUE.rawValue)", "TYPE(rawValue: Int(VALUE.integer))" },
  float = { "atb_value(Scalar.float(VALUE))", "VALUE.real" },
  int = { "atb_value(ATB_INT, VALUE)", "Int(VALUE.integer)" },
  loan = { "atb_value(lending: VALUE)" },
  object = { "atb_value(VALUE)", "TYPE(owning: VALUE.object)" },
  scalar = { "atb_value(number: VALUE)", "VALUE.scalar" },
  string = { "encode(text: VALUE)", "VALUE.text" },
}

local function convert(type, way, value)
  return (lookup(kinds, type)[way]:gsub("%u%u%u%u+", { VALUE = value, TYPE = swift.type(type) }))
end

function encoding.put(type, value, is_inside)
  if type.optional then
    return ("encode(optional: %s) { %s }"):format(value, encoding.put(type.bare, "$0", is_inside))
  elseif type.key == "int_list" then
    return ("encode(integers: %s)"):format(value)
  elseif type.element then
    return ("encode(%s) { %s }"):format(value, encoding.put(type.element, "$0", true))
  elseif type.kind == "tuple" then
    return "encode(tuple: [" .. join(type.items, ", ", function(item, index)
      return encoding.put(item, #type.items == 1 and value or value .. "." .. index - 1, true)
    end) .. "])"
  elseif type.kind == "dict" then
    return ("encode(entries: %s) { %s } value: { %s }"):format(
      value, encoding.put(type.items[1], "$0", true), encoding.put(type.items[2], "$0", true))
  elseif swift.is_callback(type) then
    return ("atb_value(lending: Callback(as%s: %s))"):format(type.callback.name, value)
  elseif is_inside and type.kind == "object" then
    return ("encode(keeping: %s)"):format(value)
  end
  return convert(type, 1, value)
end

function encoding.take(type, value)
  if type.optional then
    return ("%s.optional { %s }"):format(value, encoding.take(type.bare, "$0"))
  elseif type.element then
    return ("%s.items.map { %s }"):format(value, encoding.take(type.element, "$0"))
  elseif type.kind == "tuple" then
    return "(" .. join(type.items, ", ", function(item, index)
      return encoding.take(item, ("%s.items[%d]"):format(value, index - 1))
    end) .. ")"
  elseif type.kind == "dict" then
    local entries = ("%s.entries { %s } value: { %s }"):format(
      value, encoding.take(type.items[1], "$0"), encoding.take(type.items[2], "$0"))
    return swift.has_hashable_keys(type) and "Dict(returned: " .. entries .. ")" or entries
  end
  return convert(type, 2, value)
end

function encoding.can_be_result(type)
  return type.kind ~= "loan" and not swift.is_callback(type)
end

return encoding
