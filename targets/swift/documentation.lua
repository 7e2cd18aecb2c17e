-- Doc comments, in DocC's Markdown.
local swift = require("spelling")

local documentation = {}

local WIDTH = 94

-- commented(indent)(text) starts each line after the first as a comment.
local commented = remember(function(indent)
  local start = "\n" .. indent .. "///"
  local breaks = { [""] = start .. " ", ["\n"] = start .. start .. " " }
  return remember(function(text)
    return (text:gsub("\n(\n?)", breaks))
  end)
end)

local plain = remember(function(text)
  return (utf8_comment(text):gsub("[*_<&%[`]", "\\%0"))
end)

local function name_of(fn, parameter)
  return "`" .. (swift.label(fn, parameter) or swift.variable(fn, parameter)) .. "`"
end

-- A text names a parameter of `fn` as the schema does: total_iters becomes `totalIters`.
local function escaped(text, fn)
  text = plain(text)
  if not fn or not text:find("_", 1, true) then
    return text
  end
  return (text:gsub("%w+\\_[%w\\_]+", function(word)
    local name = word:gsub("\\", "")
    for _, parameter in ipairs(fn.parameters) do
      if parameter.name == name then
        return name_of(fn, parameter)
      end
    end
  end))
end

local paragraph = remember(function(text)
  return join(wrap((text:gsub("^%l", string.upper)), WIDTH), "\n")
end)

-- For text that completes a sentence which starts with a name.
local function sentence(text, fn)
  return paragraph(escaped(text, fn))
end

-- The same for a type or a constant, which Swift describes with a noun.
function documentation.noun(text, indent)
  return indent .. "/// " .. commented(indent)(sentence((text:gsub("^is ", ""))))
end

-- Many options have the same text.
local item_lines = remember(function(text)
  return "- " .. join(wrap(text, WIDTH - 2), "\n  ")
end)

-- An item for each option and callback. DocC wants `- Parameter` for every parameter or for none,
-- so this is a plain list.
local function options(fn)
  local items = {}
  for _, parameter in ipairs(swift.parameters({ fn = fn })) do
    local text = parameter.default and parameter.summary
      or swift.is_callback(parameter.type) and parameter.type.callback.doc
    if text then
      local default = parameter.default
        and " The default is `" .. swift.default(parameter.default, parameter.type) .. "`."
      items[#items + 1] = item_lines(name_of(fn, parameter) .. " " .. escaped(text, fn) .. (default or ""))
    end
  end
  return #items > 0 and "\n\n" .. join(items, "\n") or ""
end

-- What a function's forms share.
local parts = remember(function(fn)
  local summary = fn.summary and sentence(about(fn), fn) or "The operator `" .. fn.name .. "`."
  return { summary = summary .. (fn.link and "\n\nSee <" .. fn.link .. ">." or ""), options = options(fn) }
end)

function documentation.form(form, indent)
  local fn, lines = form.fn, commented(indent)
  -- The signature says nearly all that the schema does, and private schemas change often.
  local schema = not form.first and fn.visibility ~= "private"
    and lines("\n\n    ") .. utf8_comment(fn.plain_schema) or ""
  return indent .. "/// " .. lines(parts(fn).summary) .. schema .. lines(parts(fn).options)
end

return documentation
