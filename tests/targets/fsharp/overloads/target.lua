-- A program that asks the compiler which overload it picks for plain literals. The conformance
-- driver cannot tell, because it calls by reflection.
local fs = require("../fsharp/names")

local samples = {
  bool = "true", bool_list = "[ true ]", device = "Device.CPU", float = "0.5", float_list = "[ 0.5 ]", int = "1",
  int_list = "[ 1 ]", scalar = "2", scalar_list = "[ Scalar.Int 2L ]", string = '"text"', string_list = '[ "text" ]',
  tensor_list = "[ x ]", tensor_or_none_list = "[ Some x ]", tensor = "x",
}

local function sample(parameter)
  local type = parameter.type.bare
  return samples[type.key] or "Unchecked.defaultof<" .. type.name .. ">"
end

local function generate()
  local shared, calls = {}, {}
  for _, fn in ipairs(api.operators) do
    shared[fs.overload_name(fn)] = shared[fs.overload_name(fn)] or fn.overloadable
  end
  for _, fn in ipairs(api.operators) do
    local name = fn.overloadable and fs.overload_name(fn) or fs.name(fn)
    if shared[name] then
      local call = ("torch.%s (%s)"):format(name, join(fn.required, ", ", sample))
      calls[#calls + 1] = { name = fn.name, call = call, own = fs.name(fn):gsub("`", "") }
    end
  end
  emit("Program.fs", render("Program.fs", { calls = calls }))
end

return { interface = 1, name = fs.name, signature = fs.name, generate = generate }
