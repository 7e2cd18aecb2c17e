-- How F# spells the IR's functions: members, their bodies and their docs.
local names = require("names")
local types = require("types")

local fs = setmetatable({ types = types }, { __index = names })
local identifier, is_optional_callback = names.identifier, names.is_optional_callback

local WIDTH = 120
local INDENT = "        " -- of a member

-- The type that has it as a static member, and the one that has it as a method. Either may be false.
function fs.owners(fn)
  local is_method = fn.role == "method"
  return not is_method and (fn.namespace or "torch"), (is_method or fn.has_method) and types.taken(fn.receiver.type)
end

-- F# converts a list literal to Ints only in a call to an overloaded method, and never converts [].
-- So a function with such a parameter has a twin that takes `int list`.
function fs.takes_ints(parameter)
  return parameter.type.bare.key == "int_list"
end

-- Leaving an argument out already says None when that is its default.
function fs.needs_none(parameter)
  local is_default = parameter.default and parameter.default.kind == "none"
  return parameter.type.optional and not is_default and not is_optional_callback(parameter)
end

function fs.argument_type(parameter, twin)
  if twin and fs.takes_ints(parameter) then
    return "int list"
  end
  local type = types.argument(parameter.type)
  return fs.needs_none(parameter) and "Optional<" .. type .. ">" or type
end

local function pack(parameter, twin)
  local method = twin and fs.takes_ints(parameter) and "LiteralList"
    or types.method(parameter.type) .. (fs.needs_none(parameter) and "OrNone" or "")
  local absent = parameter.default and "OrDefault" or is_optional_callback(parameter) and "OrNone" or ""
  return "." .. method .. absent .. "(" .. identifier(parameter.short_name) .. ")"
end

function fs.result_type(result)
  if result.is_argument then
    return fs.argument_type(result.aliases) .. (result.aliases.default and " option" or "")
  end
  return types.taken(result.type)
end

-- No schema can have a name with a prime in it, so `call'` hides no parameter.
function fs.take(result)
  if result.is_argument then
    return identifier(result.aliases.short_name)
  end
  local method = "call'.Take" .. types.method(result.type)
  return result.type.optional and "call'.TakeOption(" .. method .. ")" or method .. "()"
end

local function chain(start, links, indent)
  local line = start .. table.concat(links)
  if #indent + #line <= WIDTH then
    return indent .. line
  end
  return indent .. start .. "\n" .. indent .. "    " .. join(links, "\n    " .. indent)
end

function fs.body(fn, twin)
  local indent, start = INDENT .. "    ", "Call.Start(" .. fn.id .. "UL)"
  local links = map(fn.parameters, function(parameter)
    return pack(parameter, twin)
  end)
  local results = join(fn.results, ", ", fs.take)
  links[#links + 1] = ".Run(" .. (#fn.outputs > 0 and #fn.outputs or "") .. ")"
  if #fn.outputs == 0 then
    return chain(start, links, indent) .. (#fn.results > 0 and "\n" .. indent .. results or "")
  elseif #fn.results == 1 and not fn.outputs[1].type.optional then
    links[#links + 1] = ".Take" .. types.method(fn.outputs[1].type) .. "()"
    return chain(start, links, indent)
  end
  return ("%slet call' =\n%s\n\n%s%s"):format(indent, chain(start, links, indent .. "    "), indent, results)
end

local function header(start, fn, twin, receiver, width)
  local list = map(fs.parameters(fn, receiver), function(parameter)
    local mark = fs.may_be_left_out(parameter) and "?" or ""
    return mark .. identifier(parameter.short_name) .. ": " .. fs.argument_type(parameter, twin)
  end)
  local result = #fn.results > 0 and join(fn.results, " * ", fs.result_type) or "unit"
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

function fs.static_header(fn, name, twin)
  return header("static member " .. name, fn, twin, nil, WIDTH)
end

function fs.method_header(fn, name, twin)
  return header("member " .. identifier(fn.receiver.short_name) .. "." .. name, fn, twin, fn.receiver, WIDTH)
end

-- On one line, for reports.
function fs.signature(fn)
  if fn.role == "method" then
    return header("member " .. fs.name(fn, fn.method_name), fn, nil, fn.receiver, math.huge)
  end
  return header("static member " .. fs.name(fn), fn, nil, nil, math.huge)
end

local function sentences(doc, indent)
  return wrap(comment((doc:gsub("^%l", string.upper))), WIDTH - #indent - #"/// ")
end

-- The compiler escapes a comment for XML unless it starts with `<`, which no type's can.
function fs.type_doc(doc, indent)
  return "/// " .. join(sentences(doc, indent), "\n" .. indent .. "/// ")
end

local function xml(text)
  return (text:gsub("&", "&amp;"):gsub("<", "&lt;"):gsub("%]>", "]&gt;"))
end

-- A brief one leaves the schema out, and gives only the defaults, which no header shows.
function fs.doc(fn, brief)
  local defaults = brief and defaults_text(fn)
  local text = fn.summary and about(fn) or "The operator " .. fn.name .. "."
  local lines = sentences(text .. (defaults and " " .. defaults or ""), INDENT .. "<summary>")
  for _, parameter in ipairs(fn.parameters) do
    local callback = parameter.type.bare.callback
    if callback and callback.doc then
      lines = concat(lines, sentences("`" .. parameter.short_name .. "` " .. callback.doc, INDENT))
    end
  end
  lines = map(lines, xml)
  if not brief then
    lines[#lines + 1] = "<c>" .. xml(comment(fn.plain_schema)) .. "</c>"
  end
  if fn.link then
    lines[#lines + 1] = '<see href="' .. fn.link .. '">PyTorch</see>'
  end
  return "/// <summary>" .. join(lines, "\n" .. INDENT .. "/// ") .. "</summary>"
end

return fs
