-- How Haskell spells the IR's names, types and values.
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

local function variable(words, taken)
  return primed((camel(words):gsub("^%u", string.lower):gsub("^%d", "n%0")), taken)
end

function hs.name(fn)
  return variable(fn.short_name)
end

function hs.name_with(fn)
  return variable(fn.short_name .. "_with")
end

function hs.options(fn)
  return variable(fn.short_name .. "_options")
end

function hs.options_type(fn)
  return (hs.options(fn):gsub("^_*%l?", string.upper):gsub("^_", "X_"))
end

function hs.field(fn, parameter)
  return variable(fn.short_name .. "_" .. parameter.short_name, NOT_FOR_FIELDS)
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

local function atom(text)
  return (text:find("^%-") or text:find("^%u[%w.]* ")) and "(" .. text .. ")" or text
end

-- For each kind: its type, its constructor in the Arg module, and its reader in the Result module.
local KINDS = {
  any = { type = "Value", argument = "Value", result = "value" },
  bool = { type = "Bool", argument = "Bool", result = "bool" },
  bytes = { type = "Arg.Buffer", argument = "Bytes" },
  device = { type = "Device", argument = "Device", result = "device" },
  enum = { argument = "Enum", result = "enum" },
  float = { type = "Double", argument = "Double", result = "double" },
  int = { type = "Int", argument = "Int", result = "int" },
  object = { argument = "Object", result = "object" },
  scalar = { type = "Scalar", argument = "Scalar", result = "scalar" },
  string = { type = "String", argument = "String", result = "string" },
  tensor = { type = "Tensor", argument = "Tensor", result = "tensor" },
}

function hs.type(type)
  if type.optional then
    return "Maybe " .. hs.type(type.plain)
  end
  return type.element and "[" .. hs.type(type.element) .. "]" or lookup(KINDS, type).type or type.name
end

function hs.argument(type)
  if type.optional then
    return "Arg.Maybe " .. atom(hs.argument(type.plain))
  elseif type.element then
    return type.element.key == "int" and "Arg.Ints" or "Arg.List " .. atom(hs.argument(type.element))
  end
  return "Arg." .. lookup(KINDS, type).argument
end

local function reader(type)
  if type.optional then
    return "Result.maybe " .. atom(reader(type.plain))
  end
  return type.element and "Result.list " .. atom(reader(type.element)) or "Result." .. lookup(KINDS, type).result
end

function hs.results(fn, locals)
  local readers = map(fn.results, function(result)
    return result.is_argument and "Result.Same " .. locals[result.aliases] or reader(result.type)
  end)
  if #readers <= 1 then
    return atom(readers[1] or "Result.none")
  end
  return ("((%s) <$> %s)"):format((","):rep(#readers - 1), join(readers, " <*> "))
end

-- `\&` ends a numeric escape, in case a digit follows.
function hs.string(text)
  return quote(text, function(code, character)
    if character == '"' or character == "\\" then
      return "\\" .. character
    end
    return code > 32 and code < 127 and character or ("\\%d\\&"):format(code)
  end)
end

local SCALARS = { bool = "BoolScalar", int = "IntScalar", float = "FloatScalar" }

function hs.default(value, type)
  if value.kind == "none" then
    return "Nothing"
  elseif type.optional then
    return "Just " .. atom(hs.default(value, type.plain))
  elseif value.kind == "list" then
    return "[" .. join(value.items, ", ", function(item)
      return hs.default(item, type.element)
    end) .. "]"
  elseif value.kind == "enum" then
    return hs.member(value.member)
  elseif value.kind == "string" then
    return hs.string(value.text)
  end
  local literal = value.kind == "bool" and pascal(value.text) or value.text
  return type.kind == "scalar" and SCALARS[value.kind] .. " " .. atom(literal) or literal
end

-- The type of a function after its options.
function hs.function_type(fn)
  local results = join(fn.results, ", ", function(result)
    return hs.type(result.type)
  end)
  local parts = map(fn.required, function(parameter)
    return hs.type(parameter.type)
  end)
  parts[#parts + 1] = "IO " .. (#fn.results == 1 and atom(results) or "(" .. results .. ")")
  return join(parts, " -> ")
end

function hs.haddock(text)
  return (comment(text):gsub("[\\/'`\"@<$#]", "\\%0"))
end

return hs
