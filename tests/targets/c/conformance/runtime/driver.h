// Between the driver's loop, its values and its generated adapters.
#pragma once

#define ATB_WITH_PRIVATE
#include <atenbind.h>

typedef struct {
  atb_value arguments, results[32];
  int64_t count; // of results
} Request;

typedef struct {
  const char *name;
  atb_error *(*call)(Request *request);
} Adapter;

extern const Adapter ADAPTERS[]; // ends with a NULL name

void check(atb_error *error);

// Runs a callback, whose body the kit gives.
atb_error *serve(int64_t token, const atb_value *arguments, int64_t count, atb_value *result);

// For the actions $start and $join. A request's memory must last while any task is running.
extern int running_tasks;
void start_task(Request *request);
void join_task(Request *request);

// It is ATB_OMITTED if it is left out.
atb_value argument(const Request *request, const char *name);
atb_value resolved(atb_value value);
atb_value reported(atb_value value, bool holds);
atb_bytes bytes_of(atb_value tensor);
atb_handle object_of(atb_value value, const char *type);

// This memory lasts until free_memory, which also frees what was given to the other two. They take
// nothing while `is_borrowing`.
extern _Thread_local bool is_borrowing;
void *allocate(size_t size);
const void *owned(const void *memory);
atb_value owned_tree(atb_value value);
void free_memory(void);
