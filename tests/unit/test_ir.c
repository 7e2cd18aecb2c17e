#include "support.h"

#include "ir/features.h"

static const BuildOptions PLAIN = {0};

static const Function *build(const char *schema) {
  const Api *api = api_of(schema, PLAIN);
  assert_string_equal(take_messages(), "");
  return api->operators.items[0];
}

static const char *spell_default(const Default *value) {
  static const char *const kinds[] = {"none", "bool", "int", "float", "string", "enum", "list"};
  Text text = {.arena = arena};
  text_printf(&text, "%s:%s", kinds[value->kind], value->text ? value->text : "");
  EACH (item, value->items)
    text_printf(&text, "%s,", item->text);
  return text_string(&text);
}

TEST(types_and_defaults_are_decoded) {
  static const char *const rows[][3] = {
      {"SymInt[2] x=0", "int_list", "list:0,0,"},
      {"int[2] x=[]", "int_list", "list:"},
      {"float[]? x=None", "optional_float_list", "none:"},
      {"Tensor?[] x=[]", "tensor_or_none_list", "list:"},
      {"float x=2", "float", "float:2.0"},
      {"float x=0.3333333333333333", "float", "float:0.3333333333333333"},
      {"Scalar x=1", "scalar", "int:1"},
      {"Scalar x=1.", "scalar", "float:1.0"},
      {"int x=010", "int", "int:10"},
      {"bool? x=False", "optional_bool", "bool:false"},
      {"ScalarType? x=long", "optional_scalar_type", "enum:int64"},
      {"MemoryFormat x=contiguous_format", "memory_format", "enum:contiguous"},
      {"int?[] x=[1]", "int_or_none_list", "list:1,"},
      {"Any x=0.5", "any", "float:0.5"},
      {"Dict(str, int[]?)? x=None", "optional_string_int_list_or_none_dict", "none:"},
      {"(int, Tensor)[] x=[]", "int_tensor_tuple2_list", "list:"},
      {"(int, Tensor[])? x=None", "optional_int_tensor_list_tuple2", "none:"},
      {"int reduction=Mean", "reduction", "enum:mean"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    const Parameter *parameter = build(format(arena, "f(%s) -> ()", rows[i][0]))->parameters.items;
    assert_string_equal(parameter->type->key, rows[i][1]);
    assert_string_equal(spell_default(parameter->default_value), rows[i][2]);
  }
}

TEST(what_cannot_be_expressed_is_located) {
  static const char *const rows[][2] = {
      {"f(int a, Tenser b) -> ()",
       "test:3:19: error: operator 'f': unknown type 'Tenser'; did you mean 'Tensor'?"},
      {"f(Bytes[] a) -> ()", "the C ABI cannot carry it there"},
      {"f() -> Loan", "the C ABI cannot carry it there"},
      {"f(Dict(Tensor, int) a) -> ()", "unknown type 'Dict(Tensor, int)'"},
      {"f(Future(int) a) -> ()", "unknown type 'Future(int)'"},
      {"f((int, Tenser) a) -> ()", "did you mean 'Tensor'?"},
      {"f(int a=None) -> ()", "the default None of 'a' is no value of its type"},
      {"f(int a=1.5) -> ()", "no value of its type"},
      {"f(int a=99999999999999999999) -> ()", "no value of its type"},
      {"f(float a=1e999) -> ()", "no value of its type"},
      {"f(int[] a=1) -> ()", "no value of its type"},
      {"f(Layout a=woven) -> ()", "add it under 'words'"},
  };
  for (size_t i = 0; i < COUNT(rows); i++) {
    assert_null(api_of(rows[i][0], PLAIN));
    assert_error(rows[i][1]);
  }
}

TEST(keep_going_lists_what_it_skips) {
  const Api *api = api_of("f(RRef(int) a) -> ()\ng() -> ()", (BuildOptions){.keep_going = true});
  assert_int_equal(api->operators.count, 1);
  assert_non_null(strstr(take_messages(), "operators skipped (1): f"));
}

TEST(names_follow_the_rule_and_the_table) {
  static const char *const rows[][2] = {
      {"my_op.dim_IntList", "my_op_dim_int_list"},
      {"my_op_.Scalar", "my_op_scalar_in_place"},
      {"_my_op", "my_op"},
      {"__and__.Scalar", "op_and_scalar"},
      {"ns::scale", "ns_scale"},
      {"softmax.int", "softmax"},
      {"softmax_.int", "softmax_in_place"},
      {"softmax.int_out", "softmax_out"},
      // Newcomers yield to the table.
      {"softmax", "softmax_default"},
      {"softmax.out", "softmax_out_default"},
      {"add.Tensor_out", "add_tensor_out"},
  };
  for (size_t i = 0; i < COUNT(rows); i++)
    assert_string_equal(build(format(arena, "%s() -> ()", rows[i][0]))->short_name, rows[i][1]);
}

TEST(collisions_name_both_sides) {
  assert_null(api_of("a_b() -> ()\nab() -> ()", PLAIN));
  assert_error(
      "test:4:10: error: the name 'ab' of operator 'ab' collides with that of operator 'a_b'");
  assert_null(api_of("manual.seed() -> ()", PLAIN));
  assert_error("the runtime's function 'manual_seed'");
  BuildOptions renamed = {.names = read_yaml(context, file("n.yaml", "ab: other\n"))};
  assert_string_equal(function_named(api_of("a_b() -> ()\nab() -> ()", renamed), "ab")->short_name,
                      "other");
}

TEST(an_operator_replaces_a_fallback) {
  // A subset that has the fallback must run on a shim that has the operator.
  assert_true(function_named(api_of("f() -> ()", PLAIN), "dim")->id ==
              build("dim(Tensor self) -> int")->id);
  assert_int_equal(function_named(api_of("f() -> ()", PLAIN), "is_cpu")->origin, ORIGIN_PREDICATE);
  assert_int_equal(function_named(api_of("is_cpu(Tensor self) -> bool", PLAIN), "is_cpu")->origin,
                   ORIGIN_OPERATOR);
}

TEST(receivers_and_results) {
  assert_string_equal(build("f(Tensor a, Tensor self) -> ()")->receiver->name, "self");
  assert_string_equal(build("f(Tensor a, Scalar self) -> ()")->receiver->name, "a");
  assert_null(build("f(Tensor[] self, Tensor b) -> ()")->receiver);
  const Function *f =
      build("f(Tensor(a) A, int a, *, Tensor(b!) out) -> (Tensor(a) view, Tensor(b!))");
  assert_string_equal(f->parameters.items[1].short_name, "a2");
  assert_true(f->results.items[0].aliases == &f->parameters.items[0] &&
              !f->results.items[0].is_argument);
  assert_true(f->results.items[1].aliases == &f->parameters.items[2] &&
              f->results.items[1].is_argument);
  assert_string_equal(f->c_signature,
                      "atb_error *atb_f(atb_tensor *, atb_tensor, int64_t, atb_tensor)");
}

TEST(variants_and_overloads_are_linked) {
  static const char schemas[] =
      "f(Tensor self) -> Tensor\nf_(Tensor(a!) self) -> Tensor(a!)\n"
      "f.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)\n"
      "f.dim(Tensor self, int[] dim) -> Tensor\nf.opt(Tensor self, int n=1) -> Tensor";
  const Api *api = api_of(schemas, PLAIN);
  assert_ptr_equal(function_named(api, "f_")->variants[VARIANT_OUT], function_named(api, "f.out"));
  assert_null(function_named(api, "f.dim")->variants[VARIANT_OUT]);
  assert_string_equal(join(arena, function_named(api, "f.out")->overloads, " "),
                      "f f.dim f.opt f.out");
  assert_true(function_named(api, "f.dim")->overloadable);
  assert_false(function_named(api, "f.opt")->overloadable);
  api = api_of(schemas, (BuildOptions){.only = split(arena, "f.opt", " ")});
  assert_int_equal(api->operators.count, 1);
  assert_false(function_named(api, "f.opt")->overloadable);
}

// The short names of the operators that answer to their family's name.
static const char *sharers(const char *schemas, BuildOptions options) {
  const Api *api = api_of(schemas, options);
  Strings names = {0};
  EACH (function, api->operators)
    if ((*function)->overloadable || same((*function)->short_name, (*function)->family))
      PUSH(arena, names, (*function)->schema->name);
  return join(arena, names, " ");
}

TEST(a_new_overload_takes_no_shared_name) {
  static const char *const rows[][3] = {
      // The table pins add.Scalar and sum.dim_IntList.
      {"add.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> ()\n"
       "add.A(Tensor self, int other) -> ()\nadd.B(Tensor self, str mode) -> ()",
       "", "add.B add.Scalar"},
      {"sum.dim_IntList(Tensor self, int[] dim, bool keepdim=False) -> ()\n"
       "sum.A(Tensor self, int[] dim, bool keepdim=False, int n=0) -> ()\n"
       "sum.B(Tensor self, bool keepdim=False, int[] dim=[]) -> ()",
       "", "sum.dim_IntList"},
      {"f(Tensor self, int n=1) -> ()\nf.a(Tensor self, int n) -> ()", "", "f"},
      {"f.a(int n, int m=1) -> ()\nf.b(int n) -> ()", "", "f.b"},
      {"f.a(int n, int m=1) -> ()\nf.b(int n) -> ()", "f.a", "f.a"},
      {"f.a(int n) -> ()\nf.b(float n) -> ()", "", ""},
      {"f(int n) -> ()\nf.a(int n) -> ()", "f.a", "f.a"},
      {"f(str s) -> ()\nf.a(int n) -> ()", "f.a", "f f.a"},
  };
  for (size_t i = 0; i < COUNT(rows); i++)
    assert_string_equal(sharers(rows[i][0], (BuildOptions){.pins = split(arena, rows[i][1], " ")}),
                        rows[i][2]);
}

TEST(an_id_follows_the_signature_alone) {
  uint64_t id = build("f(int a=1) -> Tensor")->id;
  assert_true(id == build("f(SymInt a=2) -> Tensor")->id);
  assert_true(id != build("f(float a=1) -> Tensor")->id);
  assert_true(id != build("f(int a=1) -> Tensor[]")->id);
}

TEST(a_target_sees_only_what_it_lists) {
  const Api *api = api_of("x::flat(int[] a) -> Tensor?\nx::nested(int[][] a) -> ()\n"
                          "x::absent() -> int?\nx::packed(__torch__.torch.classes.x.Y a) -> ()",
                          PLAIN);
  Api plain = with_features(arena, api, 0);
  assert_int_equal(plain.operators.count, 1);
  assert_int_equal(plain.namespaced.count + plain.namespaces.count, 0);
  EACH (type, plain.types)
    assert_false((*type)->items.count || (*type)->callback || same((*type)->key, "int_list_list"));
  EACH (object, plain.objects)
    assert_null((*object)->home.space);
  assert_int_equal(with_features(arena, api, NEEDS_TYPE_TREES).operators.count, 4);
  Api whole = with_features(arena, api, ALL_FEATURES);
  assert_int_equal(whole.operators.count, 4);
  assert_int_equal(whole.namespaced.count, api->namespaced.count);
}

TEST(a_second_name_is_used_only_where_the_first_is_taken) {
  assert_string_equal(build("_quantized::add() -> ()")->short_name, "quantized_add");
  const Api *api = api_of("_quantized::add() -> ()\nquantized::add() -> ()", PLAIN);
  assert_string_equal(function_named(api, "_quantized::add")->short_name, "quantized_internal_add");
  assert_string_equal(function_named(api, "quantized::add")->short_name, "quantized_add");
}

RUN(CASE(a_target_sees_only_what_it_lists),
    CASE(a_second_name_is_used_only_where_the_first_is_taken),
    CASE(a_new_overload_takes_no_shared_name), CASE(types_and_defaults_are_decoded),
    CASE(what_cannot_be_expressed_is_located), CASE(keep_going_lists_what_it_skips),
    CASE(names_follow_the_rule_and_the_table), CASE(collisions_name_both_sides),
    CASE(an_operator_replaces_a_fallback), CASE(receivers_and_results),
    CASE(variants_and_overloads_are_linked), CASE(an_id_follows_the_signature_alone))
