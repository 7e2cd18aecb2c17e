-- A Go module: one package for the public operators, and one for the private ones.
local go = require("spelling")
local packaging = require("package")

local function claim_runtime_names()
  for _, path in ipairs(files("runtime")) do
    local text = path:find("internal") and "" or read(path)
    for name in text:gmatch("\nfunc %(%w+ %*Tensor%) (%w+)") do
      claim("Tensor", name, "the runtime")
    end
    for _, pattern in ipairs({ "\nfunc (%w+)", "\ntype (%w+)", "\nvar (%w+)" }) do
      for name in text:gmatch(pattern) do
        claim("package", name, "the runtime")
      end
    end
    for name in (text:match("\nvar %((.-)\n%)") or ""):gmatch("\n\t(%w+)") do
      claim("package", name, "the runtime")
    end
  end
  for _, object in ipairs(api.objects) do
    claim("package", object, "the runtime")
    claim(object, "Free", "the runtime")
    claim(object, "Unscope", "the runtime")
  end
  for _, enum in ipairs(api.enums) do
    claim("package", enum.name, "an enum")
    for _, member in ipairs(enum.members) do
      claim("package", pascal(member.qualified_name), "a member of " .. enum.name)
    end
  end
end

local function claim_names(fn)
  local scope = fn.visibility == "private" and "package private" or "package"
  claim(scope, go.name(fn), fn.name)
  if #fn.defaulted > 0 then
    claim(scope, go.name(fn) .. "Options", fn.name)
  end
  if go.has_method(fn) then
    claim(fn.receiver.type.name, pascal(fn.method_name), fn.name)
  end
end

local function file_of(fn)
  return (fn.visibility == "private" and "private/" or "") .. "operators_" .. fn.short_name:sub(1, 1) .. ".go"
end

local function emit_functions(path, functions)
  local private = path:find("^private/") ~= nil
  local prefix = private and settings.package .. "." or ""
  local body = join(functions, "", function(fn)
    claim_names(fn)
    return render("function.go", { go = go, fn = fn, prefix = prefix })
  end)
  -- An unused import is an error in Go.
  local imports = private and body:gsub("//[^\n]*", ""):find("%f[%w]" .. settings.package .. "%.") ~= nil
  emit(path, render("functions.go", { private = private, imports = imports }) .. body)
end

local function generate()
  claim_runtime_names()
  packaging.generate()
  emit("types.go", render("types.go"))
  emit("call.go", render("call.go", { go = go, prefix = "" }))
  emit("private/call.go", render("call.go", { go = go, prefix = settings.package .. "." }))
  emit_functions("runtime.go", api.runtime)
  for _, file in ipairs(group(api.operators, file_of)) do
    emit_functions(file.key, file.items)
  end
end

return {
  interface = 1,
  features = { "availability", "memory", "script_objects" },
  settings = packaging.settings,
  name = function(fn)
    return (fn.visibility == "private" and "private." or "") .. go.name(fn)
  end,
  signature = function(fn)
    return go.signature(fn, "") .. (go.has_method(fn) and "\n" .. go.method_signature(fn) or "")
  end,
  usage = require("usage"),
  generate = generate,
}
