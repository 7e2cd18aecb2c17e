-- The forms that take their arguments as Python lets one write them. Each yields, so that it changes no other
-- call, and has a `short`: its `variadic` list, the `bare` parameters that have no label, and the `numbers` that
-- stand for lists.
local swift = require("spelling")

local short_forms = {}

local function sole_argument(fn)
  local others = filter(fn.required, function(parameter)
    return parameter ~= fn.receiver
  end)
  return #others == 1 and others[1]
end

-- An operator that requires only a list of integers also takes them one by one, as in x.view(2, -1),
-- unless a number there means something else to an overload, as in x.split(2).
local function variadic(fn)
  local list = fn.is_operator and #fn.required <= 2 and sole_argument(fn)
  if not list or list.type.key ~= "int_list" or list.size > 0 or list.keyword_only then
    return false
  end
  for _, rival in ipairs(swift.rivals(fn)) do
    local other = sole_argument(rival)
    if other and (other.type.kind == "int" or other.type.kind == "scalar") then
      return false
    end
  end
  return list
end

-- A set of the parameters, or false if there are none.
local function chosen(parameters, test)
  local found = false
  for _, parameter in ipairs(filter(parameters, test)) do
    found = found or {}
    found[parameter] = true
  end
  return found
end

local function bare(fn)
  return chosen(fn.required, function(parameter)
    return parameter.type.key == "int" and not parameter.keyword_only and swift.label(fn, parameter)
  end)
end

local function is_number_in_a_rival(fn, parameter)
  return #filter(swift.rivals(fn), function(rival)
    return chosen(rival.parameters, function(other)
      return other.name == parameter.name and other.type.bare.key == "int"
    end)
  end) > 0
end

-- One number stands for the N of an `int[N]`. A layer itself repeats a list of one as often as it needs.
local function numbers(fn)
  return chosen(fn.parameters, function(parameter)
    return parameter.type.bare.key == "int_list" and (parameter.size > 0 or fn.class_name)
      and not is_number_in_a_rival(fn, parameter)
  end)
end

local NONE = {}

local shorts = remember(function(fn)
  local list = { variadic(fn) and { variadic = variadic(fn), bare = NONE, numbers = NONE } or nil }
  if fn.variant ~= "out" and (fn.class_name or fn.is_operator and #fn.python_names > 0) then
    local integers, sizes = bare(fn), numbers(fn)
    list[#list + 1] = integers and { bare = integers, numbers = NONE } or nil
    list[#list + 1] = sizes and { bare = NONE, numbers = sizes } or nil
    list[#list + 1] = integers and sizes and { bare = integers, numbers = sizes } or nil
  end
  return list
end)

-- The twins of a form that has its family's name, or its class's.
function short_forms.of(form)
  local fn, twins = form.fn, {}
  if fn.visibility ~= "public" or form.name ~= (fn.class_name or fn.is_operator and swift.word(fn.family_name)) then
    return twins
  end
  for _, short in ipairs(shorts(fn)) do
    if short.variadic and (form.receiver or not fn.receiver) or not short.variadic and not form.yields then
      twins[#twins + 1] = {
        fn = fn, name = form.name, owner = form.owner, receiver = form.receiver, first = form.first or form,
        yields = true, short = short,
      }
    end
  end
  return twins
end

-- A parameter's label and type in a form, if they are not the usual ones.
function short_forms.spell(form, parameter)
  local short = form.short
  if not short then
    return nil
  elseif parameter == short.variadic then
    return "_", "Int..."
  elseif short.bare[parameter] then
    return "_", "Int"
  elseif short.numbers[parameter] then
    return swift.label(form.fn, parameter) or "_", parameter.default and "Int? = nil" or "Int"
  end
end

-- What a form passes on for one of its variables.
function short_forms.argument(form, parameter, variable)
  if not (form.short and form.short.numbers[parameter]) then
    return variable
  end
  local item = parameter.default and "$0" or variable
  local list = "[" .. item:rep(math.max(parameter.size, 1), ", ") .. "]"
  if not parameter.default then
    return list
  end
  local usual = parameter.default.kind ~= "none" and " ?? " .. swift.default(parameter.default, parameter.type) or ""
  return ("%s.map { %s }%s"):format(variable, list, usual)
end

return short_forms
