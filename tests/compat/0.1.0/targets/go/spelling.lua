-- How Go spells the IR. `prefix` is "" in the main package, and its name and a dot elsewhere.
local go = {}

-- Go's words, and the names that generated functions use.
local reserved = set([[
  break case chan const continue default defer else fallthrough for func go goto if import
  interface map package range return select struct switch type var
  any bool byte error float64 int len nil string
  begin c check err o options t
]])

function go.variable(record)
  local name = camel(record.short_name)
  return (reserved[name] or name == settings.package or name:find("^r%d+$")) and name .. "_" or name
end

function go.name(fn)
  return (fn.visibility == "internal" and camel or pascal)(fn.short_name)
end

local builtin = { any = "any", bool = "bool", bytes = "[]byte", float = "float64", int = "int", string = "string" }
local own = { device = "%sDevice", scalar = "%sScalar", enum = "%s%s", object = "*%s%s" }

-- The type without its `optional`.
function go.type(type, prefix)
  type = type.plain or type
  if type.element then
    return "[]" .. go.type(type.element, prefix)
  end
  return builtin[type.kind] or lookup(own, type):format(prefix, type.name)
end

function go.can_be_nil(type)
  return type.element or type.kind == "object" or type.kind == "scalar" or type.kind == "any"
end

-- How an argument can be absent: not at all (""), by being nil, or as an Opt. A slice needs an
-- Opt only where None and the default differ.
local function absence(parameter)
  local type, default = parameter.type, parameter.default
  if not (type.optional or default) or (type.kind == "object" and not type.element) then
    return ""
  end
  local three_ways = type.element and type.optional and default and default.kind ~= "none"
  return go.can_be_nil(type) and not three_ways and "OrNil" or "Opt"
end

function go.parameter_type(parameter, prefix)
  local type = go.type(parameter.type, prefix)
  return absence(parameter) == "Opt" and prefix .. "Opt[" .. type .. "]" or type
end

function go.put(parameter)
  local value = parameter.default and "o." .. pascal(parameter.short_name) or go.variable(parameter)
  local type = parameter.type.plain or parameter.type
  return "c.put" .. pascal(type.key) .. absence(parameter) .. "(" .. value .. ")"
end

function go.take(result)
  local type = result.type.plain or result.type
  return result.is_argument and go.variable(result.aliases) or "c.take" .. pascal(type.key) .. "()"
end

function go.parameters(fn, prefix, left_out)
  local list = {}
  for _, parameter in ipairs(fn.required) do
    if parameter ~= left_out then
      list[#list + 1] = go.variable(parameter) .. " " .. go.parameter_type(parameter, prefix)
    end
  end
  if #fn.defaulted > 0 then
    list[#list + 1] = "options ..." .. go.name(fn) .. "Options"
  end
  return "(" .. join(list, ", ") .. ")"
end

-- Several results are named, if the schema names them and no parameter has taken a name.
local function names_results(fn)
  for _, result in ipairs(fn.results) do
    for _, parameter in ipairs(fn.required) do
      if go.variable(parameter) == go.variable(result) then
        return false
      end
    end
    if not result.name then
      return false
    end
  end
  return #fn.results > 1
end

function go.results(fn, prefix, with_error)
  local named = names_results(fn)
  local list = map(fn.results, function(result)
    return (named and go.variable(result) .. " " or "") .. go.type(result.type, prefix)
  end)
  if with_error then
    list[#list + 1] = named and "err error" or "error"
  end
  return #list > 1 and " (" .. join(list, ", ") .. ")" or #list == 1 and " " .. list[1] or "", named
end

function go.signature(fn, prefix)
  return "func " .. go.name(fn) .. go.parameters(fn, prefix) .. go.results(fn, prefix, true)
end

-- Go cannot add methods to a type of another package, so private operators have none.
function go.has_method(fn)
  return fn.receiver and fn.visibility == "public"
end

-- A tensor's methods panic so that they chain. Those of other objects return an error.
function go.method_panics(fn)
  return fn.receiver.type.key == "tensor"
end

function go.method_signature(fn)
  local panics = go.method_panics(fn)
  return ("func (%s %s) %s%s%s"):format(panics and "t" or "o", go.type(fn.receiver.type, ""),
    pascal(fn.method_name), go.parameters(fn, "", fn.receiver), (go.results(fn, "", not panics)))
end

function go.forward(fn)
  local list = map(fn.required, function(parameter)
    return parameter == fn.receiver and (go.method_panics(fn) and "t" or "o") or go.variable(parameter)
  end)
  if #fn.defaulted > 0 then
    list[#list + 1] = "options..."
  end
  return go.name(fn) .. "(" .. join(list, ", ") .. ")"
end

return go
