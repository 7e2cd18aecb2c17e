-- How F# spells the IR: names, types, members and their bodies.
local fs = {}

local WIDTH = 120
local INDENT = "        " -- of a member

local keywords = set([[
  abstract and as asr assert base begin break checked class component const constraint continue
  default delegate do done downcast downto elif else end exception extern false finally fixed for
  fun function global if in include inherit inline interface internal land lazy let lor lsl lsr
  lxor match member mixin mod module mutable namespace new null of open or override parallel params
  private process protected public pure rec return sig static struct tailcall then to trait true
  try type upcast use val virtual void when while with yield
]])

local function identifier(name)
  return (keywords[name] or not name:find("^_*%a")) and "``" .. name .. "``" or name
end

-- As in PyTorch, an underscore in front means private, and one behind means in place.
function fs.name(fn, name)
  name = (name or fn.short_name):gsub("_in_place$", "_")
  return identifier((fn.visibility == "private" and "_" or "") .. name)
end

function fs.overload_name(fn)
  return fs.name(fn, fn.family .. (fn.variant == "in_place" and "_in_place" or ""))
end

function fs.has_method(fn)
  return fn.receiver and fn.visibility == "public"
end

-- The header's own capitals, as in CUDA and BFloat16, unless users know the member by another name.
function fs.enum_member(member)
  local same = member.name:lower():gsub("_", "") == member.short_name:gsub("_", "")
  if same and not member.name:find("^%u+_%u") then
    return identifier(member.name)
  end
  return identifier((pascal(member.short_name):gsub("^Uint", "UInt")))
end

-- Each type as an argument and as a result. Call has a method for each that is named after its key.
fs.types = {
  any = { "Value", "Value" },
  any_list = { "seq<Value>", "Value[]" },
  bool = { "bool", "bool" },
  bool_list = { "seq<bool>", "bool[]" },
  device = { "Device", "Device" },
  float = { "float", "float" },
  float_list = { "seq<float>", "float[]" },
  int = { "int64", "int64" },
  int_list = { "Ints", "int64[]" },
  literal_list = { "int list" },
  scalar = { "Scalar", "Scalar" },
  scalar_list = { "seq<Scalar>", "Scalar[]" },
  string = { "string", "string" },
  string_list = { "seq<string>", "string[]" },
  tensor = { "Tensor", "Tensor" },
  tensor_list = { "seq<Tensor>", "Tensor[]" },
  tensor_or_none_list = { "seq<Tensor option>", "Tensor option[]" },
}

local function describe(type)
  type = type.plain or type
  if not type.element and (type.kind == "enum" or type.kind == "object") then
    return type.name, type.name, type.name
  end
  local spelling = lookup(fs.types, type)
  return pascal(type.key), spelling[1], spelling[2]
end

-- Leaving an argument out already says None when that is its default.
local function needs_none(parameter)
  return parameter.type.optional and not (parameter.default and parameter.default.kind == "none")
end

-- F# converts a list literal to Ints only in a call to an overloaded method, and never converts [].
-- So a function with such a parameter has a twin that takes `int list`.
function fs.takes_ints(parameter)
  return (parameter.type.plain or parameter.type).key == "int_list"
end

local function argument_type(parameter, twin)
  if twin and fs.takes_ints(parameter) then
    return fs.types.literal_list[1]
  end
  local _, type = describe(parameter.type)
  return needs_none(parameter) and "Optional<" .. type .. ">" or type
end

fs.argument_type = argument_type

local function declare(parameter, twin)
  local name = (parameter.default and "?" or "") .. identifier(parameter.short_name)
  return name .. ": " .. argument_type(parameter, twin)
end

local function pack(parameter, twin)
  local method = twin and fs.takes_ints(parameter) and "LiteralList"
    or describe(parameter.type) .. (needs_none(parameter) and "OrNone" or "")
  return "." .. method .. (parameter.default and "OrDefault(" or "(") .. identifier(parameter.short_name) .. ")"
end

local function result_type(result)
  if result.is_argument then
    return argument_type(result.aliases)
  end
  local _, _, type = describe(result.type)
  return type .. (result.type.optional and " option" or "")
end

fs.result_type = result_type

-- No schema can have a name with a prime in it, so `call'` hides no parameter.
local function take(result)
  if result.is_argument then
    return identifier(result.aliases.short_name)
  end
  local method = "call'.Take" .. describe(result.type)
  return result.type.optional and "call'.TakeOption(" .. method .. ")" or method .. "()"
end

local function chain(start, links, indent)
  local line = start .. table.concat(links)
  if #indent + #line <= WIDTH then
    return indent .. line
  end
  return indent .. start .. "\n" .. indent .. "    " .. join(links, "\n    " .. indent)
end

function fs.body(fn, twin)
  local indent, start = INDENT .. "    ", "Call.Start(" .. fn.id .. "UL)"
  local links = map(fn.parameters, function(parameter)
    return pack(parameter, twin)
  end)
  local outputs = filter(fn.results, function(result)
    return not result.is_argument
  end)
  links[#links + 1] = ".Run(" .. (#outputs > 0 and #outputs or "") .. ")"
  if #outputs == 0 then
    return chain(start, links, indent) .. (#fn.results > 0 and "\n" .. indent .. join(fn.results, ", ", take) or "")
  elseif #fn.results == 1 and not outputs[1].type.optional then
    links[#links + 1] = take(outputs[1]):sub(#"call'" + 1)
    return chain(start, links, indent)
  end
  return ("%slet call' =\n%s\n\n%s%s"):format(indent, chain(start, links, indent .. "    "), indent,
    join(fn.results, ", ", take))
end

local function header(start, fn, twin, receiver)
  local list = map(filter(concat(fn.required, fn.defaulted), function(parameter)
    return parameter ~= receiver
  end), function(parameter)
    return declare(parameter, twin)
  end)
  local result = #fn.results > 0 and join(fn.results, " * ", result_type) or "unit"
  if receiver and fn.property then
    return start .. ": " .. result
  end
  local line = start .. "(" .. join(list, ", ") .. ") : " .. result
  if #INDENT + #line + #" =" <= WIDTH or #list == 0 then
    return line
  end
  line = ("%s\n    (\n        %s\n    ) : %s"):format(start, join(list, ",\n        "), result)
  return (line:gsub("\n", "\n" .. INDENT))
end

function fs.static_header(fn, name, twin)
  return header("static member " .. name, fn, twin)
end

function fs.method_header(fn, name, twin)
  return header("member " .. identifier(fn.receiver.short_name) .. "." .. name, fn, twin, fn.receiver)
end

local function default_text(value)
  if value.kind == "list" then
    return "[" .. join(value.items, ", ", default_text) .. "]"
  end
  return value.kind == "string" and '"' .. value.text .. '"' or value.text
end

-- What the member's header does not say: the operator, and the defaults that are not None.
local function summary(fn)
  local unusual = filter(fn.defaulted, function(parameter)
    return parameter.default.kind ~= "none"
  end)
  return fn.name .. (#unusual > 0 and ", where by default " or "") .. join(unusual, ", ", function(parameter)
    return parameter.short_name .. " = " .. default_text(parameter.default)
  end) .. "."
end

-- The compiler escapes a comment for XML unless it starts with `<`, which none of these can.
function fs.doc(fn, brief)
  local lines = fn.doc and wrap(comment(fn.doc:gsub("^%l", string.upper)), WIDTH - #INDENT - 4) or {}
  lines[#lines + 1] = comment(brief and not fn.doc and "The operator " .. summary(fn) or fn.plain_schema)
  return "/// " .. join(lines, "\n" .. INDENT .. "/// ")
end

return fs
