-- A SwiftPM package: one module for the public operators, and one for the private ones.
local swift = require("spelling")
local packaging = require("package")

-- The hand-written functions and properties, by the type that has them.
local function runtime_names()
  local names = {}
  for _, path in ipairs(files("runtime")) do
    local owner
    for line in read(path):gmatch("[^\n]+") do
      local declared = line:match("^[%l ]*class (%w+)") or line:match("^[%l ]*struct (%w+)")
        or line:match("^[%l ]*enum (%w+)") or line:match("^[%l ]*protocol (%w+)")
      if declared then
        claim("the types", declared, "the runtime")
      end
      owner = declared or line:match("^extension (%w+)") or line:find("^%S") and "the module" or owner
      local member = line:match("^ ? ?%l+ func (%w+)") or line:match("^ ? ?%l+ var (%w+)")
        or line:match("^ ? ?%l+ let (%w+)")
      if member then
        names[owner .. "." .. member] = true
      end
    end
  end
  return names
end

local function claim_names(form, taken)
  local owner = form.owner or "the module"
  if taken[owner .. "." .. form.name] or form.receiver and taken["Handle." .. form.name] then
    claim(owner, form.name, "the runtime")
    claim(owner, form.name, form.fn.name)
  end
  claim(owner, swift.selector(form), form.fn.name)
end

local function emit_functions(path, functions, taken)
  local forms = {}
  for _, fn in ipairs(functions) do
    for _, form in ipairs(swift.forms(fn)) do
      claim_names(form, taken)
      forms[#forms + 1] = form
    end
  end
  local owners = group(forms, function(form)
    return form.owner or ""
  end)
  emit(path, render("Functions.swift", { swift = swift, owners = owners }))
end

local function file_of(fn)
  local module = settings.module .. (fn.visibility == "private" and "Private" or "")
  local range = letter_range(fn, "a-b c d-f g-k l m n-q r s t-z")
  return "Sources/" .. module .. "/Operators" .. pascal(range) .. ".swift"
end

local function generate()
  local module, taken = settings.module, runtime_names()
  -- A type with the module's name would hide it.
  claim("the types", module, "the setting 'module'")
  for _, name in ipairs(concat(api.objects, { "Internal", "Private" })) do
    claim("the types", name, "the runtime")
  end
  for _, enum in ipairs(api.enums) do
    claim("the types", enum.name, "an enum")
  end
  packaging.generate()
  emit("Sources/" .. module .. "/Types.swift", render("Types.swift", { swift = swift }))
  emit("Sources/" .. module .. "/CallTypes.swift", render("CallTypes.swift", { swift = swift }))
  emit("Sources/" .. module .. "Private/Private.swift", render("Private.swift"))
  emit_functions("Sources/" .. module .. "/Runtime.swift", api.runtime, taken)
  for _, file in ipairs(group(api.operators, file_of)) do
    emit_functions(file.key, file.items, taken)
  end
end

return {
  interface = 1,
  features = { "availability", "memory", "script_objects" },
  settings = packaging.settings,
  name = function(fn)
    return (fn.visibility == "private" and "Private." or "") .. swift.word(fn.short_name)
  end,
  signature = function(fn)
    return join(swift.forms(fn), "\n", function(form)
      local text = swift.signature(form, ""):gsub(",\n *", ", "):gsub("\n *", ""):gsub("^public ", "")
      return form.owner and ("extension %s { %s }"):format(form.owner, text) or text
    end)
  end,
  usage = require("usage"),
  generate = generate,
}
