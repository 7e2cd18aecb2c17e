#include "read/inspect.h"

#include "base/files.h"

static Bytes contents(Context *context, const char *root, const char *file) {
  const char *path = path_join(context->arena, root, file);
  return is_file(path) ? read_file(context, path) : (Bytes){0};
}

static bool holds(Bytes bytes, const char *text) {
  size_t length = strlen(text);
  for (size_t i = 0; i + length <= bytes.length; i++)
    if (memcmp(bytes.data + i, text, length) == 0)
      return true;
  return false;
}

// The version is the only string in its header that starts with a digit.
static const char *find_version(Context *context, const char *include) {
  static const char *const headers[] = {"torch/headeronly/version.h",
                                        "torch/csrc/api/include/torch/version.h"};
  for (size_t i = 0; i < COUNT(headers); i++)
    for (const char *at = contents(context, include, headers[i]).data; at && *at; at++)
      if (at[0] == '"' && is_digit(at[1]))
        return copy_bytes(context->arena, at + 1, strcspn(at + 1, "\""));
  return NULL;
}

static const char *find_abi(Context *context, const char *root) {
  if (is_file(path_join(context->arena, root, "lib/libc10.dylib")))
    return "libc++";
  if (is_file(path_join(context->arena, root, "lib/c10.lib")))
    return "MSVC";
  Bytes library = contents(context, root, "lib/libc10.so");
  if (!library.data)
    return NULL;
  return holds(library, "_ZN3c1014DeviceTypeNameB5cxx11") ? "libstdc++, C++11 ABI"
                                                          : "libstdc++, the ABI before C++11";
}

Inspection inspect_libtorch(Context *context, Libtorch libtorch) {
  Bytes cmake = contents(context, libtorch.root, "share/cmake/Torch/TorchConfig.cmake");
  Inspection found = {.version = find_version(context, libtorch.include),
                      .abi = find_abi(context, libtorch.root),
                      .standard = holds(cmake, "CXX_STANDARD 17") ? "C++17" : "C++20"};
  Strings files = list_folder(context->arena, path_join(context->arena, libtorch.root, "lib"));
  Strings backends = split(context->arena, "cpu cuda hip xpu", " ");
  EACH (backend, backends)
    if (contains(files, format(context->arena, "libtorch_%s.so", *backend)) ||
        contains(files, format(context->arena, "libtorch_%s.dylib", *backend)) ||
        contains(files, format(context->arena, "torch_%s.lib", *backend)))
      PUSH(context->arena, found.backends, *backend);
  return found;
}
