-- How Swift spells the IR.
local swift = {}

local keywords = set([[
  as associatedtype await break case catch class continue default defer deinit do else enum
  extension fallthrough false fileprivate for func guard if import in init inout internal is let
  nil operator precedencegroup private protocol public repeat rethrows return self static struct
  subscript super switch throw throws true try typealias var where while
]])

-- Most keywords may stand after a dot, or as a label. These may not.
local no_member, no_label = set("deinit init self subscript"), set("inout let var")

local function word(name)
  name = camel(name)
  return no_member[name] and name .. "_" or name:find("^%d") and "_" .. name or name
end

local function label_word(name)
  return word(name) .. (no_label[name] and "_" or "")
end

swift.word = word

function swift.escaped(name)
  return keywords[name] and "`" .. name .. "`" or name
end

local function parameter_name(fn, parameter)
  local function is_input(other)
    return other.short_name == "input"
  end
  if parameter.short_name == "self" and #filter(fn.parameters, is_input) == 0 then
    return "input"
  end
  return label_word(parameter.short_name)
end

local function variable(fn, parameter)
  local name = parameter_name(fn, parameter)
  return (keywords[name] or name == "call") and name .. "_" or name
end

local types = {
  any = "Value", bool = "Bool", bytes = "UnsafeRawBufferPointer", device = "Device", enum = "%s",
  float = "Double", int = "Int", object = "%s", scalar = "Scalar", string = "String",
}

-- A Scalar argument is any number, so that a variable needs no more wrapping than a literal.
function swift.type(type, is_argument)
  if type.optional then
    return swift.type(type.plain, is_argument):gsub("^any .*", "(%0)") .. "?"
  elseif type.element then
    return "[" .. swift.type(type.element, is_argument) .. "]"
  elseif is_argument and type.kind == "scalar" then
    return "any ScalarConvertible"
  end
  return lookup(types, type):format(type.name)
end

local function escape(codepoint, character)
  return character:find('^["\\]') and "\\" .. character or ("\\u{%x}"):format(codepoint)
end

function swift.text(text)
  return quote(text, escape)
end

function swift.default(value, type)
  if value.kind == "list" then
    return "[" .. join(value.items, ", ", function(item)
      return swift.default(item, type)
    end) .. "]"
  elseif value.kind == "enum" then
    -- A bare `.none` could be Optional's.
    return (value.text == "none" and type.name or "") .. "." .. word(value.text)
  end
  return value.kind == "none" and "nil" or value.kind == "string" and swift.text(value.text) or value.text
end

local operands, shapes = set("any object scalar"), set("shape size")

-- Operands go without a label: x.add(y). So do a leading shape, x.view([2, 3]), and all that a
-- plain function requires if that is one thing, manualSeed(0).
local function label(fn, parameter)
  local type = parameter.type
  local first = fn.required[fn.required[1] == fn.receiver and 2 or 1]
  local bare = operands[type.kind] and not type.optional
    or parameter == first and (type.key == "int_list" and shapes[parameter.name] or #fn.required == 1)
  return (parameter.default or parameter.keyword_only or not bare) and parameter_name(fn, parameter)
end

swift.label = label

local function family_name(fn)
  return fn.family .. (fn.variant == "in_place" and "_in_place" or "")
end

local operators

-- `overloadable` compares required arguments, but a label can also name a defaulted one:
-- std(x, dim: [1]) fits two operators. This tells whether a call of `fn` fits a rival that way.
local function fits_a_rival(fn)
  if not operators then
    operators = {}
    for _, operator in ipairs(api.operators) do
      operators[operator.name] = operator
    end
  end
  local function has_all(list, wanted)
    return #filter(wanted, function(a)
      return #filter(list, function(b)
        return a.name == b.name and (a.type.plain or a.type).key == (b.type.plain or b.type).key
      end) == 0
    end) == 0
  end
  return #filter(fn.overloads, function(name)
    local rival = operators[name]
    return rival and #rival.required < #fn.required and has_all(rival.parameters, fn.required)
      and has_all(fn.required, rival.required) and (rival.overloadable or rival.short_name == family_name(fn))
  end) > 0
end

-- A form is one way to call a function: { fn, name, owner, receiver, is_first, yields }. The first
-- calls the shim, and the others call the first. One that yields lets a rival have a call that fits both.
function swift.forms(fn)
  local owner = fn.visibility ~= "public" and pascal(fn.visibility)
  local forms = { { fn = fn, name = word(fn.short_name), owner = owner, is_first = true } }
  local function add(name, receiver, yields)
    forms[#forms + 1] = {
      fn = fn, name = word(name), owner = receiver and receiver.type.name, receiver = receiver, yields = yields,
    }
  end
  if fn.receiver and not owner then
    add(fn.method_name, fn.receiver)
  end
  if fn.overloadable then
    local yields = fits_a_rival(fn)
    add(family_name(fn), false, yields)
    if fn.receiver then
      add(family_name(fn), fn.receiver, yields)
    end
  end
  return forms
end

-- The required ones come first, so that an unlabelled one never follows a default.
local function parameters(form)
  return filter(concat(form.fn.required, form.fn.defaulted), function(parameter)
    return parameter ~= form.receiver
  end)
end

function swift.is_property(form)
  return form.receiver and form.fn.property
end

-- What two declarations of one type may not share.
function swift.selector(form)
  return form.name .. "(" .. join(parameters(form), ", ", function(parameter)
    return (label(form.fn, parameter) or "_") .. ": " .. swift.type(parameter.type, true)
  end) .. ")"
end

function swift.result_label(fn, result)
  return #fn.results > 1 and result.name and swift.escaped(label_word(result.short_name))
end

local function results(fn)
  local list = join(fn.results, ", ", function(result)
    local name = swift.result_label(fn, result)
    return (name and name .. ": " or "") .. swift.type(result.type)
  end)
  return #fn.results > 1 and "(" .. list .. ")" or list
end

-- One line if it fits, and else one for each item.
local function fitted(indent, before, items, after)
  local line = before .. join(items, ", ") .. after
  if #indent + #line <= 98 or #items == 0 then
    return line
  end
  local gap = "\n" .. indent .. "  "
  return before .. gap .. join(items, "," .. gap) .. "\n" .. indent .. after
end

function swift.signature(form, indent)
  local fn, name = form.fn, swift.escaped(form.name)
  if swift.is_property(form) then
    return "public var " .. name .. ": " .. results(fn)
  end
  local declared = map(parameters(form), function(parameter)
    local outer, inner = label(fn, parameter) or "_", variable(fn, parameter)
    return (outer == inner and "" or outer .. " ") .. inner .. ": " .. swift.type(parameter.type, true)
      .. (parameter.default and " = " .. swift.default(parameter.default, parameter.type) or "")
  end)
  local modifiers = (fn.visibility == "internal" and "" or "public ")
    .. (form.owner and not form.receiver and "static " or "")
  return fitted(indent, modifiers .. "func " .. name .. "(", declared,
    ") throws" .. (#fn.results > 0 and " -> " .. results(fn) or ""))
end

-- A call of a form. `value_of` spells each argument, or gives false to leave it out.
function swift.call(form, indent, value_of)
  local arguments = {}
  for _, parameter in ipairs(parameters(form)) do
    local name, value = label(form.fn, parameter), value_of(parameter)
    arguments[#arguments + 1] = value and (name and name .. ": " or "") .. value or nil
  end
  local callee = "try " .. (form.receiver and value_of(form.receiver) or form.owner or form.module) .. "." .. form.name
  return swift.is_property(form) and callee or fitted(indent, callee .. "(", arguments, ")")
end

function swift.forward(form, indent)
  local fn = form.fn
  return swift.call({ fn = fn, name = word(fn.short_name), module = settings.module }, indent, function(parameter)
    return parameter == form.receiver and "self" or variable(fn, parameter)
  end)
end

-- The statements that call the shim.
function swift.body(fn, indent)
  local count = 0
  local values = map(fn.results, function(result)
    count = count + (result.is_argument and 0 or 1)
    return result.is_argument and variable(fn, result.aliases) or "call.take" .. pascal(result.type.key) .. "()"
  end)
  local steps = { ("try Call(%s, arguments: %d, results: %d)"):format(fn.id, #fn.parameters, count) }
  for _, parameter in ipairs(fn.parameters) do
    steps[#steps + 1] = ".put" .. pascal(parameter.type.key) .. "(" .. variable(fn, parameter) .. ")"
  end
  local is_chain = count == #values and count <= 1
  steps[#steps + 1] = ".run()" .. (is_chain and count == 1 and values[1]:sub(5) or "")
  local text = (count > 0 and not is_chain and "let call = " or "") .. join(steps, "\n" .. indent .. "  ")
  if is_chain then
    return text
  end
  return text .. "\n" .. indent .. (#values == 1 and "return " .. values[1] or fitted(indent, "return (", values, ")"))
end

return swift
