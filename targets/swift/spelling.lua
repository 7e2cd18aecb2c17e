-- How Swift spells the IR's names, types and defaults, and the ways to call a function. The tests'
-- drivers use this too, so it requires nothing.
local swift = {}

local keywords = set([[
  as associatedtype await break case catch class continue default defer deinit do else enum
  extension fallthrough false fileprivate for func guard if import in init inout internal is let
  nil operator precedencegroup private protocol public repeat rethrows return self static struct
  subscript super switch throw throws true try typealias var where while
]])

-- Most keywords may stand after a dot, or as a label. These may not.
local no_member, no_label = set("deinit init self subscript"), set("inout let var")

local word = remember(function(name)
  name = camel(name)
  return no_member[name] and name .. "_" or name:find("^%d") and "_" .. name or name
end)

local label_word = remember(function(name)
  return word(name) .. (no_label[name] and "_" or "")
end)

swift.word = word

function swift.escaped(name)
  return keywords[name] and "`" .. name .. "`" or name
end

-- A word with no vowel is taken for initials: NN, LRScheduler.
function swift.namespace(name)
  return (name:gsub("([^_]+)_?", function(part)
    return part:find("[aeiouy]") and pascal(part) or part:upper()
  end))
end

function swift.qualified(namespace, name)
  return namespace and swift.namespace(namespace) .. "." .. name or name
end

local has_input = remember(function(fn)
  return #filter(fn.parameters, function(parameter)
    return parameter.short_name == "input"
  end) > 0
end)

local function parameter_name(fn, parameter)
  if parameter.short_name == "self" and not has_input(fn) then
    return "input"
  end
  return label_word(parameter.short_name)
end

function swift.variable(fn, parameter)
  local name = parameter_name(fn, parameter)
  return (keywords[name] or name == "call") and name .. "_" or name
end

-- Types ------------------------------------------------------------------------------------------

local simple = {
  any = "Value", bool = "Bool", bytes = "[UInt8]", device = "Device", float = "Double", int = "Int",
  loan = "Loan", scalar = "Scalar", string = "String",
}

-- A Scalar argument is any number, so that a variable needs no more wrapping than a literal.
local as_argument = { bytes = "UnsafeRawBufferPointer", scalar = "any ScalarConvertible" }

local hashable = set("bool device enum float int string")

-- A dictionary with any other key, such as a tensor, is an array of its entries.
function swift.has_hashable_keys(dict)
  local key = dict.items[1]
  return hashable[key.kind] and not key.element
end

function swift.is_callback(type)
  return type.kind == "callback"
end

-- What a function returns for these types: nothing, one of them, or a tuple.
function swift.returned(types)
  return #types == 0 and "Void" or #types == 1 and types[1] or "(" .. join(types, ", ") .. ")"
end

-- The shim's results are the callback's arguments, and the reverse.
function swift.function_type(callback)
  local parameters = join(callback.parameters, ", ", function(parameter)
    return "_ " .. swift.variable(callback, parameter) .. ": " .. swift.type(parameter.type)
  end)
  return "(" .. parameters .. ") throws -> " .. swift.returned(map(callback.results, function(result)
    return swift.type(result.type, true)
  end))
end

local function spell_type(type, is_argument)
  local function inner(item)
    return swift.type(item, is_argument)
  end
  if type.optional then
    local is_compound = swift.is_callback(type) or is_argument and type.bare.key == "scalar"
    return (is_compound and "(%s)?" or "%s?"):format(inner(type.bare))
  elseif type.element then
    return "[" .. inner(type.element) .. "]"
  elseif type.kind == "tuple" then
    return swift.returned(map(type.items, inner))
  elseif type.kind == "dict" then
    local spelling = swift.has_hashable_keys(type) and "Dict<%s, %s>" or "[(key: %s, value: %s)]"
    return spelling:format(inner(type.items[1]), inner(type.items[2]))
  elseif swift.is_callback(type) then
    return "@Sendable " .. swift.function_type(type.callback)
  elseif type.kind == "object" or type.kind == "enum" then
    return swift.qualified(type.namespace, type.name)
  end
  return is_argument and as_argument[type.kind] or lookup(simple, type)
end

local result_types, argument_types = {}, {}

function swift.type(type, is_argument)
  local known, key = is_argument and argument_types or result_types, type.key
  known[key] = known[key] or spell_type(type, is_argument)
  return known[key]
end

-- An object that has subtypes is a class beside them, under one for all: AnyModule.
function swift.any_type(type)
  return swift.qualified(type.namespace, "Any" .. type.name)
end

function swift.parameter_type(parameter)
  local type = parameter.type
  return parameter.subtype and swift.qualified(type.namespace, parameter.subtype)
    or parameter.takes_subtypes and swift.any_type(type) or swift.type(type, true)
end

function swift.result_type(result)
  return result.subtype and swift.qualified(result.type.namespace, result.subtype)
    or result.same_type and "Child" or swift.type(result.type)
end

-- Defaults ---------------------------------------------------------------------------------------

local function escape(codepoint, character)
  return character:find('^["\\]') and "\\" .. character or ("\\u{%x}"):format(codepoint)
end

function swift.default(value, type)
  if value.kind == "none" then
    return type.key == "any" and "Value.none" or "nil"
  elseif value.kind == "list" then
    return "[" .. join(value.items, ", ", function(item)
      return swift.default(item, type.bare.element or type.bare)
    end) .. "]"
  elseif value.kind == "enum" then
    -- A bare `.none` could be Optional's.
    return (value.text == "none" and swift.type(type.bare) or "") .. "." .. word(value.text)
  end
  return value.kind == "string" and quote(value.text, escape) or value.text
end

-- Calls ------------------------------------------------------------------------------------------

local operands, shapes = set("any object scalar"), set("shape size")

-- Operands go without a label: x.add(y). So do a leading shape, x.view([2, 3]), and all that a
-- plain function requires if that is one thing, manualSeed(0). In a namespace so does a method's
-- only argument, or its leading name: model.add("head", head).
function swift.label(fn, parameter)
  local type = parameter.type
  local first = fn.required[fn.required[1] == fn.receiver and 2 or 1]
  local is_subject = #fn.required == 1
    or fn.namespace and fn.role == "method" and (#fn.required == 2 or type.key == "string")
  local bare = operands[type.kind] and not type.optional
    or parameter == first and (type.key == "int_list" and shapes[parameter.name] or is_subject)
  local follows_defaults = swift.is_callback(type) and #fn.defaulted > 0
  return (parameter.default or parameter.keyword_only or follows_defaults or not bare) and parameter_name(fn, parameter)
end

function swift.result_label(fn, result)
  return #fn.results > 1 and result.name and swift.escaped(label_word(result.short_name))
end

local operators

-- The other overloads of an operator.
function swift.rivals(fn)
  if not operators then
    operators = {}
    for _, operator in ipairs(api.operators) do
      operators[operator.name] = operator
    end
  end
  local found = {}
  for _, name in ipairs(fn.overloads) do
    found[#found + 1] = name ~= fn.name and operators[name] or nil
  end
  return found
end

-- `overloadable` compares required arguments, but a label can also name a defaulted one:
-- std(x, dim: [1]) fits two operators. This tells whether a call of `fn` fits a rival that way.
local function fits_a_rival(fn)
  local function has_all(list, wanted)
    return #filter(wanted, function(a)
      return #filter(list, function(b)
        return a.name == b.name and a.type.bare.key == b.type.bare.key
      end) == 0
    end) == 0
  end
  return #filter(swift.rivals(fn), function(rival)
    return #rival.required < #fn.required and has_all(rival.parameters, fn.required)
      and has_all(fn.required, rival.required) and (rival.overloadable or rival.short_name == fn.family_name)
  end) > 0
end

-- An object's own constructor, new_module or the class GradScaler, is its initialiser.
local function is_initialiser(fn)
  local made = fn.role == "constructor" and fn.results[1].type
  return made and (fn.class_name == made.name or pascal(fn.short_name) == "New" .. made.name)
end

-- A form is one way to call a function: { fn, name, owner, receiver, first, yields }. One calls the
-- shim, and the others call that `first`. One that yields lets a rival have a call that fits both.
function swift.forms(fn)
  local forms = {}
  local function add(name, owner, yields)
    forms[#forms + 1] = { fn = fn, name = name, owner = owner, first = forms[1], yields = yields }
  end
  local function add_method(name, yields)
    add(name, swift.parameter_type(fn.receiver):gsub("%?$", ""), yields)
    forms[#forms].receiver = fn.receiver
  end
  if fn.visibility ~= "public" then
    add(word((fn.namespace and fn.namespace .. "_" or "") .. fn.short_name), pascal(fn.visibility))
  elseif is_initialiser(fn) then
    add("init", swift.type(fn.results[1].type))
  elseif fn.role ~= "method" then
    add(fn.class_name or word(fn.short_name), fn.namespace and swift.namespace(fn.namespace))
  end
  if fn.has_method then
    add_method(word(fn.method_name))
    if fn.alias then
      add_method(word(fn.alias))
    end
    if fn.role == "method" and (fn.alias or fn.method_name) == "forward" then
      add_method("callAsFunction")
    end
  end
  if fn.overloadable then
    local yields = fits_a_rival(fn)
    add(word(fn.family_name), false, yields)
    if fn.receiver then
      add_method(word(fn.family_name), yields)
    end
  end
  return forms
end

function swift.can_throw(form)
  return not (form.receiver and form.fn.is_infallible)
end

function swift.is_property(form)
  return form.receiver and form.fn.property
end

-- The required ones come first, so that an unlabelled one never follows a default. Callbacks come
-- last, so that they can be trailing closures.
local ordered = remember(function(fn)
  local values, callbacks = {}, {}
  for _, parameter in ipairs(concat(fn.required, fn.defaulted)) do
    table.insert(swift.is_callback(parameter.type) and callbacks or values, parameter)
  end
  return #callbacks > 0 and concat(values, callbacks) or values
end)

local after_receiver = remember(function(fn)
  return filter(ordered(fn), function(parameter)
    return parameter ~= fn.receiver
  end)
end)

function swift.parameters(form)
  return (form.receiver and after_receiver or ordered)(form.fn)
end

-- One line if it fits or there is no indent to go by, and else one for each item.
function swift.fitted(indent, before, items, after)
  local line = before .. join(items, ", ") .. after
  if not indent or #indent + #line <= 98 or #items == 0 then
    return line
  end
  local gap = "\n" .. indent .. "  "
  return before .. gap .. join(items, "," .. gap) .. "\n" .. indent .. after
end

-- A call of a form. `value_of` spells each argument, or gives false to leave it out. `module` is
-- needed for a plain function, unless the form has one.
function swift.call(form, indent, value_of, module)
  local arguments = {}
  for _, parameter in ipairs(swift.parameters(form)) do
    local name, value = swift.label(form.fn, parameter), value_of(parameter)
    arguments[#arguments + 1] = value and (name and name .. ": " or "") .. value or nil
  end
  local callee = (swift.can_throw(form) and "try " or "")
    .. (form.receiver and value_of(form.receiver) or form.owner or module or form.module)
    .. (form.name == "init" and "" or "." .. form.name)
  return swift.is_property(form) and callee or swift.fitted(indent, callee .. "(", arguments, ")")
end

return swift
