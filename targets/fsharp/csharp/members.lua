-- What C# sees of a module of F#'s members, which it cannot call as they are. Each gets a C# extension member that
-- only passes its arguments on, so the two languages have one assembly of types and one runtime.
local docs = require("docs")
local forms = require("forms")
local fs = require("spelling")
local types = require("csharp/types")

local keywords = set([[
  abstract as base bool break byte case catch char checked class const continue decimal default delegate do double
  else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is
  lock long namespace new null object operator out override params private protected public readonly ref return sbyte
  sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
  ushort using virtual void volatile while
]])

local identifier = remember(function(name)
  name = name:gsub("`", "")
  return keywords[name] and "@" .. name or name:find("^%d") and "_" .. name or name
end)

local function escape(codepoint)
  return ("\\U%08X"):format(codepoint)
end

-- A default as a constant of C#, or false if it cannot be one.
local function constant(parameter)
  local default, type = parameter.default, parameter.type.bare
  if default.kind == "enum" then
    return types.given(type) .. "." .. identifier(fs.enum_member(default.member))
  elseif type.key == "string" then
    return quote(default.text, escape)
  end
  local is_finite = (type.key == "int" or type.key == "float") and default.text:find("%d$")
  return (type.key == "bool" or is_finite) and default.text
end

-- A parameter's `declaration`, and the `argument` for the F# member. Null leaves an argument out, but where None is
-- not the default, null is None, and the declaration has the default.
local function spell(parameter, fn)
  local type, name = parameter.type, identifier(parameter.short_name)
  local is_sizes = type.bare.key == "int_list"
  local given = is_sizes and "Sizes" or parameter == fs.generic_parameter(fn) and "TLayer" or types.of(parameter, true)
  local count = math.max(fn.class_name and 1 or parameter.size, 1)
  local function option(value)
    if is_sizes then
      return ("Option(%s?.ToInts(%d))"):format(value, count)
    end
    return types.pass({ optional = true, bare = type.bare }, value)
  end
  if not fs.needs_none(parameter) then
    if fs.may_be_left_out(parameter) then
      return { declaration = given .. "? " .. name .. " = null", argument = option(name) }
    end
    local argument = is_sizes and name .. ".ToInts(" .. count .. ")" or types.pass(type, name)
    return { declaration = given .. " " .. name, argument = argument }
  elseif not parameter.default then
    return { declaration = given .. "? " .. name, argument = "OrNone(" .. option(name) .. ")" }
  elseif constant(parameter) then
    local declaration = given .. "? " .. name .. " = " .. constant(parameter)
    return { declaration = declaration, argument = "Some(OrNone(" .. option(name) .. "))" }
  end
  local held = types.variable()
  return {
    declaration = ("Optional<%s>? %s = null"):format(given, name),
    argument = ("%s is { } %s ? Some(OrNone(%s)) : null"):format(name, held,
      option(("(%s.IsSome ? %s.Item : default(%s?))"):format(held, held, given))),
  }
end

local function result_type(fn)
  local function spelled(result)
    local aliased = result.is_argument and result.aliases
    if not aliased then
      return result.same_type and "TLayer" or types.of(result)
    end
    return types.given(aliased.type.bare) .. ((aliased.default or aliased.type.optional) and "?" or "")
  end
  if #fn.results <= 1 then
    return fn.results[1] and spelled(fn.results[1]) or "void"
  end
  return "(" .. join(fn.results, ", ", function(result)
    return spelled(result) .. " " .. identifier(result.short_name)
  end) .. ")"
end

local RECEIVER = "Self"

local function returned(fn, call, receiver)
  local function take(place, value)
    local result = fn.results[place]
    return result.is_argument and (result.aliases == receiver and RECEIVER or identifier(result.aliases.short_name))
      or types.take(result.type, value)
  end
  if #fn.results > 1 then
    return types.take_tuple(#fn.results, call, take)
  elseif #fn.results == 0 or fn.results[1].is_argument and fn.results[1].aliases.type.key == "tensor" then
    return call
  end
  return fn.results[1].is_argument and call .. " switch { _ => " .. take(1) .. " }" or take(1, call)
end

local operator_named = remember(function(operators)
  local by_name = {}
  for _, fn in ipairs(operators) do
    by_name[fn.name] = fn
  end
  return by_name
end)

-- Whether a rival would take its required arguments for optional ones, as with `std(x, dim)`, which C# would refuse.
local function fits_options(fn, rival)
  for place, parameter in ipairs(fn.required) do
    local other = rival.parameters[place]
    if not other or other.keyword_only or other.type.bare.key ~= parameter.type.bare.key then
      return false
    end
  end
  return #rival.required < #fn.required
end

local function is_enum(parameter)
  return parameter.type.bare.kind == "enum"
end

-- Its rank among the overloads of a shared name, or false for the usual one.
local priority = remember(function(fn)
  local is_shared, is_rivalled = false, false
  for _, name in ipairs(fn.overloads) do
    local rival = operator_named(api.operators)[name] or fn
    is_shared, is_rivalled = is_shared or rival.overloadable, is_rivalled or fits_options(fn, rival)
  end
  -- C# takes a 0 for any enum, so `norm(x, 2, 0)` must not prefer a dtype to a dimension.
  return is_shared and (is_rivalled and 1 or #filter(fn.required, is_enum) > 0 and -1)
end)

-- What all of a function's members share. The parameters are in the F# member's order.
local function outline(fn)
  types.start_member()
  local receiver = fn.role == "method" and fn.receiver
  local parameters = receiver and concat({ receiver }, fs.parameters(fn, receiver)) or fs.parameters(fn)
  local is_spread = fn.visibility == "public" and not fn.class_name and forms.has_lists(fn) and forms.is_spread(fn)
  return {
    fn = fn, parameters = parameters, result = result_type(fn), called = fs.compiled_name(fn),
    spellings = map(parameters, function(parameter)
      return spell(parameter, fn)
    end),
    has_params = is_spread and #fn.defaulted == 0 and parameters[#parameters].type.key == "int_list",
    -- There can be no optional parameters after `params`, so such a function has a form for each count.
    forms = is_spread and #fn.defaulted > 0 and fn.variant ~= "out" and #fn.python_names > 0 and #forms.counted or 1,
  }
end

-- Returns its parameters and its body. With a `count` above one, so many plain sizes stand for the function's list.
local function signature(shared, module, receiver, count)
  local fn, declarations, arguments, is_by_name = shared.fn, {}, {}, false
  for place, parameter in ipairs(shared.parameters) do
    local declaration, argument = shared.spellings[place].declaration, shared.spellings[place].argument
    local sizes = count > 1 and forms.counted[count].spell(parameter)
    if parameter == receiver then
      declaration, argument = nil, RECEIVER
    elseif sizes then
      declaration, argument = "long " .. join(sizes.names, ", long "), "new[] { " .. join(sizes.names, ", ") .. " }"
    elseif shared.has_params and place == #shared.parameters then
      declaration = "params " .. declaration
    elseif not is_by_name and parameter.default and parameter.keyword_only then
      is_by_name, declaration = true, "ByName _ = default, " .. declaration
    end
    declarations[#declarations + 1], arguments[place] = declaration, argument
  end
  local call = module .. "." .. shared.called .. "(" .. join(arguments, ", ") .. ")"
  local list, generic = "(" .. join(declarations, ", ") .. ")", fs.generic_parameter(fn)
  list = generic and ("<TLayer>%s where TLayer : %s"):format(list, types.of(generic, true)) or list
  return receiver and fn.property and "" or list, returned(fn, call, receiver)
end

local has_holder = remember(function(name)
  return #filter(api.namespaces, function(namespace)
    return namespace.name == name and #namespace.objects + #namespace.enums > 0
  end) > 0
end)

-- Grouped into classes. A property has one apart from the methods, where it would reserve the name of a setter.
local function members_of(module, functions)
  local members = {}
  for _, fn in ipairs(functions) do
    local home, object = fs.owners(fn)
    local shared, shared_name = outline(fn), fn.is_operator and fs.overload_name(fn)
    local function add(extended, own_name, receiver)
      local start = (receiver and "public " or "public static ") .. shared.result .. " "
      local class = module .. (receiver and fn.property and "PropertiesOf" or "Of")
        .. (receiver and fs.class_of(receiver, true) or pascal(home))
      for count = 1, shared.forms do
        local parameters, body = signature(shared, module, receiver, count)
        for _, name in ipairs({ own_name, fn.overloadable and shared_name or fn.alias or nil }) do
          members[#members + 1] = {
            class = class, extended = extended, doc = docs.for_csharp(fn), body = body, deprecated = fn.deprecated,
            header = start .. identifier(name) .. parameters, priority = name == shared_name and priority(fn),
          }
        end
      end
    end
    if home then
      add(has_holder(home) and types.holder(home) or identifier(home), fs.name(fn))
    end
    if object then
      add(types.of(fn.receiver, true) .. " " .. RECEIVER, fs.name(fn, fn.method_name), fn.receiver)
    end
  end
  return group(members, function(each)
    return each.class
  end)
end

return { of = members_of, has_holder = has_holder, holder = types.holder, identifier = identifier }
