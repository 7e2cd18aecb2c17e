// The baseline for `atenbind import`: libclang parses the same headers, and nothing reads them.
#include <clang-c/Index.h>

#include <string.h>

int main(int argc, char **argv) {
  static const char source[] = "#include <ATen/Context.h>\n#include <ATen/Operators.h>\n";
  const char *const arguments[] = {"-xc++", "-std=c++20", "-w", "-I", argv[argc - 1]};
  struct CXUnsavedFile file = {"probe.cpp", source, strlen(source)};
  return !clang_parseTranslationUnit(clang_createIndex(0, 0), file.Filename, arguments, 5, &file, 1,
                                     CXTranslationUnit_SkipFunctionBodies);
}
