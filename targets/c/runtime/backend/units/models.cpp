// The optional part that loads models.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../parts/models/exported_models.cpp"
#include "../parts/models/fit_inputs.cpp"
#include "../parts/models/input_rules.cpp"
#include "../parts/models/script_files.cpp"
#include "../parts/models/script_members.cpp"
#include "../parts/models/script_modules.cpp"
// NOLINTEND(bugprone-suspicious-include)
