-- Go has no overloads and no optional arguments, so the everyday calls have second names. Each takes no
-- options and panics, so that it chains. A form is { name, is_method, parameters, arguments, what }.
local go = require("spelling")
local notation = require("../common/notation")
local types = require("types")

local short_forms = {}

local function has_only_keywords(fn)
  return #filter(fn.defaulted, function(parameter) return not parameter.keyword_only end) == 0
end

-- With the required parameters, less `left_out`. `spread` is variadic.
local function form_of(fn, name, what, spread, left_out)
  local form = { name = name, what = what, is_method = fn.has_method, parameters = {}, arguments = {} }
  for _, parameter in ipairs(fn.required) do
    local is_receiver = form.is_method and parameter == fn.receiver
    table.insert(form.arguments, is_receiver and "t" or go.variable(parameter))
    if not is_receiver and parameter ~= left_out then
      table.insert(form.parameters, go.variable(parameter) .. " "
        .. (parameter == spread and "..." .. types.spell(parameter.type.bare.element) or go.parameter_type(parameter)))
    end
  end
  return form
end

-- Python spreads a list of integers that is the only positional parameter: zeros(2, 3), x.view(-1).
local function spread(fn)
  local last = fn.required[#fn.required]
  return last and last.type.key == "int_list" and #fn.required == (fn.has_method and 2 or 1) and has_only_keywords(fn)
    and form_of(fn, go.name(fn) .. "Of", "with its list spread out and no options", last)
end

local function is_everyday(fn)
  return fn.variant == "functional" and #fn.python_names > 0
end

local function factory(fn)
  local takes_tensor = #filter(fn.required, function(parameter) return parameter.type.kind == "object" end) > 0
  local last = fn.required[#fn.required]
  return is_everyday(fn) and not takes_tensor and fn.results[1].type.key == "tensor"
    and form_of(fn, go.name(fn) .. "Of", "with no options", last and last.type.key == "int_list" and last)
end

local function is_dim(parameter)
  return parameter and parameter.name == "dim" and parameter.type.kind == "int"
end

-- For an operator whose first option is its dimension: x.ArgmaxAlong(1), CatAlong(1, a, b).
local function along_option(fn)
  local dim, list = fn.defaulted[1], not fn.has_method and fn.required[1]
  if not (is_everyday(fn) and is_dim(dim))
    or not fn.has_method and (#fn.required ~= 1 or list.type.key ~= "tensor_list") then
    return false
  end
  local form = form_of(fn, go.name(fn) .. "Along", "with its dimension and no other option", list)
  local value = go.parameter_type(dim):find("^Opt") and "Some(dim)" or "dim"
  table.insert(form.parameters, list and 1 or #form.parameters + 1, dim.type.bare.element and "dim ...int" or "dim int")
  table.insert(form.arguments, go.name(fn) .. "Options{Dim: " .. value .. "}")
  return form
end

-- For an overload that requires only a list of dimensions: x.SumAlong(0, 1).
local function along_list(fn)
  local dim, stem = fn.required[2], fn.short_name:match("^(.*)_dim$")
  for _, name in ipairs(stem and fn.overloads or {}) do
    local rival = notation.operator(name)
    if rival and rival.short_name == stem and along_option(rival) then
      return false
    end
  end
  return stem and is_everyday(fn) and fn.has_method and #fn.required == 2 and is_dim(dim) and dim.type.bare.element
    and form_of(fn, pascal(stem) .. "Along", "with its dimensions spread out and no options", dim)
end

-- Gives one or false.
short_forms.of = remember(function(fn)
  return fn.is_operator and fn.visibility == "public" and #fn.results > 0
    and (spread(fn) or along_list(fn) or along_option(fn) or factory(fn)) or false
end)

function short_forms.signature(fn)
  local form = short_forms.of(fn)
  return ("func %s%s(%s)%s"):format(form.is_method and "(t *Tensor) " or "", form.name, join(form.parameters, ", "),
    go.results(fn, nil, false))
end

return short_forms
