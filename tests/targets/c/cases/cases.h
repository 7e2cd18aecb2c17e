// What the cases share. A failed check prints its line, and the program goes on.
#pragma once

#define ATB_WITH_PRIVATE
#include <atenbind.h>

#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)
#define OK(call) REQUIRE(fails_with(call, -1, ""))
#define FAILS(call, kind, phrase) REQUIRE(fails_with(call, ATB_KIND_##kind, phrase))

// `text` is how the tensor prints, with each run of white space as one space.
#define PRINTS(tensor, text) REQUIRE(prints(tensor, text))
#define HAS_SHAPE(tensor, ...) REQUIRE(has_shape(tensor, ATB_INT_LIST(__VA_ARGS__)))

#define HOST(type, dtype, ...)                                                                     \
  from_items((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), sizeof(type), ATB_DTYPE_##dtype)
#define FLOATS(...) HOST(float, FLOAT32, __VA_ARGS__)
#define INTS(...) HOST(int64_t, INT64, __VA_ARGS__)
#define ONES(...) ones(ATB_INT_LIST(__VA_ARGS__))
#define VALUES(...) ((atb_any_list)ATB_ITEMS(atb_value, __VA_ARGS__))

void require(bool condition, const char *text, const char *file, int line);
bool fails_with(atb_error *error, int64_t kind, const char *phrase);
bool prints(atb_tensor tensor, const char *text);
bool has_shape(atb_tensor tensor, atb_int_list shape);

atb_tensor from_items(void *items, size_t size, size_t item_size, atb_scalar_type dtype);
atb_tensor ones(atb_int_list shape);
atb_tensor grid(void);
int64_t live_handles(void);

// Ends the case as skipped if there is no device.
void require_cuda(void);

// It lasts until the next call.
const char *fixture(const char *name);

void values(void);
void failures(void);
void errors_of_a_compiled_model(void);
void checks(void);
void threads(void);
void lifetimes(void);
void custom_functions(void);
void custom_functions_on_cuda(void);
void errors_of_callbacks(void);
void shared_memory(void);
