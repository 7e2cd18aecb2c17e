-- How Go spells the IR's functions. types.lua spells its types, and explains `place`.
local types = require("types")

local go = {}

-- Go's words, and the names that generated functions use.
local reserved = set([[
  break case chan const continue default defer else fallthrough for func go goto if import
  interface map package range return select struct switch type var
  any bool byte error float64 int len nil string
  c call check err given o options t
]])

local function is_package(name)
  for _, namespace in ipairs(api.namespaces) do
    if name == types.package(namespace.name) then
      return true
    end
  end
  return name == settings.package
end

local variable = remember(function(short_name)
  local name = camel(short_name)
  return (reserved[name] or is_package(name) or name:find("^r%d+$")) and name .. "_" or name
end)

function go.variable(record)
  return variable(record.short_name)
end

function go.name(fn)
  return fn.class_name or (fn.visibility == "internal" and camel or pascal)(fn.short_name)
end

-- The package that has it: a namespace, "private", or false for the main one.
function go.home(fn)
  return fn.visibility == "private" and "private" or fn.namespace
end

function go.has_function(fn)
  return fn.role ~= "method" or not fn.has_method
end

-- In a namespace, only a call whose failure is an ordinary event returns an error.
function go.panics(fn)
  return fn.namespace and not set(join(fn.tags, " ")).fallible
end

-- A tensor's methods panic so that they chain.
function go.method_panics(fn)
  return fn.receiver.type.key == "tensor" or go.panics(fn)
end

function go.receiver(object_name)
  return object_name == "Tensor" and "t" or "o"
end

-- How an argument can be absent: not at all (""), by being nil, or as an Opt. A slice or a map
-- needs an Opt only where None and the default differ.
local function absence(parameter)
  local type, default = parameter.type, parameter.default
  if not (type.optional or default) or types.is_object(type.bare) then
    return ""
  end
  local three_ways = types.is_collection(type.bare) and type.optional and default and default.kind ~= "none"
  return types.can_be_nil(type.bare) and not three_ways and "OrNil" or "Opt"
end

function go.parameter_type(parameter, place)
  return (absence(parameter) == "Opt" and types.opt or types.spell)(parameter.type.bare, place)
end

-- The name of the options inside the function, and of a required argument.
function go.options_variable(fn)
  return go.has_function(fn) and "o" or "given"
end

local function argument(fn, parameter)
  if parameter == fn.receiver and not go.has_function(fn) then
    return go.receiver(parameter.type.name) .. (parameter.subtype and "." .. parameter.type.name or "")
  end
  return go.variable(parameter)
end

function go.put(fn, parameter)
  local value = parameter.default and go.options_variable(fn) .. "." .. pascal(parameter.short_name)
    or argument(fn, parameter)
  if parameter.type.callback and parameter.type.namespace then -- the main package cannot see its method
    return ("call.PutCallback(c, %s == nil, %s.serve)"):format(value, value)
  end
  return ("call.%s(c, %s)"):format(types.writer(parameter.type.bare, absence(parameter)), value)
end

function go.takes(fn, place)
  return map(fn.results, function(result)
    local taken = result.is_argument and argument(fn, result.aliases)
      or "call." .. types.reader(result.type, place) .. "(c)"
    return result.subtype and result.subtype .. "{" .. taken .. "}" or taken
  end)
end

local function parameters(fn, place, left_out)
  local list = {}
  for _, parameter in ipairs(fn.required) do
    if parameter ~= left_out then
      list[#list + 1] = go.variable(parameter) .. " " .. go.parameter_type(parameter, place)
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
    for _, parameter in ipairs(fn.parameters) do
      if not parameter.default and go.variable(parameter) == go.variable(result) then
        return false
      end
    end
    if not result.name then
      return false
    end
  end
  return #fn.results > 1
end

local function after_parameters(list)
  return #list > 1 and " (" .. join(list, ", ") .. ")" or #list == 1 and " " .. list[1] or ""
end

function go.results(fn, place, with_error)
  local named = names_results(fn)
  local list = map(fn.results, function(result)
    return (named and go.variable(result) .. " " or "") .. types.of(result, place)
  end)
  if with_error then
    list[#list + 1] = named and "err error" or "error"
  end
  return after_parameters(list)
end

function go.signature(fn, place)
  return "func " .. go.name(fn) .. parameters(fn, place) .. go.results(fn, place, not go.panics(fn))
end

-- The type that has it as a method.
function go.owner(fn)
  return fn.receiver.subtype or fn.receiver.type.name
end

function go.method_signature(fn, place, name)
  return ("func (%s %s) %s%s%s"):format(go.receiver(fn.receiver.type.name), types.of(fn.receiver, place),
    pascal(name or fn.method_name), parameters(fn, place, fn.receiver), go.results(fn, place, not go.method_panics(fn)))
end

-- A call of its function, or else of its method, with the same arguments.
function go.forward(fn)
  local list = map(fn.required, function(parameter)
    return parameter == fn.receiver and go.receiver(parameter.type.name) or go.variable(parameter)
  end)
  local callee = go.has_function(fn) and go.name(fn) or table.remove(list, 1) .. "." .. pascal(fn.method_name)
  if #fn.defaulted > 0 then
    list[#list + 1] = "options..."
  end
  return callee .. "(" .. join(list, ", ") .. ")"
end

-- A callback takes what `receive` returns, and returns what `reply` takes.
function go.callback_type(callback, place)
  local inputs = join(callback.parameters, ", ", function(parameter)
    return go.variable(parameter) .. " " .. types.result(parameter.type, place)
  end)
  local outputs = map(callback.reply.parameters, function(parameter)
    return go.parameter_type(parameter, place)
  end)
  return "func(" .. inputs .. ")" .. after_parameters(outputs)
end

-- Whether it is the method by which its object prints. Tensor's is in the runtime.
function go.prints(fn)
  if fn.has_method and fn.receiver.type.key ~= "tensor" then
    return #filter(api.object_types, function(object) return object.printer == fn end) > 0
  end
  return false
end

-- These report on memory, so they must not count a tensor that has been freed and not yet released.
local counts_memory = set("empty_cache live_bytes live_handles memory_stats")

function go.counts_memory(fn)
  return counts_memory[fn.name]
end

-- A script or an operator that is called by name may write to its dynamic arguments.
function go.may_write(fn)
  for _, parameter in ipairs(fn.parameters) do
    if parameter.mutated or parameter.type.kind == "any" and not set(join(fn.tags, " ")).repeatable then
      return true
    end
  end
  return false
end

function go.doc(name, text, indent)
  return "// " .. join(wrap(utf8_comment(name .. " " .. text), 96), indent and "\n" .. indent .. "// " or "\n// ")
end

-- The last lines of a function's comment.
function go.footer(fn)
  return (fn.link and "\n//\n// See " .. fn.link or "")
    .. (fn.deprecated and "\n//\n// Deprecated: " .. fn.deprecated or "")
end

return go
