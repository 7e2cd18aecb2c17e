// The header reader, on a tiny imitation of libtorch.
#include "support.h"

#include "read/headers.h"
#include "read/snapshot.h"

static Decls *read_with(const char *operators) {
  file("i/torch/csrc/api/include/torch/version.h", "#define TORCH_VERSION \"9.8.7\"\n");
  file("i/ATen/core/Reduction.h", "namespace at::Reduction { enum Reduction { None, END }; }\n");
  file("i/ATen/core/TensorBase.h",
       "namespace at { class TensorBase { bool is_hidden() const; public: bool is_odd() const;\n"
       "  bool is_like(int) const; [[deprecated]] bool is_old() const; int is_count() const; }; "
       "}\n");
  file("i/ATen/Context.h",
       "namespace c10 { enum class ScalarType : char; enum class ScalarType : char { Byte, "
       "Undefined, NumOptions };\n"
       "  enum class DeviceType { CPU = 3, COMPILE_TIME_MAX = 4 }; enum class Layout { Strided };\n"
       "  enum class MemoryFormat { Contiguous }; enum class QScheme { A }; namespace other { enum "
       "Layout { X }; } }\n"
       "namespace at { inline bool hasFPU() { return true; } bool hash(); }\n");
  file("i/ATen/Operators.h", format(arena, "namespace at::_ops {\n%s\n}\n", operators));
  return read_headers(context, "i");
}

TEST(headers_give_every_kind_of_fact) {
  const Decls *decls = read_with(
      "#define TEXT(name, value) static constexpr const char *name = value;\n"
      "struct f_x { TEXT(schema_str, \"f.x(str s=\\\"a\\\") -> ()\") static void call(int); };");
  assert_string_equal(take_messages(), "");
  assert_string_equal(
      print_snapshot(arena, decls),
      "atenbind-snapshot 1\nversion 9.8.7\nenum DeviceType CPU 3\nenum Layout Strided 0\n"
      "enum MemoryFormat Contiguous 0\nenum QScheme A 0\nenum Reduction None 0\n"
      "enum ScalarType Byte 0\nquery hasFPU\npredicate is_odd\n"
      "operator f.x(str s=\"a\") -> ()\nend\n");
}

TEST(a_call_must_match_its_schema) {
  read_with("struct f { static constexpr const char *schema_str = \"f(int a) -> ()\"; static void "
            "call(); };");
  assert_error("i/ATen/Operators.h:2:41: error: operator 'f' is not declared as at::_ops::f::call");
}

TEST(broken_headers_are_explained) {
  read_with("#include <ATen/ops/gone.h>");
  assert_error("'ATen/ops/gone.h' file not found");
  read_with("");
  assert_error("these headers declare no operator");
}

RUN(CASE(headers_give_every_kind_of_fact), CASE(a_call_must_match_its_schema),
    CASE(broken_headers_are_explained))
