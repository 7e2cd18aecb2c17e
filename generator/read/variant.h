// The variants of one computation (`add.Tensor`, `add_.Tensor`, `add.out`), told from their
// schemas.
#pragma once

#include "read/schema.h"

typedef enum {
  VARIANT_FUNCTIONAL,
  VARIANT_IN_PLACE,
  VARIANT_OUT,
  VARIANT_MUTABLE, // writes to an argument, but is neither of the two above
  VARIANT_COUNT,
} Variant;

bool is_written(SchemaType type);
bool is_out_argument(const Argument *argument);

// Is this a name like `__and__`?
bool is_dunder(const char *base);
Variant variant_of(const Schema *schema);

// The operator's name less its in-place mark: `add` for `add_`, and `__and__` for `__iand__`.
const char *plain_base(Arena *arena, const Schema *schema);

// Is argument `index` one of `dtype, layout, device, pin_memory`, standing together? An out
// variant takes those from its tensor.
bool is_tensor_option(Arguments arguments, size_t index);

// A string that is equal for all the variants of one computation.
const char *variant_group(Arena *arena, const Schema *schema);
