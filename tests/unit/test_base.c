#include "support.h"

#include "base/json.h"
#include "base/process.h"

TEST(snake_case_finds_the_words) {
  static const char *const rows[][2] = {
      {"dim_IntList", "dim_int_list"}, {"__and__", "and"}, {"LU_data", "lu_data"},
      {"qGroupSize", "q_group_size"},  {"CUDA", "cuda"},   {"a__b_", "a_b"}};
  for (size_t i = 0; i < COUNT(rows); i++)
    assert_string_equal(snake_case(arena, rows[i][0]), rows[i][1]);
}

TEST(near_misses_are_near) {
  Strings words = split(arena, "generate check import", " ");
  assert_string_equal(near_miss(arena, "genreate", words), "; did you mean 'generate'?");
  assert_string_equal(near_miss(arena, "frobnicate", words), "");
}

TEST(a_map_keeps_every_key_as_it_grows) {
  Map map = {0};
  for (int i = 0; i < 5000; i++) {
    const char *key = format(arena, "%d", i);
    assert_null(map_put(arena, &map, key, key));
  }
  for (int i = 0; i < 5000; i++)
    assert_string_equal(map_get(&map, format(arena, "%d", i)), format(arena, "%d", i));
  assert_null(map_get(&map, "5000"));
  assert_string_equal(map_put(arena, &map, "7", "seven"), "7");
}

TEST(paths_that_could_leave_a_folder_are_refused) {
  assert_true(path_stays_inside("a/b.c") && path_stays_inside(".gitignore"));
  static const char *const bad[] = {"", "/a", "..", "a/../b", "a//b", "a/", "./a", "a\\b", "a\nb"};
  for (size_t i = 0; i < COUNT(bad); i++)
    assert_false(path_stays_inside(bad[i]));
  assert_string_equal(path_parent(arena, "a/b/"), "a");
  assert_string_equal(path_parent(arena, "/a"), "/");
  assert_string_equal(path_name(arena, "a/b/"), "b");
}

TEST(text_files_lose_their_byte_order_mark) {
  assert_string_equal(read_text(context, file("new/é f.txt", "\xEF\xBB\xBFx")), "x");
  assert_null(read_text(context, "missing"));
  assert_error("missing: error: cannot read this file");
}

TEST(json_escapes_its_strings) {
  Json json = {.stream = context->out};
  json_open(&json, NULL, '{');
  json_string(&json, "a", "\"\\\n");
  json_strings(&json, "b", (Strings){0});
  json_close(&json, '}');
  assert_string_equal(take_messages(), "{\n  \"a\": \"\\\"\\\\\\u000a\",\n  \"b\": []\n}\n");
}

TEST(a_program_is_run_with_no_shell) {
  assert_string_equal(first_line_of(arena, (const char *const[]){"echo", "$HOME;\nb", NULL}),
                      "$HOME;");
  assert_null(first_line_of(arena, (const char *const[]){"false", NULL}));
  assert_null(first_line_of(arena, (const char *const[]){"no such program", NULL}));
}

RUN(CASE(snake_case_finds_the_words), CASE(near_misses_are_near),
    CASE(a_map_keeps_every_key_as_it_grows), CASE(paths_that_could_leave_a_folder_are_refused),
    CASE(text_files_lose_their_byte_order_mark), CASE(json_escapes_its_strings),
    CASE(a_program_is_run_with_no_shell))
