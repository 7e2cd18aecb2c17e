// Calls the shim as a built outside binding does: with no header, and with the ids, tags, flags and
// layouts of ABI 1 written in as numbers. The operators' ids are those that the starter emits.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int64_t tag, first, second; } value;
typedef struct { int64_t kind; const char *function, *message; int64_t has_backtrace; } error;
typedef struct { uint64_t function, scope, modes; const value *arguments; value *results; uint64_t flags, after; } frame;

error *atb_init(int64_t, const char *), *atb_call(frame *);
void atb_error_free(error *), atb_value_free(value *), atb_set_thread_modes(uint64_t);
uint64_t atb_scope_open(uint64_t), atb_scope_close(uint64_t), atb_modes_with_grad(uint64_t, bool);
bool atb_free(uint64_t);

enum { OMITTED, NONE, BOOL, INT, FLOAT, COMPLEX, HANDLE, DEVICE, STRING, BYTES, LIST, TUPLE, DICT, BOOLS, INTS, FLOATS, HANDLES };
enum { USE_THREAD = 1, SCOPED = 2, INT64 = 4, UINT64 = 29, KIND_INDEX = 2, KIND_HANDLE = 8 };

#define ADD 0xa0bb7a8393e878b0u
#define ADD_IN_PLACE 0xf107ae1bdb0b65bau
#define MAX_DIM 0x52492a1171fa534au
#define ITEM 0x7b979c686878ed4du
#define FROM_HOST 0x6b7b9017e293e082u
#define SHAPE 0xbbcda86c68fb1acbu
#define DEVICE_OF 0x4599a499a29a565cu
#define TO_TEXT 0xb4d7ea39f4a83a1fu
#define IS_GRAD_ENABLED 0x540cab2966d90fceu
#define CALL_OPERATOR 0x5f2dc6303b77da5au

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define CALL(id, ...) call(id, (const value[]){__VA_ARGS__})
#define DATA(tag, pointer, count) {tag, (int64_t)(intptr_t)(pointer), count}
#define POINTER(type, of) ((type *)(intptr_t)(of).first)

static const value omitted = {OMITTED, 0, 0};
static value results[3];
static uint64_t scope, modes, flags_in, flags_out;

static error *call(uint64_t id, const value *arguments) {
  frame one = {id, scope, modes, arguments, results, flags_in, 77};
  results[0] = results[1] = results[2] = (value){-1, 0, 0};
  error *failure = atb_call(&one);
  EXPECT(one.after == 77 && results[2].tag == -1);
  flags_out = one.flags;
  return failure;
}

static value from_host(const int64_t *data, int64_t count, int64_t dtype) {
  EXPECT(!CALL(FROM_HOST, DATA(BYTES, data, 8 * count), {INT, dtype, 0}, DATA(INTS, &count, 1)));
  EXPECT(results[0].tag == HANDLE);
  return results[0];
}

static void print(value tensor) {
  EXPECT(!CALL(TO_TEXT, tensor, omitted, omitted) && results[0].tag == STRING);
  EXPECT((int64_t)strlen(POINTER(char, results[0])) == results[0].second);
  puts(POINTER(char, results[0]));
  atb_value_free(&results[0]);
}

static void values(value x) {
  EXPECT(!CALL(ADD, x, x, omitted) && !(flags_out & SCOPED));
  print(results[0]);
  EXPECT(!CALL(ADD_IN_PLACE, x, x, {INT, 2, 0}) && results[0].tag == -1);
  print(x);
  EXPECT(!CALL(MAX_DIM, x, {INT, 0, 0}, {BOOL, 1, 0}));
  value largest = results[0], place = results[1];
  print(largest);
  print(place);
  EXPECT(!CALL(SHAPE, x) && results[0].tag == LIST && results[0].second == 1);
  EXPECT(POINTER(value, results[0])->tag == INT && POINTER(value, results[0])->first == 3);
  atb_value_free(&results[0]);
  EXPECT(!CALL(DEVICE_OF, x) && results[0].tag == DEVICE && results[0].first == 0 && results[0].second == -1);
}

static void errors_and_scopes(value x) {
  error *failure = CALL(MAX_DIM, x, {INT, 5, 0}, omitted);
  EXPECT(failure && failure->kind == KIND_INDEX && !strcmp(failure->function, "max.dim") && *failure->message);
  atb_error_free(failure);
  scope = atb_scope_open(0);
  EXPECT(!CALL(ADD, x, x, omitted) && flags_out & SCOPED);
  value scoped = results[0];
  scope = atb_scope_close(scope);
  failure = CALL(SHAPE, scoped);
  EXPECT(failure && failure->kind == KIND_HANDLE);
  atb_error_free(failure);
}

static bool grad_is_on(void) {
  EXPECT(!call(IS_GRAD_ENABLED, NULL) && results[0].tag == BOOL);
  return results[0].first;
}

static void modes_of_frame_and_thread(void) {
  modes = atb_modes_with_grad(0, false);
  EXPECT(!grad_is_on());
  atb_set_thread_modes(modes);
  modes = 0;
  EXPECT(grad_is_on());
  flags_in = USE_THREAD;
  EXPECT(!grad_is_on());
  flags_in = 0;
  atb_set_thread_modes(0);
}

// No tag of ABI 1 can hold 2^64 - 1, and this caller asks for no other.
static void no_newer_tag(void) {
  value wide = from_host((const int64_t[]){-1}, 1, UINT64);
  error *failure = CALL(ITEM, wide);
  EXPECT(failure || results[0].tag <= DICT);
  atb_error_free(failure);
  failure = CALL(CALL_OPERATOR, DATA(STRING, "aten::item", 10), DATA(LIST, &wide, 1), omitted);
  EXPECT(failure || POINTER(value, results[0])->tag <= DICT);
  atb_error_free(failure);
}

int main(void) {
  EXPECT(!atb_init(1, "2.14.1"));
  value x = from_host((const int64_t[]){1, 5, 2}, 3, INT64);
  values(x);
  errors_and_scopes(x);
  modes_of_frame_and_thread();
  no_newer_tag();
  EXPECT(atb_free((uint64_t)x.first) && !atb_free((uint64_t)x.first));
  return 0;
}
