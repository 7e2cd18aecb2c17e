-- Python's binary operators, for the languages that can spell them. `symbol` is what the runtime's
-- function `kernel` takes, and `doc` is a sentence for the operator's documentation.
local notation = {}

local function add(kernel, rows)
  for _, row in ipairs(rows) do
    local doc = kernel == "compare" and "Gives a mask of where the left side is " .. row[2] .. " the right." or row[2]
    notation[#notation + 1] = { kernel = kernel, symbol = row[1], doc = doc }
  end
end

add("arithmetic", {
  { "+", "Adds, element by element." },
  { "-", "Subtracts, element by element." },
  { "*", "Multiplies, element by element. The matrix product is matmul." },
  { "/", "Divides, element by element. Integers give floats." },
  { "%", "Gives each element's remainder, which has the sign of the divisor." },
  { "**", "Raises each element to a power." },
})
add("compare", {
  { "==", "equal to" }, { "!=", "different from" }, { "<", "less than" },
  { "<=", "at most" }, { ">", "greater than" }, { ">=", "at least" },
})

local by_name = remember(function(operators)
  local found = {}
  for _, fn in ipairs(operators) do
    found[fn.name] = fn
  end
  return found
end)

-- The operator of that name, or nil if the subset lacks it. Notation that rests on it is then left out.
function notation.operator(name)
  return by_name(api.operators)[name]
end

return notation
