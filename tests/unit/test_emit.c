// Templates, the Lua host, and the writing of files.
#include "support.h"

#include "emit/differences.h"
#include "emit/marks.h"
#include "emit/target.h"
#include "emit/unified_diff.h"

// Runs a target whose `generate` is `body`, on line 2, with `template` as t.tmpl.
static Output *run(const char *body, const char *template) {
  file("t/templates/t.tmpl", template);
  file("t/target.lua", format(arena,
                              "return { interface = 1, name = tostring, signature = tostring, "
                              "generate = function()\n%s\nend }\n",
                              body));
  TargetSpec spec = {"t", "t", "t/templates", .overrides = NULL};
  Target *target = open_target(context, &spec, api_of("f.g(int a) -> ()", (BuildOptions){0}));
  Output *output = NEW(arena, Output);
  output->folder = "out";
  if (target)
    run_target(target, output);
  close_target(target);
  return output;
}

static const char *render(const char *template) {
  Output *output = run("emit('x', render('t', { n = 2 }))", template);
  return output->files.count ? output->files.items[0].content.data : NULL;
}

TEST(templates_mix_text_and_lua) {
  assert_string_equal(
      render("% for i = 1, n do\r\n\"${i}\" \\ ${({ '}' })[1]}\r\n% end\n%% $${x} %d"),
      "\"1\" \\ }\n\"2\" \\ }\n% ${x} %d\n");
  assert_string_equal(render("% for key in pairs({ c = 1, a = 1, b = 1 }) do\n${key}\n% end"),
                      "a\nb\nc\n");
  assert_string_equal(render("${quote('a\"é?', function(code) return '<' .. code .. '>' end)} "
                             "${comment('\\u{2028}')}"),
                      "\"a<34><233><63>\" U+2028\n");
}

TEST(helpers_spell_names_lists_and_lines) {
  static const char *const rows[][2] = {
      {"camel('sum_dim_2d'), pascal('sum_dim'), camel('_a__b_'), pascal('')",
       "sumDim2d|SumDim|A_B_|"},
      {"join({ 'a', 'b' }, '-', function(item, index) return item .. index end)", "a1-b2"},
      {"join({ 1, 2 }), join({}, ',')", "12|"},
      {"join(concat({ 'a' }, {}, map({ 'b', 'c' }, pascal)), ' ')", "a B C"},
      {"table.unpack(wrap(' ab  cd\\nef toolong g', 5))", "ab cd|ef|toolong|g"},
      {"table.unpack(wrap('a  b', 4))", "a  b"},
      {"letter_range({ short_name = 'cos' }, 'a b-d e')", "b_to_d"},
  };
  for (size_t i = 0; i < COUNT(rows); i++)
    assert_string_equal(render(format(arena, "${table.concat({ %s }, '|')}", rows[i][0])),
                        format(arena, "%s\n", rows[i][1]));
  assert_string_equal(render("% local calls = 0\n"
                             "% local f = remember(function() calls = calls + 1 return false end)\n"
                             "% f('a') f('a') f(api)\n${calls}"),
                      "2\n");
}

TEST(values_of_every_size_outlive_collections) {
  assert_string_equal(render("% local kept, wrong = {}, 0\n"
                             "% local function text(n) return string.char(n % 256):rep(n) end\n"
                             "% for n = 1, 3000 do kept[n] = { text(n), text(n + 1) .. n } end\n"
                             "% for n = 1, 3000 do kept[n][2], kept[n][3] = nil, text(n + 2) end\n"
                             "% for n, row in ipairs(kept) do\n"
                             "%   if row[1] .. row[3] ~= text(n) .. text(n + 2) then\n"
                             "%     wrong = wrong + 1\n"
                             "% end end\n${#kept} ${wrong}"),
                      "3000 0\n");
}

TEST(mistakes_have_the_line_and_the_operator) {
  static const char *const rows[][2] = {
      {"% for _, fn in ipairs(api.operators) do\n${fn.short_nam}\n% end",
       "t/templates/t.tmpl:2:1: error: unknown function field 'short_nam'; did you mean "
       "'short_name'? (while rendering 'f.g')"},
      {"% local fn = api.operators[1]\n\n${lookup({}, fn.parameters[1].type)}",
       "t.tmpl:3:1: error: the type 'int' is not mapped; add 'int' to this table (while rendering "
       "'f.g')"},
      {"\n% if n then\ntext\n", "t.tmpl:2:1: error: this block is not closed"},
      {"a ${n\n", "t.tmpl:1:3: error: this '${' is not closed"},
      {"${n} ${api.operators[1].doc}", "the value of ${...} number 2 on this line is false"},
      {"${pascl('a')}", "unknown name 'pascl'; did you mean 'pascal'?"},
      {"${join({ 'a', false }, ' ')}", "t.tmpl:1:1: error: item 2 of those to join is false"},
      {"\n${camel(false)}", "t.tmpl:2:1: error: bad argument #1 to 'camel'"},
      {"% total = 1", "declare it with 'local'"},
      {"% claim('s', 'x', 'a')\n% claim('s', 'x', 'b')",
       "t.tmpl:2:1: error: the name 'x' in s is wanted by both a and b"},
      {"${io.open('x')}", "unknown name 'io'"},
      {"${render('t')}", "overflow"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    assert_null(render(rows[i][0]));
    assert_error(rows[i][1]);
  }
}

TEST(a_target_stays_inside_its_folder) {
  run("emit('../x', '')", "");
  assert_error("t/target.lua:2:1: error: '../x' is not a path inside the output folder");
  run("emit('a', '') emit('A', '')", "");
  assert_error("emitted twice");
  run("end, generat = function()", "");
  assert_error("unknown key 'generat'");
}

static Tally write_files(const char *body) {
  Output *output = run(body, "");
  Tally tally = {0};
  write_outputs(context, (Outputs){&output, 1, 1}, &tally);
  return tally;
}

TEST(only_changed_and_own_files_are_touched) {
  write_files("emit('same', '1') emit('changed', '1') emit('old/stale', '1')");
  file("out/mine", "");
  file("out/.changed.atenbind-new", "left by a kill");
  Tally tally = write_files("emit('same', '1') emit('changed', '2')");
  assert_true(tally.written == 1 && tally.removed == 1 && tally.unchanged == 1);
  assert_true(is_file("out/mine") && !is_folder("out/old") &&
              !is_file("out/.changed.atenbind-new"));

  file("outside", "");
  file("out/" MANIFEST_FILE, "../outside\n");
  write_files("emit('same', '1')");
  assert_true(is_file("outside"));
}

static Differences check_files(const char *body) {
  Output *output = run(body, "");
  return find_differences(context, (Outputs){&output, 1, 1});
}

TEST(a_failure_changes_nothing) {
  write_files("emit('a', '1')");
  file("out/b/obstacle", "");
  write_files("emit('a', '2') emit('b', '2')");
  assert_error("out/b: error: cannot write this file");
  assert_int_equal(check_files("emit('a', '1')").files.count, 0);
  assert_false(is_file("out/.a.atenbind-new"));
}

TEST(check_tells_the_three_differences) {
  write_files("emit('a', '1') emit('stale', '')");
  Differences found = check_files("emit('a', '2') emit('b', '')");
  Text text = {.arena = arena};
  EACH (each, found.files)
    text_printf(&text, "%s: %s\n%s", each->kind, each->path, each->diff ? each->diff : "");
  assert_string_equal(text_string(&text),
                      "changed: out/a\n--- out/a\n+++ out/a (generated)\n@@ -1,1 +1,1 @@\n-1\n+2\n"
                      "missing: out/b\nstale: out/stale\n");
  assert_string_equal(short_diff(arena, "p", "a\nb\nc\nd\ne\nf\n", "a\nb\nc\nX\nd\ne\nf\n"),
                      "--- p\n+++ p (generated)\n@@ -2,4 +2,5 @@\n b\n c\n+X\n d\n e\n");
}

TEST(a_mark_leaves_the_first_line_to_its_reader) {
#define MARK "Generated by atenbind. Do not edit."
  static const char *const rows[][3] = {
      {"a/b.go", "// Package b.\n",
       "// Code generated by atenbind. DO NOT EDIT.\n\n// Package b.\n"},
      {"a.sh", "#!/bin/sh\nx\n", "#!/bin/sh\n# " MARK "\n\nx\n"},
      {"a.props", "<?xml ?>\n<a/>", "<?xml ?>\n<!-- " MARK " -->\n\n<a/>"},
      {"a.cmake.in", "x", "# " MARK "\n\nx"},
      {"a.fs", "// " MARK "\nx", "// <auto-generated> " MARK " </auto-generated>\nx"},
      {"a.hs", "-- " MARK "\nx", "-- " MARK "\nx"},
      {"a.el", ";; -*- a\nx", ";; -*- a\n;; " MARK "\n\nx"},
      {"a.json", "{}", "{}"},
      {"LICENSE", "x", "x"},
  };
  write_file(context, "own/files.yaml", "- {names: .el, line: ';;', first_line: ';; -*-'}");
  Syntaxes syntaxes = read_syntaxes(context, "own");
  for (size_t i = 0; i < COUNT(rows); i++) {
    Bytes content = {rows[i][1], strlen(rows[i][1])};
    assert_string_equal(with_mark(arena, syntax_of(arena, syntaxes, rows[i][0]), content).data,
                        rows[i][2]);
  }
}

TEST(a_faulty_kind_of_file_is_an_error) {
  static const char *const rows[][2] = {
      {"names: .el", "expected a list"},
      {"- {names: .el}", "needs 'names', and a 'line'"},
      {"- {names: .el, line: ''}", "needs 'names', and a 'line'"},
      {"- {names: .el, line: ;, block: ['#|']}", "the two marks of a 'block'"},
      {"- {names: .el, line: ;, nest: true}", "unknown key 'nest'"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    write_file(context, "own/files.yaml", rows[i][0]);
    read_syntaxes(context, "own");
    assert_error(rows[i][1]);
  }
}

RUN(CASE(a_faulty_kind_of_file_is_an_error), CASE(a_mark_leaves_the_first_line_to_its_reader),
    CASE(templates_mix_text_and_lua), CASE(helpers_spell_names_lists_and_lines),
    CASE(values_of_every_size_outlive_collections), CASE(mistakes_have_the_line_and_the_operator),
    CASE(a_target_stays_inside_its_folder), CASE(only_changed_and_own_files_are_touched),
    CASE(a_failure_changes_nothing), CASE(check_tells_the_three_differences))
