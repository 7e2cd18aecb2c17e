// What differs between two releases, and the verdicts for a target that has only a signature.
// tests/generator/test_upgrade.py proves those of the bundled targets with their compilers.
#include "support.h"

#include "upgrade/report.h"
#include "upgrade/tokens.h"

static const BuildOptions PLAIN = {0};

static Comparison compare(const char *before, const char *after) {
  return compare_apis(arena, api_of(before, PLAIN), api_of(after, PLAIN));
}

TEST(operators_are_added_removed_and_changed) {
  Comparison found =
      compare("a() -> ()\nb() -> ()\nc(int x) -> ()", "b() -> ()\nc(SymInt x) -> ()\nd() -> ()");
  assert_true(found.added.count == 1 && found.removed.count == 1 && found.changed.count == 1);
  assert_int_equal(found.changed.items[0].details.count, 0);
}

// The target shows its arguments' types, and does not show that a tensor may be None.
static char verdict_for(const char *callers, const char *before, const char *after) {
  file("t/target.lua",
       format(arena,
              "local function spell(p) return p.type.name == 'Tensor' and 'T' or p.type.key end\n"
              "return { interface = 1, callers = { %s }, generate = print,\n"
              "  name = function(fn) return fn.short_name end,\n"
              "  signature = function(fn) return join(concat(fn.parameters, fn.results), ' ', "
              "spell) end }",
              callers));
  TargetSpec spec = {"t", "t", .templates = "t"};
  Language language = {"t", .before = read_usage(context, &spec, api_of(before, PLAIN)),
                       .after = read_usage(context, &spec, api_of(after, PLAIN))};
  assert_string_equal(take_messages(), "");
  Verdict verdict = judge_function(arena, &language, "f");
  return "-xs"[verdict.breaks + verdict.silent];
}

TEST(what_breaks_depends_on_the_callers) {
  // The last column is for callers that do nothing special, that name arguments, that give
  // defaults in order, and that always pass options: x breaks, and s breaks silently.
  static const char *const rows[][4] = {
      {"(int a) -> ()", "(int a, int b=1) -> ()", "new argument b=1", "---x"},
      {"(int a=1) -> ()", "(int b=1, int a=1) -> ()", "new argument b=1", "--s-"},
      {"(int a=1) -> ()", "(int a=2) -> ()", "a defaults to 2, was 1", "ssss"},
      {"(int a) -> ()", "(int b) -> ()", "argument a is renamed to b", "-x--"},
      {"(int a, int b) -> ()", "(int b, int a) -> ()", "the arguments are in another order",
       "ssss"},
      {"(int a) -> ()", "(float a) -> ()", "a is float, was int", "xxxx"},
      {"(int a=1) -> ()", "() -> ()", "argument a is gone", "xxxx"},
      {"(Tensor a) -> ()", "(Tensor? a) -> ()", "a is Tensor?, was Tensor", "----"},
      {"(int a) -> ()", "(int? a) -> ()", "a is int?, was int", "xxxx"},
      {"() -> int", "() -> (int, int)", "the results are different", "xxxx"},
      {"() -> (int a, int b)", "() -> (int a, int c)", "result b is renamed to c", "----"},
      {"() -> (int a, int b)", "() -> (int b, int a)", "the results are in another order", "ssss"},
  };
  static const char *const callers[] = {"", "names_arguments = true", "orders_defaults = true",
                                        "always_takes_options = true"};
  for (size_t i = 0; i < COUNT(rows); i++) {
    const char *before = format(arena, "f%s", rows[i][0]),
               *after = format(arena, "f%s", rows[i][1]);
    assert_string_equal(join(arena, compare(before, after).changed.items->details, "; "),
                        rows[i][2]);
    char verdicts[COUNT(callers) + 1] = "";
    for (size_t j = 0; j < COUNT(callers); j++)
      verdicts[j] = verdict_for(callers[j], before, after);
    assert_string_equal(verdicts, rows[i][3]);
  }
}

TEST(a_faulty_usage_is_an_error) {
  static const char *const rows[][2] = {
      {"1", "must be a table with the function 'calls'"},
      {"{ sources = '.x', calls = function() return { { nam = 'f' } } end }", "unknown key 'nam'"},
      {"{ sources = '.x', calls = function() return { 'f' } end }", "a string in place of a table"},
      {"{ sources = '.x', calls = function() return { {} } end }", "'name' must be text"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    file("t/target.lua", format(arena,
                                "return { interface = 1, name = tostring, signature = tostring, "
                                "generate = print, usage = %s }",
                                rows[i][0]));
    read_usage(context, &(TargetSpec){"t", "t", .templates = "t"}, api_of("f() -> ()", PLAIN));
    assert_error(rows[i][1]);
  }
}

TEST(comments_and_strings_hold_no_calls) {
  static const char *const rows[][3] = {
      {"a.go", "a /* b\n */ c `d\ne` '\"' f // g\n\"h\\\"i\" j", "a1 c2 f3 j4 "},
      {"a.fs", "a (* b (* c *) d *) (*) ``e`` $\"f {g} {{h}}\" @\"\\\" i", "a1 e1 i1 g1 "},
      {"a.hs", "a' {- b -} `c` -- d\r\ne", "a1 c1 e2 "},
      {"a.swift", "a /* b /* c */ d */ e", "a1 e1 "},
      {"a.swift", "\"a \\(b(c)) d\" \"\"\"\n\"e\n\"\"\" f \"unclosed g", "f3 b1 c1 "},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    Tokens tokens =
        tokenize(arena, rows[i][1], syntax_of(arena, read_syntaxes(context, "."), rows[i][0]));
    Text words = {.arena = arena};
    EACH (token, tokens)
      if (token->kind == TOKEN_WORD)
        text_printf(&words, "%s%d ", token->text, token->line);
    assert_string_equal(text_string(&words), rows[i][2]);
  }
}

RUN(CASE(operators_are_added_removed_and_changed), CASE(what_breaks_depends_on_the_callers),
    CASE(a_faulty_usage_is_an_error), CASE(comments_and_strings_hold_no_calls))
