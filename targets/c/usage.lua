-- How C programs call the shim, for `atenbind diff`.
local c = require("spelling")

-- C converts among all of these without a word, handles included.
local numbers = map(filter(api.types, function(type)
  return not type.optional and not type.element and set("bool int float enum object")[type.kind]
end), function(type)
  return type.c_type
end)

local WIDENS = { int = { "bool" }, float = { "bool", "int64_t" }, enum = { "int64_t" } }

local function argument(parameter)
  local type = parameter.type
  local spelling = parameter.default and type.c_optional_type or type.c_type
  local is_number = not type.element and (type.kind == "object" or spelling ~= type.c_optional_type)
    and set("bool int float enum object")[type.kind]
  return {
    parameter = parameter,
    type = spelling,
    label = parameter.default and c.name(parameter),
    positional = not parameter.default,
    accepts = is_number and WIDENS[type.kind],
    coerces = is_number and numbers,
  }
end

local function calls(fn)
  local options = #fn.defaulted > 0 and { { type = "options", positional = true } } or {}
  return { {
    name = fn.symbol,
    also = { fn.symbol .. "_options" },
    arguments = concat(map(fn.required, argument), options, map(fn.defaulted, argument)),
    results = map(fn.outputs, function(result)
      return { result = result, type = result.type.c_type }
    end),
  } }
end

return {
  sources = ".c .h .cc .cpp .cxx .hpp .m .mm .cu",
  calls = calls,
  member = function(enum, member)
    return "ATB_" .. (enum.name == "ScalarType" and "dtype_" .. member.short_name or member.qualified_name):upper()
  end,
}
