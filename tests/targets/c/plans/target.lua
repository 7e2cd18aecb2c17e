-- C's driver of plans. tests/plans/README.md has the format.
local c = require("../c/spelling")

local function is_replayed(fn)
  return fn.visibility == "public" and #filter(fn.parameters, function(parameter)
    return parameter.type.callback and not parameter.default
  end) == 0
end

return {
  interface = 1,
  features = "all",
  name = c.prototype,
  signature = c.prototype,
  generate = function()
    local functions = api.runtime
    for _, space in ipairs(api.namespaces) do
      functions = concat(functions, space.functions)
    end
    copy("runtime", "")
    emit("adapters.c", render("adapters.c", { c = c, functions = filter(functions, is_replayed) }))
  end,
}
