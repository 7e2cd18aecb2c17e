#include "support.h"

#include "ir/compare.h"

static Comparison compare(const char *before, const char *after) {
  return compare_apis(arena, api_of(before, (BuildOptions){0}), api_of(after, (BuildOptions){0}));
}

TEST(operators_are_added_removed_and_changed) {
  Comparison found =
      compare("a() -> ()\nb() -> ()\nc(int x) -> ()", "b() -> ()\nc(SymInt x) -> ()\nd() -> ()");
  assert_true(found.added.count == 1 && found.removed.count == 1 && found.changed.count == 1);
  assert_int_equal(found.changed.items[0].details.count, 0);
  assert_true(breaks_callers(found.removed.items, (Callers){0}));
  assert_false(breaks_callers(found.added.items, (Callers){0}));
}

TEST(what_breaks_depends_on_the_language) {
  // The last column is for callers that do nothing special, that name arguments, that give
  // defaults in order, and that always pass options.
  static const char *const rows[][4] = {
      {"int a", "int a, int b=1", "new argument b=1", "---x"},
      {"int a=1", "int b=1, int a=1", "new argument b=1", "--x-"},
      {"int a=1", "int a=2", "a defaults to 2, was 1", "----"},
      {"int a", "int b", "argument a is gone; new required argument b", "-x--"},
      {"int a, int b", "int b, int a", "the arguments are in another order", "xxxx"},
      {"int a", "float a", "a is float, was int", "xxxx"},
      {"int a=1", "", "argument a is gone", "xxxx"},
  };
  const Callers languages[] = {
      {0}, {.names_arguments = true}, {.orders_defaults = true}, {.always_takes_options = true}};
  for (size_t i = 0; i < COUNT(rows); i++) {
    const Change *change =
        compare(format(arena, "f(%s) -> ()", rows[i][0]), format(arena, "f(%s) -> ()", rows[i][1]))
            .changed.items;
    assert_string_equal(join(arena, change->details, "; "), rows[i][2]);
    for (size_t j = 0; j < COUNT(languages); j++)
      assert_int_equal(breaks_callers(change, languages[j]), rows[i][3][j] == 'x');
  }
  assert_true(
      breaks_callers(compare("f() -> int", "f() -> (int, int)").changed.items, (Callers){0}));
}

RUN(CASE(operators_are_added_removed_and_changed), CASE(what_breaks_depends_on_the_language))
