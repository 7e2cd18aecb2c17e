-- The helpers that every target and template sees as globals. docs/targets-reference.md lists them,
-- and generator/emit/helpers.c has those that run most often.

local unordered_next = next

-- Lua's own order differs from run to run, and output must not.
function pairs(map)
  local keys = {}
  for key in unordered_next, map do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  local index = 0
  return function()
    index = index + 1
    if keys[index] ~= nil then
      return keys[index], map[keys[index]]
    end
  end
end

next, math.random, math.randomseed = nil, nil, nil

function filter(list, test)
  local result = {}
  for index = 1, #list do
    if test(list[index]) then
      result[#result + 1] = list[index]
    end
  end
  return result
end

function set(words)
  local result = {}
  for word in words:gmatch("%S+") do
    result[word] = true
  end
  return result
end

function remember(compute)
  local known = {}
  return function(key)
    local value = known[key]
    if value == nil then
      value = compute(key)
      known[key] = value
    end
    return value
  end
end

function pad(text, width)
  return text .. (" "):rep(width - #text)
end

function widest(list, convert)
  local width = 0
  for index = 1, #list do
    width = math.max(width, #convert(list[index]))
  end
  return width
end

-- Everything but letters, digits and harmless punctuation goes through `escape`.
function quote(text, escape)
  return '"' .. text:gsub("[^%w _.,:;=+/<>()%[%]!*|-][\128-\191]*", function(character)
    return escape(utf8.codepoint(character), character)
  end) .. '"'
end

-- Some compilers end a line at U+2028, and some refuse marks that reorder text.
function comment(text)
  if text:find("^[ -~]*$") then -- much quicker than a gsub that changes nothing
    return text
  end
  return (text:gsub("[^ -~][\128-\191]*", function(character)
    return ("U+%04X"):format(utf8.codepoint(character))
  end))
end

-- Controls, and the characters that end a line, reorder text or are no text at all.
local UNSAFE = {
  { 0, 0x1F }, { 0x7F, 0x9F }, { 0x61C, 0x61C }, { 0x200E, 0x200F }, { 0x2028, 0x202E }, { 0x2066, 0x2069 },
  { 0xFEFF, 0xFEFF }, { 0xFFFE, 0xFFFF },
}

function utf8_comment(text)
  if text:find("^[ -~]*$") then
    return text
  end
  return (text:gsub("[^ -~][\128-\191]*", function(character)
    local codepoint = utf8.codepoint(character)
    for _, range in ipairs(UNSAFE) do
      if codepoint >= range[1] and codepoint <= range[2] then
        return comment(character)
      end
    end
  end))
end

local VARIANT_NOTES = { in_place = " It works in place.", out = " It writes into given tensors." }

function about(fn)
  if not fn.summary then
    return fn.is_operator and "is the operator " .. fn.name .. "." or "is the runtime's " .. fn.name .. "."
  end
  local text = fn.summary .. (fn.is_operator and VARIANT_NOTES[fn.variant] or "")
  for _, mode in ipairs(fn.required) do
    text = mode.summary and ("%s Its %s %s"):format(text, mode.name:gsub("_", " "), mode.summary) or text
  end
  return text
end

function default_text(value)
  if value.kind == "list" then
    return "[" .. join(value.items, ", ", default_text) .. "]"
  end
  return value.kind == "string" and '"' .. value.text .. '"' or value.kind == "none" and "None" or value.text
end

function defaults_text(fn)
  local given = filter(fn.defaulted, function(parameter)
    return parameter.default.kind ~= "none"
  end)
  return #given > 0 and "By default " .. join(given, ", ", function(parameter)
    return parameter.short_name .. " = " .. default_text(parameter.default)
  end) .. "."
end

function notes(fn)
  local facts = {}
  if fn.python_module then
    facts[#facts + 1] = "Module: " .. fn.python_module .. "."
  end
  if #fn.backends > 0 then
    facts[#facts + 1] = "Kernels: " .. join(fn.backends, ", ") .. "."
  end
  if #fn.tags > 0 then
    facts[#facts + 1] = "Tags: " .. join(fn.tags, ", ") .. "."
  end
  return #facts > 0 and join(facts, " ")
end

-- An error that is a table lets --keep-going skip the operator.
function lookup(spellings, type)
  local spelling = spellings[type.key] or not type.element and not type.optional and spellings[type.kind]
  if not spelling then
    error({ message = ("the type '%s' is not mapped; add '%s' to this table"):format(type.key, type.key) })
  end
  return spelling
end

local claims = {}

function claim(scope, name, owner)
  claims[scope] = claims[scope] or {}
  local rival = claims[scope][name]
  if rival and rival ~= owner then
    local message = "the name '%s' in %s is wanted by both %s and %s; rename an operator under 'names' in atenbind.yaml"
    error({ message = message:format(name, scope, rival, owner), rival = rival, owner = owner })
  end
  claims[scope][name] = owner
  return name
end

function group(list, key_of)
  local by_key = {}
  for _, item in ipairs(list) do
    local key = key_of(item)
    by_key[key] = by_key[key] or { key = key, items = {} }
    table.insert(by_key[key].items, item)
  end
  local groups = {}
  for _, found in pairs(by_key) do
    groups[#groups + 1] = found
  end
  return groups
end

local range_names = remember(function(ranges)
  local names = {}
  for first, last in ranges:gmatch("(%l)%-?(%l?)") do
    for letter = first:byte(), (last == "" and first or last):byte() do
      names[letter] = names[letter] or first .. (last == "" and "" or "_to_" .. last)
    end
  end
  return names
end)

function letter_range(fn, ranges)
  return range_names(ranges)[fn.short_name:byte()]
    or error(("the ranges '%s' lack the letter %s"):format(ranges, fn.short_name:sub(1, 1)))
end

function copy(folder, destination, edit)
  for _, path in ipairs(files(folder)) do
    local to, text = (destination == "" and "" or destination .. "/") .. path:sub(#folder + 2), read(path)
    if edit then
      to, text = edit(to, text)
    end
    emit(to, text)
  end
end
