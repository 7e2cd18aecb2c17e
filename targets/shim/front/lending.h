// The C target's side of loans: its one trampoline, and the records that its tokens point to.
#ifndef ATENBIND_LENDING_H
#define ATENBIND_LENDING_H

#include <atenbind/values.h>

typedef void (*atb_any_function)(void);

// Fetches the arguments of one type of callback, and calls `function` with them.
typedef atb_error *(*atb_adapter)(atb_any_function function, void *data);

// With an adapter and no function, this is None.
atb_value atb_lend(atb_adapter adapter, atb_any_function function, atb_loan loan);

// What follows a call that failed or has ATB_RETURNED. Returns the error to hand to the caller,
// which is a callback's own if that caused it.
atb_error *atb_settle_loans(atb_error *error);

#endif
