-- What F# calls the IR's functions and members, and the order of their parameters.
local names = {}

local keywords = set([[
  abstract and as asr assert base begin break checked class component const constraint continue
  default delegate do done downcast downto elif else end exception extern false finally fixed for
  fun function global if in include inherit inline interface internal land lazy let lor lsl lsr
  lxor match member mixin mod module mutable namespace new null of open or override parallel params
  private process protected public pure rec return sig static struct tailcall then to trait true
  try type upcast use val virtual void when while with yield
]])

names.identifier = remember(function(name)
  return (keywords[name] or not name:find("^_*%a")) and "``" .. name .. "``" or name
end)

-- As in PyTorch, an underscore in front means private, and one behind means in place.
function names.name(fn, name)
  name = (name or fn.class_name or fn.short_name):gsub("_in_place$", "_")
  return names.identifier((fn.visibility == "private" and "_" or "") .. name)
end

function names.overload_name(fn)
  return names.name(fn, fn.family_name)
end

-- The header's own capitals, as in CUDA and BFloat16, unless users know the member by another name.
function names.enum_member(member)
  local same = member.name:lower():gsub("_", "") == member.short_name:gsub("_", "")
  if same and not member.name:find("^%u+_%u") then
    return names.identifier(member.name)
  end
  return names.identifier((pascal(member.short_name):gsub("^Uint", "UInt")))
end

-- The class of an object that a parameter takes or a result is. An object that has subtypes is a class beside them,
-- under one for all: AnyModule.
function names.class_of(record, is_parameter)
  return record.subtype or (is_parameter and record.takes_subtypes and "Any" or "") .. record.type.name
end

-- The parameter whose own type the result has, if there is one.
function names.generic_parameter(fn)
  return fn.results[1] and fn.results[1].same_type
end

-- F# would not convert a lambda to an Optional, so a callback that may be None may be left out instead.
function names.is_optional_callback(parameter)
  return parameter.type.optional and parameter.type.kind == "callback"
end

function names.may_be_left_out(parameter)
  return parameter.default or names.is_optional_callback(parameter)
end

local ordered = remember(function(fn)
  local first, last = {}, {}
  for _, parameter in ipairs(fn.parameters) do
    table.insert(names.may_be_left_out(parameter) and last or first, parameter)
  end
  return concat(first, last)
end)

-- In F#'s order, and without the receiver of a method.
function names.parameters(fn, receiver)
  return receiver and filter(ordered(fn), function(parameter)
    return parameter ~= receiver
  end) or ordered(fn)
end

return names
