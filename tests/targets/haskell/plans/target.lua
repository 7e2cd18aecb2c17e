-- Haskell's driver for the plans of tests/plans/.
local hs = require("../haskell/spelling")

-- An expression of the type `Codec a`, for the Haskell type `a` of one in the IR.
local function codec(type, nested)
  if type.optional then
    return hs.applied(nested, "optional", codec(type.bare, true))
  elseif type.element then
    return hs.applied(nested, "list", codec(type.element, true))
  elseif type.kind == "dict" or type.kind == "tuple" then
    local name = type.kind == "dict" and "dict" or "tuple" .. #type.items
    return hs.applied(nested, name, join(type.items, " ", function(item)
      return codec(item, true)
    end))
  end
  return type.key == "tensor" and "tensor" or type.kind == "any" and "value" or type.kind
end

local function is_callback(parameter)
  return parameter.type.kind == "callback"
end

local function adapted(functions)
  return filter(functions, function(fn)
    return fn.visibility == "public" and #filter(fn.required, is_callback) == 0
  end)
end

return {
  interface = 1,
  features = "all",
  settings = { module = { default = "Torch", pattern = "^Torch$" } },
  name = hs.name,
  signature = hs.name,
  generate = function()
    local parts = { { key = "Adapters.Runtime", items = adapted(api.runtime) } }
    for _, namespace in ipairs(api.namespaces) do
      table.insert(parts, { key = "Adapters." .. hs.namespace(namespace.name), items = adapted(namespace.functions) })
    end
    copy("runtime", "")
    emit("Adapters.hs", render("Adapters.hs", { parts = parts }))
    for _, part in ipairs(parts) do
      local text = render("Part.hs", { hs = hs, part = part, codec = codec, is_callback = is_callback })
      emit(part.key:gsub("%.", "/") .. ".hs", text)
    end
  end,
}
