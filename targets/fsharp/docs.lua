-- The XML comments, which editors show.
local names = require("names")

local docs = {}

local WIDTH = 120
local INDENT = "        " -- of a member
local BREAK = "\n" .. INDENT .. "/// "

local function sentences(doc, margin)
  return wrap(utf8_comment((doc:gsub("^%l", string.upper))), WIDTH - margin - #"/// ")
end

-- The compiler escapes a comment for XML unless it starts with `<`, which no type's can.
function docs.of_type(doc, indent)
  return "/// " .. join(sentences(doc, #indent), "\n" .. indent .. "/// ")
end

function docs.of_enum(enum, indent)
  return docs.of_type(enum.name .. " " .. (enum.summary or "is an enum of libtorch."), indent)
end

function docs.of_member(enum, member, indent)
  return docs.of_type(names.enum_member(member) .. " " .. (member.summary or "is a " .. enum.name .. "."), indent)
end

local function xml(text)
  if not (text:find("&", 1, true) or text:find("<", 1, true) or text:find("]>", 1, true)) then
    return text -- as nearly always, and much sooner
  end
  return (text:gsub("&", "&amp;"):gsub("<", "&lt;"):gsub("%]>", "]&gt;"))
end

local paragraph = remember(function(text)
  return xml(join(sentences(text, #INDENT + #"<summary>"), BREAK))
end)

local function summary(fn, brief)
  local defaults = brief and defaults_text(fn)
  local text = fn.summary and about(fn) or "The operator " .. fn.name .. "."
  local parts = { paragraph(text .. (defaults and " " .. defaults or "")) }
  for _, parameter in ipairs(fn.parameters) do
    local callback = parameter.type.bare.callback
    if callback and callback.doc then
      parts[#parts + 1] = paragraph("`" .. parameter.short_name .. "` " .. callback.doc)
    end
  end
  if not brief then
    parts[#parts + 1] = "<c>" .. xml(utf8_comment(fn.plain_schema)) .. "</c>"
  end
  if fn.link then
    parts[#parts + 1] = '<see href="' .. fn.link .. '">PyTorch</see>'
  end
  return "/// <summary>" .. join(parts, BREAK) .. "</summary>"
end

local full_summary = remember(function(fn)
  return summary(fn, false)
end)

local brief_summary = remember(function(fn)
  return summary(fn, true)
end)

-- Nothing, unless an option has a sentence.
local options = remember(function(fn)
  return join(fn.defaulted, "", function(parameter)
    return parameter.summary and ('%s<param name="%s">%s</param>'):format(BREAK, parameter.short_name,
      paragraph(parameter.summary .. " By default " .. default_text(parameter.default) .. ".")) or ""
  end)
end)

-- A brief one leaves the schema out, and gives only the defaults, which no header shows.
function docs.of_function(fn, brief, receiver, form)
  local text = (brief and brief_summary or full_summary)(fn)
  if options(fn) == "" then
    return text
  end
  -- The compiler wants all the parameters, or none.
  local others = {}
  for _, parameter in ipairs(fn.parameters) do
    if parameter ~= receiver and not (parameter.default and parameter.summary) then
      local spelling = form and form.spell(parameter, "")
      for _, name in ipairs(spelling and spelling.names or { parameter.short_name }) do
        others[#others + 1] = (#others % 4 == 0 and BREAK or "") .. '<param name="' .. name .. '"/>'
      end
    end
  end
  return text .. table.concat(others) .. options(fn)
end

docs.for_csharp = remember(function(fn)
  return brief_summary(fn) .. options(fn)
end)

-- A documented conversion from each of some types, which semicolons separate.
function docs.implicit(parameter, from, body)
  return (from:gsub(" ?([^;]+);?", function(type)
    return ("\n    /// Lets a plain `%s` stand for it.\n    static member op_Implicit(%s: %s) = %s\n"):format(
      type, parameter, type, body)
  end):gsub("\n$", ""))
end

return docs
