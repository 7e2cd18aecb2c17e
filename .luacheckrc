std = "lua54"
max_line_length = 120

-- What the generator and targets/helpers.lua give every target.
local helpers = {
  "camel", "claim", "comment", "concat", "copy", "filter", "group", "join", "letter_range", "lookup",
  "map", "notes", "pad", "pascal", "quote", "set", "widest", "wrap",
}
read_globals = { "api", "emit", "files", "read", "render", "settings" }
table.move(helpers, 1, #helpers, #read_globals + 1, read_globals)

files["targets/helpers.lua"] = { globals = { "pairs", "next", "math", table.unpack(helpers) } }
