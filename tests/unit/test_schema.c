#include "support.h"

#include "read/autogen.h"

static const Schema *parse(const char *source) {
  return parse_schema(context, source, (Location){"f.yaml", 7, 9});
}

TEST(canonical_schemas_print_back) {
  static const char *const schemas[] = {
      "f() -> ()",
      "f.out(Tensor self, *, int[2]? size=None, Tensor(a!) out) -> Tensor(a!)",
      "f(Tensor(a -> *) self, Tensor?[] at, Tensor(b!)[] rest) -> (Tensor(a)[] parts, int)",
      "f(Dict(str, (int, Tensor?)[])? _0, Tensor[](a!)? b, int[][] c=[[1],[]]) -> ((int, str))",
      "f(float limit=-inf) -> ((str, Tensor)[] named)",
      "ns::f_(Tensor! x, float eps=1e-05, int[] dim=[-2,-1], str s='\\'\"é') -> Tensor x",
  };
  for (size_t i = 0; i < COUNT(schemas); i++)
    assert_string_equal(parse(schemas[i])->text, schemas[i]);
}

TEST(spacing_and_the_aten_namespace_do_not_matter) {
  assert_string_equal(
      parse(
          "\xC2\xA0 aten::f . g ( Tensor ( a ! ) x ,*,\n int [ 2 ] ? n = [ 1 , 2 ] )->( Tensor ) ")
          ->text,
      "f.g(Tensor(a!) x, *, int[2]? n=[1,2]) -> Tensor");
  assert_string_equal(parse("f() -> (str,Tensor)[]")->text, "f() -> ((str, Tensor)[])");
}

TEST(strings_are_decoded) {
  const Schema *schema = parse("f(str a=\"\\\"'\\\\\\n\") -> ()");
  assert_string_equal(schema->arguments.items[0].default_value->string, "\"'\\\n");
}

TEST(errors_have_the_place_and_the_operator) {
  static const char *const rows[][2] = {
      {"f.g(Tensor) -> ()",
       "f.yaml:7:19: error: malformed schema of 'f.g': expected an argument's name"},
      {"f(Tensor x", "the text ends; is it truncated?"},
      {"f(int a, int a) -> ()", "two arguments are named 'a'"},
      {"f(str s=\"\\q\") -> ()", "unknown escape"},
      {"f(str s=\"\xC0\x80\") -> ()", "invalid UTF-8"},
      {"f(str s=\"a\nb\") -> ()", "control character"},
      {"f(int a=) -> ()", "expected a default value"},
      {"f(int __1) -> ()", "needs a letter"},
      {"f(...) -> ()", "any number of values"},
      {"f(Dict(str) a, (int, ) b) -> ()", "expected a type"},
      {"f(int[][][][][][][] a) -> ()", "nested over the limit"},
      {"f((((((((int))))))) a) -> ()", "nested over the limit"},
      {"f(Any a=[[[[[[[1]]]]]]]) -> ()", "nested over the limit"},
      {"f() -> () x", "unexpected text"},
      {"../f() -> ()", "expected an operator's name"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    assert_null(parse(rows[i][0]));
    assert_error(rows[i][1]);
  }
}

TEST(sizes_are_limited) {
  Text text = {.arena = arena};
  for (int i = 0; i < MOST_ARGUMENTS; i++)
    text_printf(&text, "int a%d, ", i);
  assert_null(parse(format(arena, "f(%sint last) -> ()", text_string(&text))));
  assert_error("over the limit of 64");
}

TEST(variants_are_told_apart_and_grouped) {
  const Schema *plain = parse("__or__.x(Tensor self) -> Tensor");
  const Schema *in_place = parse("__ior__.x(Tensor(a!) self) -> Tensor(a!)");
  assert_int_equal(variant_of(plain), VARIANT_FUNCTIONAL);
  assert_int_equal(variant_of(in_place), VARIANT_IN_PLACE);
  assert_int_equal(variant_of(parse("f(Tensor x, Tensor(a!) y) -> ()")), VARIANT_MUTABLE);
  assert_string_equal(variant_group(arena, plain), variant_group(arena, in_place));
  assert_string_not_equal(variant_group(arena, plain),
                          variant_group(arena, parse("__or__.y(Tensor self, int n) -> Tensor")));
}

TEST(variants_are_derived) {
  static const char *const rows[][3] = {
      {"f_.x(Tensor(a!) self, int n) -> Tensor(a!)", "f.x", "f.x(Tensor self, int n) -> Tensor"},
      {"f_(Tensor(a!)[] self) -> ()", "f.out", "f.out(Tensor[] self, *, Tensor(a!)[] out) -> ()"},
      {"f(int n, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? "
       "pin_memory=None) -> Tensor",
       "f.out", "f.out(int n, *, Tensor(a!) out) -> Tensor(a!)"},
      {"f(Tensor(a!) s) -> (Tensor y, Tensor z)", "f.out",
       "f.out(Tensor(a!) s, *, Tensor(b!) out0, Tensor(c!) out1) -> (Tensor(b!), Tensor(c!))"},
      {"f(Tensor(a!) s) -> Tensor", "f_functional",
       "f_functional(Tensor s) -> (Tensor, Tensor s_out)"},
  };
  for (size_t i = 0; i < COUNT(rows); i++)
    assert_string_equal(derive_variant(arena, parse(rows[i][0]), rows[i][1])->text, rows[i][2]);
  assert_null(derive_variant(arena, parse(rows[0][0]), "g"));
}

RUN(CASE(canonical_schemas_print_back), CASE(spacing_and_the_aten_namespace_do_not_matter),
    CASE(strings_are_decoded), CASE(errors_have_the_place_and_the_operator),
    CASE(sizes_are_limited), CASE(variants_are_told_apart_and_grouped), CASE(variants_are_derived))
