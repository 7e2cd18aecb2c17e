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
    accepts = CONVERTED[type] or { type:match("^Optional<(.*)>$") },
  }
end

local function call(fn, name, receiver)
  local arguments = map(filter(concat(fn.required, fn.defaulted), function(parameter)
    return parameter ~= receiver
  end), argument)
  local object = receiver and { parameter = receiver, type = receiver.type.name, positional = true }
  return {
    name = (receiver and receiver.type.name or "torch") .. "." .. name,
    is_method = receiver ~= nil,
    inline_labels = true,
    arguments = concat({ object }, arguments),
    results = map(fn.results, function(result)
      return { result = result, type = fs.result_type(result) }
    end),
  }
end

local function calls(fn)
  local all = {}
  local function add(name, method_name)
    all[#all + 1] = call(fn, name)
    all[#all + 1] = fs.has_method(fn) and call(fn, method_name, fn.receiver) or nil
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
