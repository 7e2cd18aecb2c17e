-- The declaration of each form of a function: its documentation, attributes, signature and body.
local swift = require("spelling")
local encoding = require("encoding")

local declarations = {}

-- The lines of a doc comment, for text that completes a sentence.
function declarations.sentence(text)
  return wrap(comment(text):gsub("^%l", string.upper):gsub("[*_<&%[]", "\\%0"), 94)
end

local function callbacks(fn)
  return filter(fn.parameters, function(parameter)
    return swift.is_callback(parameter.type)
  end)
end

function declarations.documentation(form)
  local fn = form.fn
  local lines = fn.summary and declarations.sentence(about(fn)) or { "The operator `" .. fn.name .. "`." }
  if fn.link then
    lines = concat(lines, { "", "See <" .. fn.link .. ">." })
  end
  -- The signature says nearly all that the schema does, and private schemas change often.
  if form.first or fn.visibility == "private" then
    return lines
  end
  lines = concat(lines, { "", "    " .. comment(fn.plain_schema) })
  for _, parameter in ipairs(callbacks(fn)) do
    local text = join(declarations.sentence(parameter.type.callback.doc), " ")
    lines = concat(lines, { "" }, wrap("- Parameter " .. swift.variable(fn, parameter) .. ": " .. text, 94))
  end
  return lines
end

-- A function that starts with one of these verbs is called for its effect: model.add, work.wait.
local commands = set("add append clip recv register set step wait")

local function is_discardable(fn)
  local name = fn.role == "method" and fn.method_name or fn.short_name
  local verb = not fn.is_operator and name:match("^%l*")
  local is_command = commands[verb] or verb == "load" and fn.role == "method"
  return #fn.outputs < #fn.results or #fn.results > 0 and is_command
end

function declarations.attributes(form)
  local discardable = is_discardable(form.fn) and { "@discardableResult" } or {}
  return concat(discardable, form.yields and { "@_disfavoredOverload" } or {})
end

-- Such a callback need be neither escaping nor Sendable.
local function is_block(type)
  return swift.is_callback(type) and not type.optional and type.callback.non_escaping
end

function declarations.argument_type(type)
  return (swift.is_callback(type) and not type.optional and "@escaping " or "") .. swift.type(type, true)
end

local function parameter_type(type)
  return is_block(type) and swift.function_type(type.callback) or declarations.argument_type(type)
end

-- What two declarations of one type may not share.
function declarations.selector(form)
  return form.name .. "(" .. join(swift.parameters(form), ", ", function(parameter)
    return (swift.label(form.fn, parameter) or "_") .. ": " .. swift.type(parameter.type, true)
  end) .. ")"
end

local function results(fn)
  return swift.returned(map(fn.results, function(result)
    local name = swift.result_label(fn, result)
    return (name and name .. ": " or "") .. swift.type(result.type)
  end))
end

-- With no indent it is one line, and has no access level.
function declarations.signature(form, indent)
  local fn, name = form.fn, swift.escaped(form.name)
  local access = indent and fn.visibility ~= "internal" and "public " or ""
  if swift.is_property(form) then
    return access .. "var " .. name .. ": " .. results(fn)
  end
  local declared = map(swift.parameters(form), function(parameter)
    local outer, inner = swift.label(fn, parameter) or "_", swift.variable(fn, parameter)
    return (outer == inner and "" or outer .. " ") .. inner .. ": " .. parameter_type(parameter.type)
      .. (parameter.default and " = " .. swift.default(parameter.default, parameter.type) or "")
  end)
  if form.name == "init" then
    return swift.fitted(indent, access .. "convenience init(", declared, ") throws")
  end
  local modifiers = access .. (form.owner and not form.receiver and "static " or "")
  return swift.fitted(indent, modifiers .. "func " .. name .. "(", declared,
    ") throws" .. (#fn.results > 0 and " -> " .. results(fn) or ""))
end

local function variable(form, parameter)
  return parameter == form.receiver and "self" or swift.variable(form.fn, parameter)
end

local function take(result)
  return ".take" .. pascal(result.type.key) .. "()"
end

local function is_dynamic(result)
  return encoding.is_dynamic(result.type)
end

local function call_shim(form, indent)
  local fn = form.fn
  local steps = { ("try Call(%s, arguments: %d, results: %d)"):format(fn.id, #fn.parameters, #fn.outputs) }
  if #filter(fn.results, is_dynamic) > 0 then
    steps[2] = ".acceptingAllTags()"
  end
  for _, parameter in ipairs(fn.parameters) do
    steps[#steps + 1] = ".put" .. pascal(parameter.type.key) .. "(" .. variable(form, parameter) .. ")"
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

function declarations.body(form, indent)
  if form.first then
    return swift.call(form.first, indent, function(parameter)
      return variable(form, parameter)
    end, settings.module)
  end
  local blocks = filter(form.fn.parameters, function(parameter)
    return is_block(parameter.type)
  end)
  local call = lend_blocks(form, indent, blocks, 1)
  return form.name == "init" and "let made = " .. call .. "\n" .. indent .. "self.init(owning: made.disown())" or call
end

return declarations
