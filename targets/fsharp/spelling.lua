-- How F# spells the IR's functions: members and their bodies. A `form` is nil, or one of forms.lua's.
local names = require("names")
local types = require("types")

local fs = setmetatable({ types = types }, { __index = names })
local identifier, is_optional_callback = names.identifier, names.is_optional_callback

local WIDTH = 120
local INDENT = "        " -- of a member

function fs.object_type(record, is_parameter)
  local class = names.class_of(record, is_parameter)
  return class == record.type.name and types.taken(record.type) or record.type.namespace .. "." .. class
end

-- The type that has it as a static member, and the one that has it as a method. Either may be false.
function fs.owners(fn)
  local is_method = fn.role == "method"
  return not is_method and (fn.namespace or "torch"), (is_method or fn.has_method) and fs.object_type(fn.receiver, true)
end

-- Leaving an argument out already says None when that is its default.
function fs.needs_none(parameter)
  local is_default = parameter.default and parameter.default.kind == "none"
  return parameter.type.optional and not is_default and not is_optional_callback(parameter)
end

function fs.argument_type(parameter)
  local type = parameter.takes_subtypes and fs.object_type(parameter, true) or types.argument(parameter.type)
  return fs.needs_none(parameter) and "Optional<" .. type .. ">" or type
end

local function declared(parameter, spelling)
  local mark = spelling.attribute or fs.may_be_left_out(parameter) and "?" or ""
  local typed = ": " .. spelling.type
  local name = spelling.names and join(spelling.names, typed .. ", ") or identifier(parameter.short_name)
  spelling.declaration = mark .. name .. typed
  return spelling
end

local usual = remember(function(parameter)
  local method = types.method(parameter.type) .. (fs.needs_none(parameter) and "OrNone" or "")
  local absent = parameter.default and "OrDefault" or is_optional_callback(parameter) and "OrNone" or ""
  local link = method .. absent .. "(" .. identifier(parameter.short_name) .. ")"
  return declared(parameter, { type = fs.argument_type(parameter), link = link })
end)

local function spelled(parameter, form)
  local spelling = form and form.spell(parameter, identifier(parameter.short_name))
  return spelling and declared(parameter, spelling) or usual(parameter)
end

function fs.result_type(result)
  if result.is_argument then
    return fs.argument_type(result.aliases) .. (result.aliases.default and " option" or "")
  end
  return result.same_type and "'Layer" or fs.object_type(result)
end

-- No schema can have a name with a prime in it, so `call'` hides no parameter.
function fs.take(result)
  if result.is_argument then
    return identifier(result.aliases.short_name)
  end
  local method = "call'.Take" .. types.method(result.type)
  return result.type.optional and "call'.TakeOption(" .. method .. ")" or method .. "()"
end

local function takes(fn)
  return join(fn.results, ", ", fs.take)
end

local function chain(start, links, indent)
  local line = start .. table.concat(links)
  if #indent + #line <= WIDTH then
    return indent .. line
  end
  return indent .. start .. "\n" .. indent .. "    " .. join(links, "\n    " .. indent)
end

function fs.body(fn, form)
  local indent, start = INDENT .. "    ", "Call.Start(" .. fn.id .. "UL)"
  local links = map(fn.parameters, function(parameter)
    return "." .. spelled(parameter, form).link
  end)
  links[#links + 1] = ".Run(" .. (#fn.outputs > 0 and #fn.outputs or "") .. ")"
  if #fn.outputs == 0 then
    return chain(start, links, indent) .. (#fn.results > 0 and "\n" .. indent .. takes(fn) or "")
  elseif #fn.results == 1 and not fn.outputs[1].type.optional then
    local result = fn.outputs[1]
    links[#links + 1] = result.same_type and ".TakeLike(" .. identifier(result.same_type.short_name) .. ")"
      or ".Take" .. (result.subtype or types.method(result.type)) .. "()"
    return chain(start, links, indent)
  end
  return ("%slet call' =\n%s\n\n%s%s"):format(indent, chain(start, links, indent .. "    "), indent, takes(fn))
end

local returned = remember(function(fn)
  return #fn.results > 0 and join(fn.results, " * ", fs.result_type) or "unit"
end)

local function header(start, fn, form, receiver, width)
  local list = {}
  for _, parameter in ipairs(fs.parameters(fn, receiver)) do
    local declaration = spelled(parameter, form).declaration
    list[#list + 1] = parameter == names.generic_parameter(fn) and declaration:gsub(": .*", ": 'Layer") or declaration
  end
  local result = returned(fn)
  if receiver and fn.property then
    return start .. ": " .. result
  end
  local line = start .. "(" .. join(list, ", ") .. ") : " .. result
  if #INDENT + #line + #" =" <= width or #list == 0 then
    return line
  end
  local lines = { start, "    (", "        " .. join(list, ",\n        " .. INDENT), "    ) : " .. result }
  return join(lines, "\n" .. INDENT)
end

-- The compiler's own name for an extension member has a dot, and so C# could not call it.
function fs.compiled_name(fn)
  local home = fs.owners(fn)
  return (home or names.class_of(fn.receiver, true)) .. "__"
    .. fs.name(fn, not home and fn.method_name or nil):gsub("`", "")
end

function fs.static_header(fn, name, form)
  return header("static member " .. name, fn, form, nil, WIDTH)
end

function fs.method_header(fn, name, form)
  return header("member " .. identifier(fn.receiver.short_name) .. "." .. name, fn, form, fn.receiver, WIDTH)
end

function fs.model_header(fn, name)
  return header("member model." .. name, fn, nil, fn.receiver, WIDTH)
end

-- A property cannot have another compiled name, so this method stands in for one that has no static member.
function fs.getter_header(fn)
  return ('[<CompilerMessage("It is for C#.", 10001, IsHidden = true)>]\n%smember %s.%s() : %s'):format(INDENT,
    identifier(fn.receiver.short_name), fs.compiled_name(fn), returned(fn))
end

-- On one line, for reports.
function fs.signature(fn)
  if fn.role == "method" then
    return header("member " .. fs.name(fn, fn.alias or fn.method_name), fn, nil, fn.receiver, math.huge)
  end
  return header("static member " .. fs.name(fn), fn, nil, nil, math.huge)
end

return fs
