-- How C spells the IR: names, prototypes, and the packing of arguments.
local c = {}

-- The words of C and C++, macros that system headers define, and the names that the functions use.
local reserved = set([[
  alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t
  char32_t char8_t class co_await co_return co_yield compl complex concept const const_cast
  consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum
  errno explicit export extern false far float for friend goto if imaginary inline int int32_t
  int64_t interface linux long mutable namespace near new noexcept noreturn not not_eq nullptr
  operator or or_eq private protected public register reinterpret_cast requires restrict return
  short signed sizeof small static static_assert static_cast stderr stdin stdout struct switch
  template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unix
  unsigned using virtual void volatile wchar_t while xor xor_eq
  arguments options omitted strlen
]])

local identifier = remember(function(name)
  return (reserved[name] or name:find("^atb_")) and name .. "_" or name
end)

function c.name(record)
  return identifier(record.short_name)
end

local function doxygen(text, indent)
  text = comment(text):gsub("[\\@<>&#%%$]", "\\%0")
  return "/// " .. join(wrap(text, 96 - #indent), "\n" .. indent .. "/// ")
end

-- The comment above a declaration, from plain text.
function c.documented(text)
  return doxygen(text, "")
end

-- The same inside braces. Many options share a sentence.
c.documented_member = remember(function(text)
  return doxygen(text, "  ")
end)

function c.declare(type, name)
  return type .. (type:sub(-1) == "*" and "" or " ") .. name
end

-- A result's place is named after it, with underscores until no parameter has that name.
function c.output_name(fn, result)
  local name = c.name(result)
  for _ = 1, 2 do
    for _, parameter in ipairs(fn.required) do
      name = c.name(parameter) == name and name .. "_" or name
    end
  end
  return name
end

c.prototype = remember(function(fn)
  local names = concat(map(fn.outputs, function(result)
    return c.output_name(fn, result)
  end), map(fn.required, c.name), { "options" })
  local list = join(fn.c_types, ", ", function(type, index)
    return c.declare(type, names[index])
  end)
  return "atb_error *" .. fn.symbol .. "(" .. (list ~= "" and list or "void") .. ")"
end)

-- The parameters of a function that a callback points to.
function c.callback_parameters(callback)
  return join(concat({ "void *data" }, map(callback.receive.outputs, function(result)
    return c.declare(result.type.c_type, c.name(result))
  end)), ", ")
end

-- Octal, because a hexadecimal escape would swallow the digits after it.
function c.string(text)
  return quote(text, function(_, character)
    return (character:gsub(".", function(byte)
      return ("\\%03o"):format(byte:byte())
    end))
  end)
end

local tags = {
  bool = "ATB_BOOL", int = "ATB_INT", enum = "ATB_INT", float = "ATB_FLOAT", object = "ATB_HANDLE",
  device = "ATB_DEVICE", string = "ATB_STRING", bytes = "ATB_BYTES",
  bool_list = "ATB_BOOLS", int_list = "ATB_INTS", float_list = "ATB_FLOATS",
  string_list = "ATB_STRINGS",
}

local function is_tagged(type)
  return type.bare.c_type == "atb_value" or type.bare.c_type == "atb_scalar"
end

local function tag_of(type)
  if type.element and type.kind == "object" then
    return "ATB_HANDLES"
  end
  return type.element and is_tagged(type.element) and "ATB_LIST" or lookup(tags, type)
end

local packers = { float = "REAL", device = "DEVICE", string = "STRING" }

-- An initializer for the atb_value of an argument.
function c.pack(parameter)
  local type = parameter.type.bare
  local value = (parameter.default and "options->" or "") .. c.name(parameter)
  if is_tagged(type) then
    return value
  elseif type.kind == "loan" then
    return "atb_lend(NULL, NULL, " .. value .. ")"
  elseif type.callback then
    return ("atb_lend(atb_adapt_%s, (atb_any_function)%s.function, (atb_loan){%s.data, %s.release})"):format(
      type.key, value, value, value)
  end
  local tag = tag_of(type)
  if tag == "ATB_HANDLE" then
    tag = parameter.default and "IF_NONZERO(" .. value .. ")" or tag
  elseif parameter.default or parameter.type.optional then
    tag, value = "IF_GIVEN(" .. value .. ", " .. tag .. ")", value .. ".value"
  end
  if type.element or type.kind == "bytes" then
    local data, count = ".items, ", ".count)"
    if not type.element then
      data, count = ".data, ", ".size)"
    end
    return "DATA(" .. tag .. ", " .. value .. data .. value .. count
  end
  return (packers[type.kind] or "INTEGER") .. "(" .. tag .. ", " .. value .. ")"
end

function c.default(value)
  if not value then
    return "{0}"
  elseif value.kind == "none" then
    return "INTEGER(ATB_NONE, 0)"
  elseif value.kind == "string" then
    return ("DATA(ATB_STRING, %s, %d)"):format(c.string(value.text), #value.text)
  elseif value.kind == "list" then
    local items = #value.items > 0 and "((const atb_value[]){" .. join(value.items, ", ", c.default) .. "})"
    return ("DATA(ATB_LIST, %s, %d)"):format(items or "NULL", #value.items)
  end
  local text = value.member and value.member.value or value.text
  text = text == "-9223372036854775808" and "INT64_MIN" or text
  return ("%s(%s, %s)"):format(packers[value.kind] or "INTEGER", tags[value.kind], text)
end

local letters = { object = "h", bool = "b", int = "i", enum = "e", float = "f", device = "d", string = "s" }

local function letter_of(type)
  if is_tagged(type) then
    return "v"
  end
  return type.element and letter_of(type.element.bare):upper() or lookup(letters, type)
end

-- What tells atb_invoke how to store a result.
function c.output_letter(result)
  local type = result.type
  return (type.c_type ~= type.bare.c_type and "?" or "") .. letter_of(type.bare)
end

-- The statement that frees the memory of a value which a callback was given, or false.
function c.release(result)
  local type, name = result.type.bare, c.name(result)
  name = result.type.c_type ~= type.c_type and name .. ".value" or name
  if is_tagged(type) then
    return "atb_value_free(&" .. name .. ");"
  elseif type.element and type.kind == "string" then
    return ("atb_free_strings(%s.items, %s.count);"):format(name, name)
  end
  local memory = type.element and name .. ".items" or type.kind == "string" and name
  return memory and "atb_memory_free(" .. memory .. ");"
end

return c
