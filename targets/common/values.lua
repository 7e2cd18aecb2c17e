-- The kinds of dynamic value, in the order of a language's cases. `tag` is the ABI's name for one,
-- `noun` is what an error calls it, and `doc` is a sentence for its case.
local values = {}
for _, row in ipairs({
  { "none", "None", "Python's None." },
  { "bool", "a bool", "A truth value." },
  { "int", "an integer", "An integer, or a member of an enum." },
  { "float", "a real number", "A real number." },
  { "complex", "a complex number", "A complex number." },
  { "string", "a string", "A piece of text." },
  { "device", "a device", "A device." },
  { "tensor", "a tensor", "A tensor.", tag = "handle" },
  { "list", "a list", "Python's list." },
  { "tuple", "a tuple", "Python's tuple." },
  { "dict", "a dict", "Python's dict, in the order of its entries." },
  { "object", "an object", "Any object but a tensor. A result is a ScriptObject, a Generator, a Storage or a Stream." },
  { "unsigned", "an integer above the signed range", "An integer that is too large for a signed one." },
}) do
  values[#values + 1] = { name = row[1], tag = row.tag or row[1], noun = row[2], doc = row[3] }
end
return values
