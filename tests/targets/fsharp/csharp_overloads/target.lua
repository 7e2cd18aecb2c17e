-- A program that asks C#'s compiler which overload it picks for plain literals. A 0 would also fit any enum.
local fs = require("../fsharp/names")

local samples = {
  bool = "true", bool_list = "new[] { true }", device = "Device.CPU", float = "0.5", float_list = "new[] { 0.5 }",
  int = "0", int_list = "new long[] { 1 }", scalar = "0", scalar_list = "new Scalar[] { 2 }", string = '"text"',
  string_list = 'new[] { "text" }', tensor_list = "new[] { x }", tensor_or_none_list = "new[] { x }", tensor = "x",
}

local function sample(parameter)
  local type = parameter.type.bare
  return samples[type.key] or "Any<" .. type.name .. ">()"
end

-- A dimension may be one number, unless another overload takes that number.
local function number(parameter)
  return parameter.type.bare.key == "int_list" and parameter.name == "dim" and parameter.size == 1 and "0"
    or sample(parameter)
end

local function generate()
  local shared, calls = {}, {}
  for _, fn in ipairs(api.operators) do
    shared[fs.overload_name(fn)] = shared[fs.overload_name(fn)] or fn.overloadable
  end
  for _, fn in ipairs(api.operators) do
    local name = fn.overloadable and fs.overload_name(fn) or fs.name(fn)
    if shared[name] then
      local usual, short = join(fn.required, ", ", sample), join(fn.required, ", ", number)
      for _, arguments in ipairs({ usual, short ~= usual and short or nil }) do
        local call = ("@%s(%s)"):format(name:gsub("`", ""), arguments)
        calls[#calls + 1] = { name = fn.name, call = call, own = fs.name(fn):gsub("`", "") }
      end
    end
  end
  emit("Program.cs", render("Program.cs", { calls = calls }))
end

return { interface = 1, name = fs.name, signature = fs.name, generate = generate }
