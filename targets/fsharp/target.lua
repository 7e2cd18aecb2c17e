-- An F# project: static members of `torch` and methods of Tensor, over a hand-written runtime.
local fs = require("spelling")
local packaging = require("package")
local runtime = require("runtime")

-- The members are extensions spread over files, because the compiler is slow on one huge type.
local PUBLIC_RANGES = "a-b c d-f g-k l m n-r s t-z"
local PRIVATE_RANGES = "a-e f g-z"

local function claim_names()
  for owner, names in pairs(runtime.names) do
    for name in names:gmatch("%S+") do
      claim(owner, name, "the F# runtime")
    end
  end
  for _, path in ipairs(files("runtime/Runtime")) do
    for name in read(path):gsub("\ntype internal ", "\ntype "):gmatch("\ntype (%w+)") do
      claim("the F# namespace", name, "the F# runtime")
    end
  end
  for _, enum in ipairs(api.enums) do
    claim("the F# namespace", enum.name, "the enum " .. enum.name)
    for _, member in ipairs(enum.members) do
      claim(enum.name, fs.enum_member(member), member.name)
    end
  end
end

local function has_twin(fn)
  return #filter(fn.parameters, fs.takes_ints) > 0
end

-- The members of a module, grouped by the type that they extend.
local function members_of(functions, as_overloads, twin)
  local members = {}
  local function add(fn, owner, name, header)
    if not as_overloads then
      claim(owner, name, fn.name)
    end
    members[#members + 1] = { fn = fn, owner = owner, header = header(fn, name, twin), body = fs.body(fn, twin) }
  end
  for _, fn in ipairs(functions) do
    local shared = as_overloads and fs.overload_name(fn)
    add(fn, "torch", shared or fs.name(fn), fs.static_header)
    if fs.has_method(fn) then
      add(fn, fn.receiver.type.name, shared or fs.name(fn, fn.method_name), fs.method_header)
    end
  end
  return group(members, function(member)
    return member.owner
  end)
end

local function module_of(fn)
  if fn.visibility == "private" then
    return "Private" .. pascal(letter_range(fn, PRIVATE_RANGES))
  end
  return "Operators" .. pascal(letter_range(fn, PUBLIC_RANGES))
end

local function generate()
  claim_names()
  local sources = {}
  for name in runtime.files:gmatch("%S+") do
    sources[#sources + 1] = name
    if name:find("^Generated/") and name ~= "Generated/Shim" then
      emit(name .. ".fs", render(name:match("%w+$") .. ".fs", { fs = fs }))
    end
  end
  -- Where a call fits two overloads equally, F# takes the one from the later module.
  local function emit_module(name, functions, as_overloads)
    if #functions > 0 then
      sources[#sources + 1] = "Generated/" .. name
      emit("Generated/" .. name .. ".fs", render("Members.fs", {
        fs = fs,
        namespace = settings.namespace .. (name:find("^Private") and ".Private" or ""),
        modules = {
          { name = name, types = members_of(functions, as_overloads) },
          { name = name .. "ForLists", types = members_of(filter(functions, has_twin), as_overloads, true) },
        },
      }))
    end
  end

  -- These come first, so that they yield to the operator that owns the name.
  emit_module("Overloads", filter(api.operators, function(fn)
    return fn.overloadable
  end), true)
  for _, part in ipairs(group(api.operators, module_of)) do
    emit_module(part.key, part.items)
  end
  -- Last, or the getter of the property `device` would hide the operator get_device.
  emit_module("Functions", filter(api.runtime, function(fn)
    return fn.visibility ~= "internal"
  end))

  packaging.generate(sources)
end

return {
  interface = 1,
  features = { "availability", "memory", "script_objects" },
  settings = packaging.settings,
  name = function(fn)
    return "torch." .. fs.name(fn)
  end,
  signature = function(fn)
    return (fs.static_header(fn, fs.name(fn)):gsub("%s*\n%s*([()])%s*", "%1"):gsub("\n%s*", " "):gsub("%):", ") :"))
  end,
  usage = require("usage"),
  generate = generate,
}
