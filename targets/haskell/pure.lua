-- How Torch.Pure spells a function, which is its twin in IO with the tensors unwrapped and wrapped again.
local hs = require("spelling")

local pure = {}

-- The methods of Floating, which stand for the operators of their names, as `abs` of Num does.
pure.floating = set("acos acosh asin asinh atan atanh cos cosh exp log sin sinh sqrt tan tanh")

function pure.is_method(fn)
  return pure.floating[hs.name(fn)] or hs.name(fn) == "abs"
end

function pure.has_tensors(record)
  return record.type.kind == "object"
end

-- `leaf` for each tensor of a type, which may be in lists and Maybes.
local function converter(type, leaf, nested)
  local inner = type.optional and type.bare or type.element
  return inner and hs.applied(nested, "Pure.mapping", converter(inner, leaf, true)) or leaf
end

function pure.argument(parameter, variable, nested)
  return pure.has_tensors(parameter) and hs.applied(nested, converter(parameter.type, "Pure.held"), variable)
    or variable
end

function pure.results(fn)
  if not filter(fn.results, pure.has_tensors)[1] then
    return "Prelude.id"
  elseif #fn.results == 1 then
    return converter(fn.results[1].type, "Pure.Held", true)
  end
  local names = map(fn.results, function(_, place)
    return "result_" .. place
  end)
  return ("(\\%s -> %s)"):format(hs.tuple(names), hs.tuple(map(fn.results, function(result, place)
    return pure.has_tensors(result) and converter(result.type, "Pure.Held") .. " " .. names[place] or names[place]
  end)))
end

-- Any other record of options is the one of IO.
function pure.has_own_options(fn)
  return #filter(fn.defaulted, pure.has_tensors) > 0
end

-- The modules of functions, each as `{ key, items }`.
function pure.parts()
  return group(filter(concat(api.runtime, api.operators), function(fn)
    return fn.is_pure and not pure.is_method(fn)
  end), function(fn)
    return "Pure." .. pascal(letter_range(fn, "a-c d-k l-m n-r s-z"))
  end)
end

return pure
