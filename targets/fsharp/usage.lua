-- How F# programs call the binding, for `atenbind diff`.
local fs = require("spelling")

-- What op_Implicit and the language's own widening convert, as Runtime/Arguments.fs has it.
local CONVERTED = {
  Scalar = { "bool", "int64", "float" },
  ["Optional<Scalar>"] = { "Scalar", "bool", "int64", "float" },
  -- A list would need two conversions to become one of these.
  ["Optional<seq<Tensor>>"] = {},
  ["Optional<seq<Tensor option>>"] = {},
  ["Optional<seq<Scalar>>"] = {},
  ["Optional<seq<bool>>"] = {},
}

local function argument(parameter)
  local type = fs.argument_type(parameter)
  return {
    parameter = parameter,
    type = type,
    label = parameter.short_name,
    positional = true,
    accepts = CONVERTED[type] or { fs.needs_none(parameter) and fs.types.argument(parameter.type) or nil },
  }
end

local function call(fn, owner, name, receiver)
  local arguments = map(fs.parameters(fn, receiver), argument)
  local object = receiver and { parameter = receiver, type = owner, positional = true }
  return {
    name = owner .. "." .. name,
    is_method = receiver ~= nil,
    inline_labels = true,
    arguments = concat({ object }, arguments),
    results = map(fn.results, function(result)
      return { result = result, type = fs.result_type(result) }
    end),
  }
end

local function calls(fn)
  local all, home, object = {}, fs.owners(fn)
  local function add(name, method_name)
    all[#all + 1] = home and call(fn, home, name) or nil
    all[#all + 1] = object and call(fn, object, method_name, fn.receiver) or nil
  end
  add(fs.name(fn), fs.name(fn, fn.method_name))
  if fn.overloadable then
    add(fs.overload_name(fn), fs.overload_name(fn))
  end
  return all
end

return {
  sources = ".fs .fsx",
  calls = calls,
  member = function(enum, member)
    return enum.name .. "." .. fs.enum_member(member)
  end,
}
