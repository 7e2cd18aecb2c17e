// The program behind `atenbind schemas`. It loads the libraries that its arguments name, and prints
// each schema outside aten, after "own: " if libtorch registered it and "added: " if they did.
#include <ATen/core/dispatch/Dispatcher.h>

#include <dlfcn.h>

#include <iostream>
#include <set>

static std::set<std::string> registered_schemas() {
  c10::Dispatcher &dispatcher = c10::Dispatcher::singleton();
  std::set<std::string> schemas;
  for (const c10::OperatorName &name : dispatcher.getAllOpNames())
    if (auto found = dispatcher.findSchema(name); found && name.name.rfind("aten::", 0) != 0)
      schemas.insert(c10::toString(found->schema()));
  return schemas;
}

int main(int argc, char **argv) {
  std::set<std::string> own = registered_schemas();
  for (int i = 1; i < argc; i++)
    if (!dlopen(argv[i], RTLD_NOW | RTLD_LOCAL)) {
      std::cerr << dlerror() << '\n';
      return 1;
    }
  for (const std::string &schema : registered_schemas())
    std::cout << (own.count(schema) ? "\nown: " : "\nadded: ") << schema;
  std::cout << '\n';
}
