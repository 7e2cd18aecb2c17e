-- A cabal package. Every function lists its arguments for one entry point in the runtime.
local hs = require("spelling")
local packaging = require("package")

-- GHC's time and memory grow faster than a module does.
local PUBLIC_RANGES = "a b c d-e f g-k l m n-q r s t-z"
local PRIVATE_RANGES = "a-e f g-r s-z"

local function module_of(fn)
  if fn.visibility == "private" then
    return "Private." .. pascal(letter_range(fn, PRIVATE_RANGES))
  elseif fn.origin == "operator" or fn.origin == "extension" then
    return "Operators." .. pascal(letter_range(fn, PUBLIC_RANGES))
  end
  return fn.visibility == "internal" and "Internal.Primitives" or "Runtime"
end

local function path_of(module)
  return "src/" .. module:gsub("%.", "/") .. ".hs"
end

-- Types and constructors have a namespace each, but no generated name needs to be in both.
local function claim_runtime_names(facade)
  local exports = facade:match("\nmodule(.-)\nwhere"):gsub("%-%-[^\n]*", ""):gsub("module %S+", "")
  for name in exports:gmatch("[%a][%w']*") do
    claim(settings.module, name, "the runtime")
  end
end

local function claim_enums()
  for _, enum in ipairs(api.enums) do
    for _, member in ipairs(enum.members) do
      claim(settings.module, hs.member(member), enum.name .. "." .. member.name)
    end
  end
end

-- Returns the names that a module defines.
local function claim_functions(part)
  local scope = part.key:match("^Private") or part.key:match("^Internal")
  local defined = {}
  for _, fn in ipairs(part.items) do
    local function take(name, owner)
      defined[claim(settings.module .. (scope and "." .. scope or ""), name, owner)] = true
    end
    take(hs.name(fn), fn.name)
    if #fn.defaulted > 0 then
      for _, name in ipairs({ hs.name_with(fn), hs.options(fn), hs.options_type(fn) }) do
        take(name, "the options of " .. fn.name)
      end
    end
    for _, parameter in ipairs(fn.defaulted) do
      take(hs.field(fn, parameter), ("the option %s of %s"):format(parameter.name, fn.name))
    end
  end
  return defined
end

local function generate()
  local root = settings.module
  local parts = group(concat(api.runtime, api.operators), module_of)
  local function modules_in(folder)
    return map(filter(parts, function(part)
      return part.key:find("^" .. folder)
    end), function(part)
      return root .. "." .. part.key
    end)
  end
  local hidden = modules_in("")
  local function emit_module(name, text)
    emit(path_of(root .. "." .. name), text)
    hidden[#hidden + 1] = name:find("^Internal") and root .. "." .. name or nil
  end

  for _, name in ipairs({ "Element", "Enums", "Ids", "ObjectTypes" }) do
    emit_module("Internal." .. name, render(name .. ".hs", { hs = hs }))
  end
  emit_module("Private", render("Private.hs", { modules = modules_in("Private") }))

  local facade = render("Main.hs", { modules = modules_in("Operators") })
  emit(path_of(root), facade)
  claim_runtime_names(facade)
  claim_enums()
  for _, part in ipairs(parts) do
    local text = render("Functions.hs", { hs = hs, part = part, defined = claim_functions(part) })
    emit(path_of(root .. "." .. part.key), text)
  end
  packaging.generate(hidden)
end

return {
  interface = 1,
  features = { "availability", "memory", "script_objects" },
  settings = packaging.settings,
  name = function(fn)
    return settings.module .. (fn.visibility == "private" and ".Private." or ".") .. hs.name(fn)
  end,
  signature = function(fn)
    return hs.name(fn) .. " :: " .. hs.function_type(fn)
  end,
  usage = require("usage"),
  generate = generate,
}
