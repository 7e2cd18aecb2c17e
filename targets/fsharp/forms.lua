-- The other forms of a function that takes a list of integers or None. A form's `spell` gives false for a parameter
-- that it leaves alone, and else its `type` and the `link` that passes it. It may also give `names` for the
-- parameter's parts, and an `attribute`.
local fs = require("spelling")

local forms = {}

local MOST_SIZES = 4

local function takes_ints(parameter)
  return parameter.type.bare.key == "int_list"
end

local function link(method, parameter, arguments)
  return method .. (parameter.default and "OrDefault" or "") .. "(" .. arguments .. ")"
end

-- F# converts a list literal to Ints only in a call to an overloaded method, and never converts [].
forms.lists = {
  spell = function(parameter, name)
    return takes_ints(parameter) and { type = "int list", link = link("LiteralList", parameter, name) }
  end,
}

forms.has_lists = remember(function(fn)
  return #filter(fn.parameters, takes_ints) > 0
end)

-- A bare None has no type yet when F# looks for a conversion, so it needs an overload.
forms.options = {
  spell = function(parameter, name)
    local passed = (parameter.default and "OrDefault(Option.map optional " or "(optional ") .. name .. ")"
    return fs.needs_none(parameter) and {
      type = fs.types.argument(parameter.type) .. " option",
      link = fs.types.method(parameter.type) .. "OrNone" .. passed,
    }
  end,
}

function forms.with_options(fn)
  return fn.visibility == "public" and fn.variant ~= "out" and filter(fn.parameters, fs.needs_none)[1]
    and { forms.options } or {}
end

-- One number stands for the N of an `int[N]`. A layer itself repeats a list of one as often as it needs.
local function repeating(is_repeated)
  return {
    spell = function(parameter, name)
      return takes_ints(parameter) and is_repeated(parameter)
        and { type = "int64", link = link("Repeated", parameter, name .. ", " .. math.max(parameter.size, 1)) }
    end,
  }
end

local of_layer = repeating(takes_ints)

local of_operator = repeating(function(parameter)
  return parameter.size > 0
end)

local spread = {
  spell = function(parameter, name)
    return takes_ints(parameter)
      and { attribute = "[<System.ParamArray>] ", type = "int64[]", link = "IntArray(" .. name .. ")" }
  end,
}

-- F# has no optional parameters after a ParamArray, so a function with options has a form for each count.
local counted = {}
forms.counted = counted

for count = 1, MOST_SIZES do
  counted[count] = {
    spell = function(parameter)
      if not takes_ints(parameter) then
        return false
      end
      local names = {}
      for place = 1, count do
        names[place] = parameter.short_name .. place - 1
      end
      return { names = names, type = "int64", link = "IntArray([| " .. join(names, "; ") .. " |])" }
    end,
  }
end

-- Python's rule: the list is the only parameter that may be given by position.
function forms.is_spread(fn)
  local by_position = filter(fn.parameters, function(parameter)
    return parameter ~= fn.receiver and not (parameter.keyword_only and parameter.default)
  end)
  local only = #by_position == 1 and by_position[1]
  return only and takes_ints(only) and not only.default and only.size == 0
    and #filter(fn.parameters, takes_ints) == 1
end

-- Those that take plain numbers in place of lists, for what Python's users know.
function forms.with_numbers(fn)
  if fn.visibility ~= "public" or fn.variant == "out" or #fn.python_names == 0 or not forms.has_lists(fn) then
    return {}
  elseif fn.class_name then
    return { of_layer }
  elseif forms.is_spread(fn) then
    return #fn.defaulted > 0 and counted or { spread }
  end
  return #filter(fn.parameters, function(parameter)
    return of_operator.spell(parameter, "")
  end) > 0 and { of_operator } or {}
end

local NUMBERS = set("any float int scalar")

-- Whether another overload takes a number where this form does, as `hsplit 2` does. That one keeps the call.
function forms.is_rivalled(fn, form, rivals)
  for place, parameter in ipairs(fn.parameters) do
    for _, rival in ipairs(form.spell(parameter, "") and rivals or {}) do
      local other = rival.parameters[place]
      if other and NUMBERS[other.type.bare.key] then
        return true
      end
    end
  end
  return false
end

return forms
