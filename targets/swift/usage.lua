-- How Swift programs call the binding, for `atenbind diff`.
local swift = require("spelling")

-- A type's spelling, and those of the types that Swift converts to it.
local function convertible(type)
  local own = { swift.type(type, true) }
  if type.optional then
    local plain = convertible(type.bare)
    return concat(own, plain, map(plain, function(name)
      return name .. "?"
    end))
  elseif type.element then
    return map(convertible(type.element), function(name)
      return "[" .. name .. "]"
    end)
  end
  return concat(own, type.kind == "scalar" and { "Bool", "Int", "Double" } or {})
end

local function call(form)
  local fn, receiver = form.fn, form.receiver or nil
  return {
    name = (form.owner or settings.module) .. "." .. form.name,
    is_method = receiver ~= nil,
    inline_labels = true,
    ordered_labels = true,
    yields = form.yields,
    arguments = map(concat({ receiver }, swift.parameters(form)), function(parameter)
      local label = parameter ~= receiver and swift.label(fn, parameter)
      return {
        parameter = parameter,
        type = swift.type(parameter.type, true),
        label = label,
        positional = not label,
        accepts = convertible(parameter.type),
      }
    end),
    results = map(fn.results, function(result)
      return { result = result, type = swift.type(result.type), label = swift.result_label(fn, result) }
    end),
  }
end

return {
  sources = ".swift",
  calls = function(fn)
    return map(swift.forms(fn), call)
  end,
  member = function(enum, member)
    return enum.name .. "." .. swift.word(member.short_name)
  end,
}
