std = "lua54"
max_line_length = 120

-- What the generator and targets/helpers.lua give every target.
local helpers = {
  "about", "camel", "claim", "comment", "concat", "copy", "default_text", "defaults_text", "filter", "group",
  "join", "letter_range", "lookup", "map", "notes", "pad", "pascal", "quote", "remember", "set", "utf8_comment",
  "widest", "wrap",
}
read_globals = { "api", "emit", "files", "project", "read", "render", "settings" }
local replaced = { "pairs", "next", "math" }
for _, name in ipairs(helpers) do
  table.insert(read_globals, name)
  table.insert(replaced, name)
end

files["targets/helpers.lua"] = { globals = replaced }
