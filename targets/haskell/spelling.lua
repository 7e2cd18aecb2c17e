-- How Haskell spells the IR's names, types and values. A function that takes `nested` returns
-- something that can be another's argument.
local hs = {}

local KEYWORDS = set([[
  case class data default deriving do else forall foreign if import in infix infixl infixr instance let
  mdo module newtype of proc rec static then type where
]])

-- Fields and functions share a namespace, and libtorch gives these names to functions. They are
-- listed, not found, so that no subset or upgrade renames a field. Add to them, but remove none.
local NOT_FOR_FIELDS = set([[
  clampMax clampMin conv1dPadding conv2dPadding conv3dPadding linalgMatrixNormOrd stdDim stdMeanDim
  toDevice toDtype varDim varMeanDim
]])

local function primed(name, taken)
  return (KEYWORDS[name] or taken and taken[name]) and primed(name .. "'", taken) or name
end

local function lower_camel(words)
  local name = camel(words)
  return name:find("^[%u%d]") and name:gsub("^%u", string.lower):gsub("^%d", "n%0") or name
end

local function variable(words, taken)
  return primed(lower_camel(words), taken)
end

-- A word of two letters is an initialism: `NN`, `LRScheduler`.
function hs.namespace(name)
  return (name:gsub("([^_]+)_?", function(word)
    return #word <= 2 and word:upper() or pascal(word)
  end))
end

-- Each object of a namespace has a module for its methods, so two may use one name. The root's
-- objects share the root module, and their methods start with the object's name.
local function is_in_object_module(fn)
  return fn.namespace and fn.role == "method"
end

function hs.module_in_namespace(fn)
  return hs.namespace(fn.namespace) .. (is_in_object_module(fn) and "." .. fn.owner or "")
end

-- The module that a program imports a function from.
function hs.home(fn)
  if fn.namespace then
    return settings.module .. "." .. hs.module_in_namespace(fn)
  end
  return settings.module .. (fn.visibility == "private" and ".Private" or "")
end

local function stem(fn)
  return is_in_object_module(fn) and fn.method_name or fn.short_name
end

hs.name = remember(function(fn)
  return variable(stem(fn))
end)

hs.name_with = remember(function(fn)
  return variable(stem(fn) .. "_with")
end)

hs.options = remember(function(fn)
  return variable(stem(fn) .. "_options")
end)

function hs.options_type(fn)
  return fn.class_name and fn.class_name .. "Options"
    or (hs.options(fn):gsub("^_*%l?", string.upper):gsub("^_", "X_"))
end

-- What is no field in each module of a namespace. No subset changes these.
local functions_of = {}
for _, namespace in ipairs(api.namespaces) do
  for _, fn in ipairs(namespace.functions) do
    local module = hs.module_in_namespace(fn)
    functions_of[module] = functions_of[module] or {}
    for _, name in ipairs(#fn.defaulted > 0 and { hs.name(fn), hs.name_with(fn), hs.options(fn) } or { hs.name(fn) }) do
      functions_of[module][name] = true
    end
  end
end

function hs.field(fn, parameter)
  local taken = fn.namespace and functions_of[hs.module_in_namespace(fn)] or NOT_FOR_FIELDS
  return variable(stem(fn) .. "_" .. parameter.short_name, taken)
end

function hs.member(member)
  return pascal(member.qualified_name)
end

-- Names for the parameters that shadow nothing in `taken`, and not each other.
function hs.locals(fn, taken)
  local names, used = {}, setmetatable({}, { __index = taken })
  for _, parameter in ipairs(fn.parameters) do
    names[parameter] = variable(parameter.short_name, used)
    used[names[parameter]] = true
  end
  return names
end

local function bracketed(nested, text)
  return nested and "(" .. text .. ")" or text
end

local function applied(nested, ...)
  return bracketed(nested, join({ ... }, " "))
end

hs.applied = applied

local function tuple(items)
  return #items == 1 and items[1] or "(" .. join(items, ", ") .. ")"
end

hs.tuple = tuple

-- For each kind: its type, the function that makes an Arg of it, and its reader.
local KINDS = {
  any = { type = "Value", argument = "Dynamic.fromValue", result = "Dynamic.value" },
  bool = { type = "Bool", argument = "Arg.Bool", result = "Result.bool" },
  bytes = { type = "ByteString", argument = "Arg.Bytes", result = "Result.bytes" },
  callback = {},
  device = { type = "Device", argument = "Arg.Device", result = "Result.device" },
  enum = { argument = "Arg.Enum", result = "Result.enum" },
  float = { type = "Double", argument = "Arg.Double", result = "Result.double" },
  int = { type = "Int", argument = "Arg.Int", result = "Result.int" },
  loan = { type = "Shim.Loan", argument = "Arg.Loan" },
  object = { argument = "Arg.Object", result = "Result.object" },
  scalar = { type = "Scalar", argument = "Arg.Scalar", result = "Result.scalar" },
  string = { type = "String", argument = "Arg.String", result = "Result.string" },
  tensor = { type = "Tensor", argument = "Arg.Tensor", result = "Result.tensor" },
}

local function tuple_type(types, nested)
  return tuple(map(types, function(type)
    return hs.type(type, nested and #types == 1)
  end))
end

-- A dict is a list of pairs, which keeps its order.
function hs.type(type, nested)
  if type.optional then
    return applied(nested, "Maybe", hs.type(type.bare, true))
  elseif type.element then
    return "[" .. hs.type(type.element) .. "]"
  elseif type.kind == "dict" then
    return "[" .. tuple_type(type.items) .. "]"
  elseif type.kind == "tuple" then
    return tuple_type(type.items, nested)
  end
  return lookup(KINDS, type).type or type.name
end

function hs.callback_argument(callback)
  return (callback.name:gsub("^%u", string.lower))
end

-- A function from the type to an Arg. No other variable has an underscore before a digit.
local function writer(type, nested, variable_name)
  if type.optional then
    return applied(nested, "Arg.Maybe", writer(type.bare, true, variable_name))
  elseif type.element then
    return type.element.key == "int" and "Arg.Ints"
      or applied(nested, "Arg.List", writer(type.element, true, variable_name))
  elseif type.kind == "dict" then
    local key, value = type.items[1], type.items[2]
    return applied(nested, "Arg.Dict", writer(key, true, variable_name), writer(value, true, variable_name))
  elseif type.kind == "tuple" then
    local names = map(type.items, function(_, index)
      return variable_name .. "_" .. index
    end)
    return ("(\\%s -> Arg.Tuple [%s])"):format(tuple(names), join(type.items, ", ", function(item, index)
      return writer(item, false, names[index]) .. " " .. names[index]
    end))
  elseif type.kind == "callback" then
    return "Callbacks." .. hs.callback_argument(type.callback)
  end
  return lookup(KINDS, type).argument
end

function hs.argument(type)
  return writer(type, false, "item")
end

-- `read(item, nested)` spells the reader of each item.
local function readers(items, read)
  if #items <= 1 then
    return items[1] and read(items[1], true) or "Result.none"
  end
  return ("((%s) <$> %s)"):format((","):rep(#items - 1), join(items, " <*> ", function(item)
    return read(item, false)
  end))
end

local function reader(type, nested)
  if type.optional then
    return applied(nested, "Result.maybe", reader(type.bare, true))
  elseif type.element then
    return applied(nested, "Result.list", reader(type.element, true))
  elseif type.kind == "dict" then
    return applied(nested, "Result.dict", reader(type.items[1], true), reader(type.items[2], true))
  elseif type.kind == "tuple" then
    return applied(nested, "Result.tuple", readers(type.items, reader))
  end
  return lookup(KINDS, type).result
end

function hs.results(fn, locals)
  return readers(fn.results, function(result, nested)
    return result.is_argument and applied(nested, "Result.Same", locals[result.aliases]) or reader(result.type, nested)
  end)
end

-- Only a call that lends something pays for looking after it.
function hs.entry(fn)
  local loans = filter(fn.parameters, function(parameter)
    return parameter.type.kind == "callback" or parameter.type.kind == "loan"
  end)
  return #loans > 0 and "Shim.callLending" or "Shim.call"
end

-- `\&` ends a numeric escape, in case a digit follows.
function hs.string(text)
  return quote(text, function(code, character)
    if character == '"' or character == "\\" then
      return "\\" .. character
    end
    return code >= 32 and code < 127 and character or ("\\%d\\&"):format(code)
  end)
end

-- The constructors of a number or a value of no fixed type, by the kind of the default.
local WRAPPERS = {
  scalar = { bool = "BoolScalar", int = "IntScalar", float = "FloatScalar" },
  any = { bool = "BoolValue", int = "IntValue", float = "FloatValue", string = "StringValue", list = "ListValue" },
}

local function literal(value, type, nested)
  if value.kind == "list" then
    return "[" .. join(value.items, ", ", function(item)
      return hs.default(item, type.element or type)
    end) .. "]"
  elseif value.kind == "enum" then
    return hs.member(value.member)
  elseif value.kind == "string" then
    return hs.string(value.text)
  elseif value.kind == "bool" then
    return pascal(value.text)
  end
  return bracketed(nested and value.text:sub(1, 1) == "-", value.text)
end

function hs.default(value, type, nested)
  if value.kind == "none" then
    return type.optional and "Nothing" or "NoneValue"
  elseif type.optional then
    return applied(nested, "Just", hs.default(value, type.bare, true))
  end
  local wrappers = not type.element and WRAPPERS[type.kind]
  return wrappers and applied(nested, wrappers[value.kind], literal(value, type, true)) or literal(value, type, nested)
end

function hs.type_names(object)
  local own = { object.name, #object.subtypes > 0 and object.name .. "Of" or nil }
  return concat(own, map(object.subtypes, function(subtype)
    return subtype.name
  end))
end

local function of_any_kind(parameter, nested)
  return applied(nested, parameter.type.name .. "Of", variable(parameter.short_name))
end

function hs.parameter_type(parameter)
  return parameter.subtype or parameter.takes_subtypes and of_any_kind(parameter) or hs.type(parameter.type)
end

function hs.result_type(result, nested)
  return result.subtype or result.same_type and of_any_kind(result.same_type, nested) or hs.type(result.type, nested)
end

-- With `is_pure` there is no IO.
function hs.arrows(parameters, results, is_pure)
  local parts = map(parameters, hs.parameter_type)
  parts[#parts + 1] = (is_pure and "" or "IO ") .. tuple(map(results, function(result)
    return hs.result_type(result, #results == 1 and not is_pure)
  end))
  return join(parts, " -> ")
end

function hs.deprecation(names, record)
  return ("{-# DEPRECATED %s %s #-}"):format(join(names, ", "), hs.string(record.deprecated))
end

-- The type of a function after its options.
function hs.function_type(fn)
  return hs.arrows(fn.required, fn.results)
end

hs.haddock = remember(function(text)
  return (utf8_comment(text):gsub("[\\/'`\"@<$#]", "\\%0"))
end)

-- The lines of a doc comment, for a sentence that starts with a name.
function hs.about(name, doc)
  return wrap(("@%s@ %s"):format(name, hs.haddock(doc)), 95)
end

-- Whole lines of a doc comment, with the defaults other than None.
function hs.defaults(fn)
  local sentence = defaults_text(fn)
  return sentence and "-- " .. join(wrap(hs.haddock(sentence), 95), "\n-- ") .. "\n" or ""
end

function hs.about_option(parameter)
  local default = ("Default: @%s@."):format(hs.haddock(hs.default(parameter.default, parameter.type)))
  return parameter.summary and concat(hs.about(parameter.name, parameter.summary), { default }) or { default }
end

return hs
