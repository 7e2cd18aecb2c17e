// Between the driver's loop and its generated adapters.
#ifndef DRIVER_H
#define DRIVER_H

#include <atenbind.h>

typedef struct {
  const char *name;
  atb_error *(*call)(void);
} Adapter;

extern const Adapter ADAPTERS[]; // ends with a NULL name

// The step's argument, which is ATB_OMITTED if it is left out.
atb_value argument(const char *name);
void add_result(atb_value result);

// Any later step may refer to a value, so memory lasts until the program ends.
void *keep(size_t size);

atb_bytes bytes_of(atb_value tensor);
atb_device device_of(atb_value name);

#endif
