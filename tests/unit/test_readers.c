#include "support.h"

#include "read/locate.h"
#include "read/native_functions.h"
#include "read/snapshot.h"

static const char CLEAN[] = "- func: f(Tensor self, int n=1) -> Tensor\n"
                            "  tags: [pointwise, core]\n"
                            "  dispatch:\n"
                            "    CUDA, CPU: f\n"
                            "  autogen: f.out\n";

static Decls *read(const char *yaml) {
  return read_native_functions(context, file("n.yaml", yaml));
}

static const char *snapshot_of(const char *yaml) {
  return print_snapshot(arena, read(yaml));
}

TEST(a_yaml_gives_facts_and_derived_operators) {
  assert_string_equal(
      snapshot_of(CLEAN),
      "atenbind-snapshot 1\nwith-yaml\n"
      "operator f(Tensor self, int n=1) -> Tensor\n  tags core pointwise\n  backends CPU CUDA\n"
      "operator f.out(Tensor self, int n=1, *, Tensor(a!) out) -> Tensor(a!)\n  tags "
      "generated\nend\n");
  assert_int_equal(read("- func: g(Tensor x) -> Tensor\n  autogen: g.out\n")->operators.count, 1);
}

TEST(other_spellings_give_the_same) {
  static const char *const spellings[] = {
      "\xEF\xBB\xBF# c\r\n---\r\n- func: 'f( Tensor self,int n = 1 )->Tensor' # c\r\n  tags: core, "
      "pointwise\r\n"
      "  dispatch: {CPU: f, \"CUDA\": f}\r\n  autogen: [f.out]\r\n...\r\n",
      "- <<: {tags: [core, pointwise], autogen: wrong}\n  autogen: f.out\n  dispatch: {CPU: &k f, "
      "CUDA: *k}\n"
      "  func: >\n    f(Tensor self,\n    int n=1) -> Tensor",
  };
  for (size_t i = 0; i < COUNT(spellings); i++)
    assert_string_equal(snapshot_of(spellings[i]), snapshot_of(CLEAN));
  assert_string_equal(take_messages(), "");
}

TEST(bad_yaml_is_explained) {
  static const char *const rows[][2] = {
      {"# nothing\n", "the file is empty"},
      {"name: value\n", "this is not a native_functions.yaml"},
      {"- func:\n\tf() -> ()", "n.yaml:2:1: error: invalid YAML: indent with spaces, not a tab"},
      {"- func: \"f(", "n.yaml:1:12: error: invalid YAML"},
      {"- tags: core\n", "expected an entry with a schema"},
      {"\x89PNG", "this is not YAML text"},
      {"- func: f() -> ()\n- func: f() -> int\n",
       "n.yaml:2:9: error: operator 'f' is declared twice"},
      {"- func: f() -> ()\n  func: g() -> ()\n", "the key 'func' is given twice"},
      {"- func: f() -> ()\n  tags: '*/'\n", "which is no name"},
      {"- func: f() -> ()\n---\n- func: g() -> ()\n", "a second YAML document"},
      {"- func:\xC2\xA0g() -> ()\n", "n.yaml:1:8: warning: this is a no-break space"},
      {"- &a [*a]\n", "names no finished anchor"},
      {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nesting is over the limit"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    read(rows[i][0]);
    assert_error(rows[i][1]);
  }
}

TEST(aliases_cannot_multiply) {
  Text text = {.arena = arena};
  text_add(&text, "- &a0 [x, x]\n");
  for (int i = 1; i < 60; i++)
    text_printf(&text, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
  read(text_string(&text));
  assert_error("with its aliases expanded");
}

TEST(one_run_reports_several_errors_and_warns_once) {
  read("- func: a(\n  novel: 1\n- func: b() -> ()\n  novel: 1\n- func: c)\n");
  assert_int_equal(context->errors, 2);
  const char *warning = strstr(take_messages(), "n.yaml:2:3: warning: ignoring the unknown key");
  assert_non_null(warning);
  assert_null(strstr(warning + 20, "warning"));
}

TEST(bad_snapshots_are_explained) {
  static const char *const rows[][2] = {
      {"\n", "the snapshot is empty"},
      {"- func: f() -> ()\n", "this is not a snapshot"},
      {"atenbind-snapshot 2\nend\n", "the newer format 2"},
      {"atenbind-snapshot 1\noperator f() -> ()\n", "s:2:1: error: the snapshot is truncated"},
      {"atenbind-snapshot 1\nversion \"\nend\n", "s:2:1: error: this is not a line"},
      {"atenbind-snapshot 1\n  tags core\nend\n", "this is not a line"},
      {"atenbind-snapshot 1\nenum E A 1\nenum E B 1\nend\n", "declared twice"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    parse_snapshot(context, rows[i][0], "s");
    assert_error(rows[i][1]);
  }
}

TEST(sources_of_different_releases_give_one_error) {
  Decls *headers = parse_snapshot(context,
                                  "atenbind-snapshot 1\nversion 1.2.3\noperator f(Tensor self) -> "
                                  "Tensor\noperator g() -> ()\nend",
                                  "s");
  assert_false(merge_sources(context, headers, read(CLEAN), "n.yaml"));
  assert_int_equal(context->errors, 1);
  assert_error("different release than the headers of libtorch 1.2.3");
}

TEST(each_kind_of_installation_is_found) {
  static const char *const rows[][4] = {
      // The folder given, the root, a file that marks a package, and the packages' folder.
      {"conda", "conda", "conda/lib/python3.9/site-packages/torch/__init__.py",
       "conda/lib/python3.9/site-packages"},
      {"conda/lib/python3.9/site-packages/torch",
       "conda/lib/python3.9/site-packages/torch/../../../..", NULL, NULL},
      {"venv", "venv/lib/python3.12/site-packages/torch",
       "venv/lib/python3.12/site-packages/torch/__init__.py", "venv/lib/python3.12/site-packages"},
      {"venv/lib/python3.12/site-packages/torch", "venv/lib/python3.12/site-packages/torch", NULL,
       NULL},
      {"free", "free/lib/python3.14t/site-packages/torch",
       "free/lib/python3.9/site-packages/torch/include/ATen/Operators.h",
       "free/lib/python3.14t/site-packages"},
      {"zip é", "zip é/libtorch", NULL, NULL},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    file(format(arena, "%s/include/ATen/Operators.h", rows[i][1]), "");
    if (rows[i][2]) {
      file(rows[i][2], "");
      file(format(arena, "%s/torchgen/packaged/ATen/native/native_functions.yaml", rows[i][3]), "");
    }
    Libtorch found = find_libtorch(arena, rows[i][0]);
    assert_string_equal(found.root, rows[i][1]);
    assert_int_equal(found.yaml != NULL, i < 5);
  }
  assert_null(require_libtorch(context, "conda/lib").root);
  assert_error("no libtorch here");
}

RUN(CASE(a_yaml_gives_facts_and_derived_operators), CASE(other_spellings_give_the_same),
    CASE(bad_yaml_is_explained), CASE(aliases_cannot_multiply),
    CASE(one_run_reports_several_errors_and_warns_once), CASE(bad_snapshots_are_explained),
    CASE(sources_of_different_releases_give_one_error), CASE(each_kind_of_installation_is_found))
