-- Lists no feature, and writes down all that it is shown but for the operators, which the starter covers.
local function typed(item)
  return item.type.key
end

local function generate()
  local lines = { ("%d operators"):format(#api.operators) }
  for _, fn in ipairs(api.runtime) do
    local parameters, results = join(fn.parameters, ", ", typed), join(fn.results, ", ", typed)
    lines[#lines + 1] = ("function %s(%s) -> (%s)"):format(fn.name, parameters, results)
  end
  for _, type in ipairs(api.types) do
    lines[#lines + 1] = ("type %s %s"):format(type.key, type.kind)
  end
  for _, name in ipairs(api.objects) do
    lines[#lines + 1] = "object " .. name
  end
  for _, enum in ipairs(api.enums) do
    for _, member in ipairs(enum.members) do
      lines[#lines + 1] = ("enum %s.%s %d"):format(enum.name, member.name, member.value)
    end
  end
  table.sort(lines)
  emit("seen.txt", table.concat(lines, "\n") .. "\n")
end

return { interface = 1, name = tostring, signature = tostring, generate = generate }
