-- How Go programs call the binding, for `atenbind diff`.
local go = require("spelling")
local short_forms = require("short_forms")
local types = require("types")

local function argument(parameter)
  local type = go.parameter_type(parameter)
  local is_any = type == "Scalar" or type == "any"
  return {
    parameter = parameter,
    type = type,
    label = parameter.default and pascal(parameter.short_name),
    positional = not parameter.default,
    accepts = is_any and { "bool", "int", "float64", "Scalar" },
    coerces = is_any and { "*" },
  }
end

local function call(fn, name, receiver)
  local others = filter(fn.parameters, function(parameter)
    return parameter ~= receiver
  end)
  return {
    name = name,
    also = { go.name(fn) .. "Options", short_forms.of(fn) and short_forms.of(fn).name or nil },
    is_method = receiver ~= nil,
    arguments = map(concat({ receiver }, others), argument),
    results = map(fn.results, function(result)
      return { result = result, type = types.result(result.type) }
    end),
  }
end

return {
  sources = ".go",
  calls = function(fn)
    local calls = go.has_function(fn) and { call(fn, types.package(go.home(fn)) .. "." .. go.name(fn)) } or {}
    if fn.has_method then
      calls[#calls + 1] = call(fn, fn.receiver.type.name .. "." .. pascal(fn.method_name), fn.receiver)
    end
    return calls
  end,
  member = function(_, member)
    return pascal(member.qualified_name)
  end,
}
