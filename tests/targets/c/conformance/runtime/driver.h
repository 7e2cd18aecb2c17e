// Between the driver's loop and its generated adapters.
#ifndef DRIVER_H
#define DRIVER_H

#define ATB_WITH_PRIVATE
#include <atenbind.h>

typedef struct {
  const char *name;
  atb_error *(*call)(void);
} Adapter;

// Sorted by name.
extern const Adapter ADAPTERS[];
extern const size_t ADAPTER_COUNT;

// The current request's argument, which is ATB_OMITTED if it is left out.
atb_value argument(const char *name);

// Lasts until the next request.
void *scratch(size_t size);

atb_generator make_generator(atb_value seed);
atb_storage make_storage(atb_value tensor);
atb_stream make_stream(atb_value device);

// `memory` is what the result owns, or NULL.
void add_result(atb_value result, const void *memory);

#endif
