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
  return (type.key == "bool" or (type.key == "int" or type.key == "float") and default.text:find("%d$")) and default.text
end

-- A parameter's `declaration`, and the `argument` for the F# member. Null leaves an argument out, but where None is
-- not the default, null is None, and the declaration has the default.
local function spell(parameter, fn)
  local type, name = parameter.type, identifier(parameter.short_name)
  local is_sizes = type.bare.key == "int_list"
  local given = is_sizes and "Sizes" or types.given(type.bare)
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
      return types.taken(result.type)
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

-- `names` has what the member calls each parameter, if that is not its own name.
local function returned(fn, call, names)
  local function take(place, value)
    local result = fn.results[place]
    return result.is_argument and (names[result.aliases] or identifier(result.aliases.short_name))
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

local function fits_options(fn, rival)
  for place, parameter in ipairs(fn.required) do
    local other = rival.parameters[place]
    if not other or other.keyword_only or other.type.bare.key ~= parameter.type.bare.key then
      return false
    end
  end
  return #rival.required < #fn.required
end

-- Whether another overload would take this one's required arguments for its optional ones, as with `std(x, dim)`.
-- Without a priority, C# would refuse that call.
local is_rivalled = remember(function(fn)
  return #filter(fn.is_operator and fn.overloads or {}, function(name)
    return fits_options(fn, operator_named(api.operators)[name] or fn)
  end) > 0
end)

local RECEIVER = "Self"

-- `count` is the number of plain sizes that stand for the function's one list, if any do.
local function member(fn, module, name, receiver, count)
  types.start_member()
  local declarations, arguments, is_by_name = {}, {}, false
  local own_receiver = fn.role == "method" and fn.receiver
  for _, parameter in ipairs(concat({ own_receiver or nil }, fs.parameters(fn, own_receiver))) do
    local spelling = spell(parameter, fn)
    local sizes = count and forms.counted[count].spell(parameter)
    if parameter == receiver then
      spelling = { argument = RECEIVER }
    elseif sizes then
      spelling.declaration = "long " .. join(sizes.names, ", long ")
      spelling.argument = "new[] { " .. join(sizes.names, ", ") .. " }"
    elseif parameter.type.key == "int_list" and #fn.defaulted == 0 and forms.is_spread(fn)
      and (receiver or not fn.receiver or fn.parameters[1] == fn.receiver) then
      spelling.declaration = "params " .. spelling.declaration
    elseif parameter.keyword_only and parameter.default and not is_by_name then
      is_by_name, declarations[#declarations + 1] = true, "ByName _ = default"
    end
    declarations[#declarations + 1], arguments[#arguments + 1] = spelling.declaration, spelling.argument
  end
  local call = ("%s.%s(%s)"):format(module, fs.compiled_name(fn), join(arguments, ", "))
  return {
    doc = docs.for_csharp(fn),
    has_priority = name == fs.overload_name(fn) and is_rivalled(fn),
    header = ("public %s%s %s%s"):format(receiver and "" or "static ", result_type(fn), identifier(name),
      receiver and fn.property and "" or "(" .. join(declarations, ", ") .. ")"),
    body = returned(fn, call, { [receiver or false] = RECEIVER }),
  }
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
    local is_counted = fn.visibility == "public" and fn.variant ~= "out" and #fn.python_names > 0
      and not fn.class_name and #fn.defaulted > 0 and forms.is_spread(fn)
    local function add(extended, own_name, receiver)
      for _, name in ipairs({ own_name, fn.overloadable and fs.overload_name(fn) or nil }) do
        for count = 1, is_counted and #forms.counted or 1 do
          members[#members + 1] = member(fn, module, name, receiver, count > 1 and count)
          members[#members].extended = extended
          members[#members].class = module .. (receiver and fn.property and "PropertiesOf" or "Of")
            .. pascal(receiver and receiver.type.name or home)
        end
      end
    end
    if home then
      add(has_holder(home) and types.holder(home) or identifier(home), fs.name(fn))
    end
    if object then
      add(types.taken(fn.receiver.type) .. " " .. RECEIVER, fs.name(fn, fn.method_name), fn.receiver)
    end
  end
  return group(members, function(each)
    return each.class
  end)
end

return { of = members_of, has_holder = has_holder, holder = types.holder, identifier = identifier }
