// A schema is refused with an error, or its printed form parses and prints the same.
#include "harness.h"

#include "read/schema.h"

static void fuzz(Context *context, const char *text) {
  const Schema *schema = parse_schema(context, text, NOWHERE);
  require(!schema == (context->errors > 0));
  if (schema) {
    const Schema *again = parse_schema(context, schema->text, NOWHERE);
    require(again && same(again->text, schema->text));
  }
}
