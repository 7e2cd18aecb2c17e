#include "cli/commands.h"
int run_doctor(Context *context, const Options *options) { (void)context; (void)options; return 2; }
