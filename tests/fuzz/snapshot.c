// A snapshot is refused with an error, or it round-trips and the IR can be built from it.
#include "harness.h"

#include "ir/build.h"
#include "read/snapshot.h"

static void fuzz(Context *context, const char *text) {
  const Decls *decls = parse_snapshot(context, text, "fuzz");
  if (context->errors)
    return;
  const char *printed = print_snapshot(context->arena, decls);
  const Decls *again = parse_snapshot(context, printed, "printed");
  require(!context->errors && same(print_snapshot(context->arena, again), printed));
  if (decls->operators.count) {
    const Api *api = build_api(context, decls, (BuildOptions){0});
    require(!api == (context->errors > 0));
  }
}
