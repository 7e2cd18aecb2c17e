-- The declaration of each form of a function: its attributes, signature and body.
local short_forms = require("short_forms")
local swift = require("spelling")

local declarations = {}

-- A function that starts with one of these verbs is called for its effect: model.add, work.wait.
local commands = set("add append clip recv register set step wait")

local is_discardable = remember(function(fn)
  local name = fn.role == "method" and fn.method_name or fn.short_name
  local verb = not fn.is_operator and name:match("^%l*")
  local is_command = commands[verb] or verb == "load" and fn.role == "method"
  return #fn.outputs < #fn.results or #fn.results > 0 and is_command
end)

function declarations.deprecation(record)
  return ('@available(*, deprecated, message: "%s")'):format(record.deprecated)
end

function declarations.attributes(form)
  local attributes = { is_discardable(form.fn) and "@discardableResult" or nil }
  attributes[#attributes + 1] = form.yields and "@_disfavoredOverload" or nil
  attributes[#attributes + 1] = form.fn.deprecated and declarations.deprecation(form.fn) or nil
  return attributes
end

-- Such a callback need be neither escaping nor Sendable.
local function is_block(type)
  return swift.is_callback(type) and not type.optional and type.callback.non_escaping
end

function declarations.argument_type(type)
  return (swift.is_callback(type) and not type.optional and "@escaping " or "") .. swift.type(type, true)
end

local function is_generic(fn)
  return fn.results[1] and fn.results[1].same_type
end

local function parameter_type(fn, parameter)
  local type = parameter.type
  return parameter == is_generic(fn) and "Child" or is_block(type) and swift.function_type(type.callback)
    or swift.is_callback(type) and declarations.argument_type(type) or swift.parameter_type(parameter)
end

local function declared(label, variable, type)
  return (label == variable and "" or label .. " ") .. variable .. ": " .. type
end

-- Each parameter of a function, as its forms declare it and as it stands in their selectors.
local spellings = remember(function(fn)
  local declarations_of, selected = {}, {}
  for _, parameter in ipairs(fn.parameters) do
    local label = swift.label(fn, parameter) or "_"
    selected[parameter] = label .. ": " .. swift.type(parameter.type, true)
    declarations_of[parameter] = declared(label, swift.variable(fn, parameter), parameter_type(fn, parameter))
      .. (parameter.default and " = " .. swift.default(parameter.default, parameter.type) or "")
  end
  return { declared = declarations_of, selected = selected }
end)

-- Every form that is declared. A model's methods are those of its module.
function declarations.forms(fn)
  local forms = swift.forms(fn)
  for index = 1, #forms do
    for _, twin in ipairs(short_forms.of(forms[index])) do
      forms[#forms + 1] = twin
    end
  end
  if fn.namespace and set(join(fn.tags, " ")).of_models then
    forms[#forms + 1] = {
      fn = fn, name = forms[1].name, owner = "NN.Model", receiver = fn.receiver, first = forms[1], self = "module",
    }
  end
  return forms
end

-- What two declarations of one type may not share.
function declarations.selector(form)
  local selected = spellings(form.fn).selected
  return form.name .. "(" .. join(swift.parameters(form), ", ", function(parameter)
    local label, type = short_forms.spell(form, parameter)
    return label and label .. ": " .. type or selected[parameter]
  end) .. ")"
end

local results = remember(function(fn)
  return swift.returned(map(fn.results, function(result)
    local name = swift.result_label(fn, result)
    return (name and name .. ": " or "") .. swift.result_type(result)
  end))
end)

-- With no indent it is one line, and has no access level.
function declarations.signature(form, indent)
  local fn, name = form.fn, swift.escaped(form.name)
  local access = indent and fn.visibility ~= "internal" and "public " or ""
  if swift.is_property(form) then
    return access .. "var " .. name .. ": " .. results(fn)
  end
  local list = map(swift.parameters(form), function(parameter)
    local label, type = short_forms.spell(form, parameter)
    return label and declared(label, swift.variable(fn, parameter), type) or spellings(fn).declared[parameter]
  end)
  if form.name == "init" then
    return swift.fitted(indent, access .. "convenience init(", list, ") throws")
  end
  local modifiers = access .. (form.owner and not form.receiver and "static " or "")
  local generic = is_generic(fn) and "<Child: " .. swift.parameter_type(is_generic(fn)) .. ">" or ""
  return swift.fitted(indent, modifiers .. "func " .. name .. generic .. "(", list,
    (swift.can_throw(form) and ") throws" or ")") .. (#fn.results > 0 and " -> " .. results(fn) or ""))
end

local function variable(form, parameter)
  return parameter == form.receiver and (form.self or "self") or swift.variable(form.fn, parameter)
end

local put = remember(function(key)
  return ".put" .. pascal(key) .. "("
end)

local function take(result)
  if result.subtype or result.same_type then
    local class = result.subtype and swift.result_type(result) .. ".self" or "type(of: " .. result.same_type.name .. ")"
    return ".takeObject(" .. class .. ")"
  end
  return ".take" .. pascal(result.type.key) .. "()"
end

local function call_shim(form, indent)
  local fn = form.fn
  local steps = { ("try Call(%s, arguments: %d, results: %d)"):format(fn.id, #fn.parameters, #fn.outputs) }
  for _, parameter in ipairs(fn.parameters) do
    steps[#steps + 1] = put(parameter.type.key) .. variable(form, parameter) .. ")"
  end
  local is_chain = #fn.outputs == #fn.results and #fn.outputs <= 1
  local takes = is_chain and join(fn.outputs, "", take) or ""
  steps[#steps + 1] = takes == ".takeTensor()" and ".runForTensor()" or ".run()" .. takes
  local chain = join(steps, "\n" .. indent .. "  ")
  if is_chain then
    return chain
  end
  local values = map(fn.results, function(result)
    return result.is_argument and variable(form, result.aliases) or "call" .. take(result)
  end)
  return (#fn.outputs > 0 and "let call = " or "") .. chain .. "\n" .. indent
    .. (#values == 1 and "return " .. values[1] or swift.fitted(indent, "return (", values, ")"))
end

-- The call, inside a `lending` for each of the blocks from `index` on.
local function lend_blocks(form, indent, blocks, index)
  if not blocks[index] then
    return call_shim(form, indent)
  end
  local name, inside = variable(form, blocks[index]), indent .. "  "
  local call = lend_blocks(form, inside, blocks, index + 1)
  return ("try lending(%s) { %s in\n%s%s\n%s}"):format(name, name, inside, call, indent)
end

local function body(form, indent)
  if form.first then
    return swift.call(form.first, indent, function(parameter)
      return short_forms.argument(form, parameter, variable(form, parameter))
    end, settings.module)
  end
  local blocks = filter(form.fn.parameters, function(parameter)
    return is_block(parameter.type)
  end)
  local call = lend_blocks(form, indent, blocks, 1)
  return form.name == "init" and "let made = " .. call .. "\n" .. indent .. "self.init(owning: made.disown())" or call
end

function declarations.body(form, indent)
  if swift.can_throw(form) then
    return body(form, indent)
  end
  return form.first and "orStop { " .. body(form, indent) .. " }"
    or ("orStop {\n%s  %s\n%s}"):format(indent, body(form, indent .. "  "), indent)
end

return declarations
