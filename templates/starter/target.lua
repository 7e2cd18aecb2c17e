-- The STARTER target. As it stands it writes a made-up language: change the spellings here and the
-- text in templates/ until the output is yours. `atenbind ir --only add.Tensor` shows the data.
-- Once it runs, `atenbind conform` proves every operator: atenbind's docs/adding-a-target.md says how.

-- A type is looked up by its key (`int_list`), and then by its kind (`enum`). "%s" is its name.
local types = {
  any = "Value", bool = "Bool", bytes = "Bytes", device = "Device", enum = "%s", float = "Float",
  int = "Int", object = "%s", scalar = "Scalar", string = "String",
}

-- Words that an argument must not be called.
local reserved = set("call else function if return")

local spell = {}

function spell.type(type)
  if type.optional then
    return "Optional<" .. spell.type(type.plain) .. ">"
  elseif type.element then
    return "List<" .. spell.type(type.element) .. ">"
  end
  return lookup(types, type):format(type.name)
end

function spell.variable(parameter)
  local name = camel(parameter.short_name)
  return reserved[name] and name .. "_" or name
end

-- Short names are unique among the public functions, and among the private ones.
function spell.name(fn)
  return (fn.visibility == "private" and "Private." or "") .. camel(fn.short_name)
end

local function declare(parameter)
  -- The shim fills in an omitted argument, so a target need not spell defaults.
  return spell.variable(parameter) .. ": " .. spell.type(parameter.type) .. (parameter.default and " = omitted" or "")
end

function spell.signature(fn)
  local results = join(fn.results, ", ", function(result)
    return spell.type(result.type)
  end)
  local parameters = join(concat(fn.required, fn.defaulted), ", ", declare)
  return ("function %s(%s) -> (%s)"):format(spell.name(fn), parameters, results)
end

local function generate()
  copy("runtime", "") -- the hand-written part, as it is
  emit("enums.STARTER", render("enums"))
  emit("runtime.STARTER", render("functions", { spell = spell, functions = api.runtime }))
  -- Split by first letter, so that a new operator changes one file.
  for _, file in ipairs(group(api.operators, function(fn)
    return letter_range(fn, "a-e f-l m-r s-z")
  end)) do
    emit("operators_" .. file.key .. ".STARTER", render("functions", { spell = spell, functions = file.items }))
  end
end

return {
  interface = 1,
  -- A project can change these under `settings` in its atenbind.yaml.
  settings = { module = { default = "Torch", pattern = "^%a%w*$" } },
  name = spell.name, -- for `atenbind diff`
  signature = spell.signature, -- for `atenbind show`
  generate = generate,
}
