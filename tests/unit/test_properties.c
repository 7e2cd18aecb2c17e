// Properties over random input. ATENBIND_SEED chooses another run than the usual one.
#include "support.h"

#include "ir/names.h"
#include "read/snapshot.h"

static uint64_t random_state;

static size_t below(size_t limit) {
  if (!random_state) {
    const char *seed = getenv("ATENBIND_SEED");
    random_state = hash_string(seed ? seed : "1");
  }
  random_state ^= random_state << 13;
  random_state ^= random_state >> 7;
  random_state ^= random_state << 17;
  return random_state % limit;
}

#define PICK(...) ((const char *[]){__VA_ARGS__}[below(COUNT(((const char *[]){__VA_ARGS__})))])

// A '~' marks each place where spaces may stand.
static const char *random_type(void) {
  return format(arena, "%s~%s~%s", PICK("Tensor", "int", "SymInt", "str", "Scalar", "Novel"),
                PICK("", "", "(~a~)", "(~b~!~)", "(a -> *)", "!"),
                PICK("", "", "?", "[~]", "[~2~]", "?~[]", "[1]~?"));
}

static const char *random_default(void) {
  return PICK("", "", "~=~None", "=-1", "=1e-05", "=0.5", "=[~]", "=[~0~,~-1~]", "=word", "=''",
              "=\"a, b) -> c\"", "='\\'\\\\é'");
}

static const char *random_schema(const char *name) {
  Text text = {.arena = arena};
  text_printf(&text, "~%s~(~", name);
  size_t count = below(6), star = below(8), results = below(4);
  for (size_t i = 0; i < count; i++)
    text_printf(&text, "%s%s%s a%zu%s", i ? "~, " : "", i == star ? "*~, " : "", random_type(), i,
                random_default());
  text_add(&text, results == 1 ? "~) -> " : "~) -> (~");
  for (size_t i = 0; i < results; i++)
    text_printf(&text, "%s%s%s", i ? ", " : "", random_type(), PICK("", " named"));
  text_add(&text, results == 1 ? "~" : "~)~");
  return text_string(&text);
}

static const char *fill_gaps(const char *marked, bool with_spaces) {
  Text text = {.arena = arena};
  for (; *marked; marked++)
    if (*marked != '~')
      text_add_bytes(&text, marked, 1);
    else if (with_spaces)
      text_add(&text, PICK("", " ", "  ", "\t"));
  return text_string(&text);
}

TEST(random_schemas_print_back) {
  for (int round = 0; round < 3000; round++) {
    const char *marked = random_schema(PICK("f", "_f_", "f.g", "ns::f.g_out", "__f__"));
    const Schema *schema = parse_schema(context, fill_gaps(marked, true), NOWHERE);
    assert_string_equal(take_messages(), "");
    assert_string_equal(schema->text, fill_gaps(marked, false));
  }
}

TEST(snapshots_round_trip) {
  for (int round = 0; round < 100; round++) {
    Decls decls = {.version = below(2) ? "2.0.1" : NULL, .has_yaml = below(2)};
    for (size_t i = below(20); i--;) {
      const char *source = fill_gaps(random_schema(format(arena, "f%zu.g%zu", below(9), i)), true);
      Operator *op = add_operator(context, &decls, parse_schema(context, source, NOWHERE));
      op->tags = split(arena, PICK("", "b a", "core"), " ");
      op->backends = split(arena, PICK("", "CPU"), " ");
      op->module = below(2) ? "nn" : NULL;
      Enumeration *enumeration = add_enumeration(arena, &decls, PICK("A", "B"));
      PUSH(arena, enumeration->members, ((Enumerator){format(arena, "M%zu", i), (int)i}));
    }
    sort_decls(&decls);
    const char *text = print_snapshot(arena, &decls);
    const Decls *read = parse_snapshot(context, text, "s");
    assert_string_equal(take_messages(), "");
    assert_int_equal(read->operators.count, decls.operators.count);
    assert_string_equal(print_snapshot(arena, read), text);
  }
}

// Newcomers are built from the names that exist, since those are the likeliest to collide. Each
// either gets a name of its own or is refused, and no other name moves.
TEST(names_stay_unique_and_stay_put) {
  Decls *decls = read_snapshot(context, SOURCE_ROOT "/libtorch-decls/2.14.1/" SNAPSHOT_FILE);
  const Api *before = build_api(context, decls, (BuildOptions){0});
  Tables *tables = load_tables(context, NULL);
  Namer namer = open_namer(arena, tables);
  Map owners = {0};
  EACH (function, before->operators)
    assert_null(map_put(arena, &owners, join(arena, split(arena, (*function)->symbol, "_"), ""),
                        *function));

  int accepted = 0;
  for (int round = 0; round < 2000; round++) {
    const Schema *like = before->operators.items[below(before->operators.count)]->schema;
    const Schema *schema =
        parse_schema(context,
                     format(arena, "%s%s() -> ()", like->base,
                            PICK("", ".out", ".Tensor", ".dim", ".int", ".novel")),
                     NOWHERE);
    if (map_get(&decls->by_name, schema->name))
      continue;
    const char *symbol =
        format(arena, "atb_%s%s", is_private(schema) ? "private_" : "", short_name(&namer, schema));
    const Function *rival =
        map_put(arena, &owners, join(arena, split(arena, symbol, "_"), ""), NEW(arena, Function));
    if (rival && rival->schema)
      assert_null(map_get(&tables->short_names, rival->schema->name));
    if (!rival)
      accepted += add_operator(context, decls, schema) != NULL;
  }
  assert_true(accepted > 500);
  sort_decls(decls);
  const Api *after = build_api(context, decls, (BuildOptions){0});
  assert_string_equal(take_messages(), "");
  Function *const *now = after->operators.items;
  EACH (function, before->operators) {
    while ((*now)->schema != (*function)->schema)
      now++;
    assert_string_equal((*now)->short_name, (*function)->short_name);
  }
}

RUN(CASE(random_schemas_print_back), CASE(snapshots_round_trip),
    CASE(names_stay_unique_and_stay_put))
