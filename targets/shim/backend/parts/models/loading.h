// The errors of a model that does not load.
#pragma once

#include "../../core/modes.h"
#include "../../functions/files.h"
#include "../../functions/functions.h"
#include "../weights/archives.h"

namespace atb::runtime {

inline const std::string &name_to_load(const std::string &path) {
  if (auto status = status_of(path);
      (!exists(status) || is_regular_file(status)) && !is_readable(path))
    fail_on_file(path);
  return path;
}

inline const std::string &name_to_load(const Source &source) {
  return source.name();
}

// libtorch's own readers compare no checksums.
inline void check_archive([[maybe_unused]] const Source &source) {
#ifndef ATB_WITHOUT_WEIGHTS
  if (source.head(2) == "PK")
    weights::check_zip(source);
#endif
}

inline void check_archive(const std::string &path) {
  if (is_regular_file(status_of(path)))
    check_archive(open_source(path));
}

// libtorch's messages about a bad file do not always say which file, or what it was taken for.
// `from` is a path or a Source.
template <class From, class Load>
auto load_model(const From &from, FileKind kind, const char *what, Load load) {
  const std::string &name = name_to_load(from);
  std::string problem;
  try {
    check_archive(from);
    ForeignCode guard;
    return load();
  } catch (const c10::OutOfMemoryError &) {
    throw;
  } catch (const std::bad_alloc &) {
    throw;
  } catch (const c10::Error &error) {
    problem = error.what_without_backtrace();
  } catch (const std::exception &error) {
    problem = error.what();
  }
  refuse_other_kinds(from, kind);
  fail(ATB_KIND_RUNTIME, c10::str("cannot load ", name, " as ", what, ": ", problem));
}

} // namespace atb::runtime
