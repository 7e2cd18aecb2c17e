-- How Haskell programs call the binding, for `atenbind diff`.
local hs = require("spelling")

local function calls(fn)
  local fields = map(fn.defaulted, function(parameter)
    return hs.field(fn, parameter)
  end)
  return { {
    name = hs.home(fn) .. "." .. hs.name(fn),
    also = #fields > 0 and concat({ hs.name_with(fn), hs.options(fn), hs.options_type(fn) }, fields),
    arguments = map(fn.parameters, function(parameter)
      return {
        parameter = parameter,
        type = hs.type(parameter.type),
        label = parameter.default and hs.field(fn, parameter),
        positional = not parameter.default,
      }
    end),
    results = map(fn.results, function(result)
      return { result = result, type = hs.type(result.type) }
    end),
  } }
end

return {
  sources = ".hs .lhs .hsc",
  calls = calls,
  member = function(_, member)
    return hs.member(member)
  end,
}
