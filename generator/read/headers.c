#include "read/headers.h"

#include <clang-c/Index.h>

static const char PROBE_NAME[] = "atenbind-probe.cpp";
static const char PROBE[] = "#include <ATen/Context.h>\n"
                            "#include <ATen/Operators.h>\n"
                            "#include <ATen/core/Reduction.h>\n"
                            "#include <ATen/core/TensorBase.h>\n"
                            "#include <torch/csrc/api/include/torch/version.h>\n"
                            "constexpr const char *atenbind_version = TORCH_VERSION;\n";

static const char *const ENUMS[] = {"DeviceType", "Layout",    "MemoryFormat",
                                    "QScheme",    "Reduction", "ScalarType"};

// Enumerators that count or end an enum, and are no value of it.
static const char *const SENTINEL_PREFIXES[] = {"NumOptions", "COMPILE_TIME_", "END", "Undefined"};

typedef struct {
  Context *context;
  Decls *decls;
  const char *space;        // the innermost namespace
  Enumeration *enumeration; // being filled
  const Schema *schema;     // of the operator struct being read
  int call_arity;
} Reader;

static const char *take(Reader *reader, CXString string) {
  const char *text = clang_getCString(string);
  const char *copy = text ? copy_bytes(reader->context->arena, text, strlen(text)) : "";
  clang_disposeString(string);
  return copy;
}

static const char *name_of(Reader *reader, CXCursor cursor) {
  return take(reader, clang_getCursorSpelling(cursor));
}

static Location place(Reader *reader, CXSourceLocation location) {
  CXFile file;
  unsigned line, column;
  clang_getExpansionLocation(location, &file, &line, &column, NULL);
  const char *path = take(reader, clang_getFileName(file));
  return *path && !same(path, PROBE_NAME) ? (Location){path, (int)line, (int)column} : NOWHERE;
}

static const char *string_value(Reader *reader, CXCursor variable) {
  CXEvalResult result = clang_Cursor_Evaluate(variable);
  if (!result)
    return NULL;
  const char *value = clang_EvalResult_getKind(result) == CXEval_StrLiteral
                          ? format(reader->context->arena, "%s", clang_EvalResult_getAsStr(result))
                          : NULL;
  clang_EvalResult_dispose(result);
  return value;
}

static enum CXChildVisitResult visit_operator_member(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Reader *reader = data;
  if (cursor.kind == CXCursor_VarDecl && same(name_of(reader, cursor), "schema_str")) {
    const char *source = string_value(reader, cursor);
    reader->schema = parse_operator(reader->context, source ? source : "",
                                    place(reader, clang_getCursorLocation(cursor)));
  } else if (cursor.kind == CXCursor_CXXMethod && same(name_of(reader, cursor), "call")) {
    reader->call_arity = clang_Cursor_getNumArguments(cursor);
  }
  return CXChildVisit_Continue;
}

// The shim calls `at::_ops::NAME_OVERLOAD::call` with one value for each argument of the schema.
static void read_operator(Reader *reader, CXCursor cursor) {
  reader->schema = NULL;
  reader->call_arity = -1;
  clang_visitChildren(cursor, visit_operator_member, reader);
  const Schema *schema = reader->schema;
  if (!schema)
    return;
  const char *expected = kernel_name(reader->context->arena, schema);
  if (!same(name_of(reader, cursor), expected) ||
      reader->call_arity != (int)schema->arguments.count)
    error_at(reader->context, schema->where,
             "operator '%s' is not declared as at::_ops::%s::call with %zu parameters",
             schema->name, expected, schema->arguments.count);
  add_operator(reader->context, reader->decls, schema);
}

static enum CXChildVisitResult visit_enumerator(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Reader *reader = data;
  if (cursor.kind != CXCursor_EnumConstantDecl)
    return CXChildVisit_Continue;
  Enumerator member = {name_of(reader, cursor), (int)clang_getEnumConstantDeclValue(cursor)};
  for (size_t i = 0; i < COUNT(SENTINEL_PREFIXES); i++)
    if (starts_with(member.name, SENTINEL_PREFIXES[i]))
      return CXChildVisit_Continue;
  PUSH(reader->context->arena, reader->enumeration->members, member);
  return CXChildVisit_Continue;
}

static void read_enum(Reader *reader, CXCursor cursor) {
  const char *name = name_of(reader, cursor);
  for (size_t i = 0; i < COUNT(ENUMS); i++)
    if (same(name, ENUMS[i]) && (same(reader->space, "c10") || same(reader->space, name))) {
      reader->enumeration = add_enumeration(reader->context->arena, reader->decls, name);
      clang_visitChildren(cursor, visit_enumerator, reader);
    }
}

static bool is_question(CXCursor function) {
  return clang_Cursor_getNumArguments(function) == 0 &&
         clang_getCursorResultType(function).kind == CXType_Bool &&
         clang_getCursorAvailability(function) == CXAvailability_Available;
}

static enum CXChildVisitResult visit_tensor_member(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Reader *reader = data;
  if (cursor.kind == CXCursor_CXXMethod && clang_getCXXAccessSpecifier(cursor) == CX_CXXPublic &&
      is_question(cursor) && starts_with(name_of(reader, cursor), "is_"))
    PUSH(reader->context->arena, reader->decls->predicates, name_of(reader, cursor));
  return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Reader *reader = data;
  const char *space = reader->space;
  if (cursor.kind == CXCursor_Namespace) {
    reader->space = name_of(reader, cursor);
    if (*space || same(reader->space, "at") || same(reader->space, "c10"))
      clang_visitChildren(cursor, visit, reader);
    reader->space = space;
  } else if (cursor.kind == CXCursor_StructDecl && same(space, "_ops")) {
    read_operator(reader, cursor);
  } else if (cursor.kind == CXCursor_EnumDecl && clang_isCursorDefinition(cursor)) {
    read_enum(reader, cursor);
  } else if (cursor.kind == CXCursor_ClassDecl && same(name_of(reader, cursor), "TensorBase")) {
    clang_visitChildren(cursor, visit_tensor_member, reader);
  } else if (cursor.kind == CXCursor_FunctionDecl && same(space, "at") && is_question(cursor)) {
    const char *name = name_of(reader, cursor);
    if (starts_with(name, "has") && is_upper(name[3]))
      PUSH(reader->context->arena, reader->decls->queries, name);
  } else if (cursor.kind == CXCursor_VarDecl && same(name_of(reader, cursor), "atenbind_version")) {
    reader->decls->version = string_value(reader, cursor);
  }
  return CXChildVisit_Continue;
}

// An old libclang stumbles over parts of a new libstdc++ that no declaration of ours depends on,
// so errors in system headers are let through. A missing file or an error in libtorch is not.
static bool report_diagnostics(Reader *reader, CXTranslationUnit unit) {
  bool failed = false;
  for (unsigned i = 0; !failed && i < clang_getNumDiagnostics(unit); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    failed = severity == CXDiagnostic_Fatal ||
             (severity == CXDiagnostic_Error && !clang_Location_isInSystemHeader(location));
    if (failed)
      error_at(reader->context, place(reader, location),
               "cannot parse libtorch's headers: %s. They must be whole, and the C++ standard "
               "library's headers must be installed",
               take(reader, clang_getDiagnosticSpelling(diagnostic)));
    clang_disposeDiagnostic(diagnostic);
  }
  return failed;
}

static void check_complete(Reader *reader, const char *include) {
  Decls *decls = reader->decls;
  if (!decls->version || !decls->operators.count)
    error_at(reader->context, IN_FILE(include), "these headers declare no %s",
             decls->version ? "operator" : "version");
  for (size_t i = 0; i < COUNT(ENUMS); i++)
    if (!add_enumeration(reader->context->arena, decls, ENUMS[i])->members.count)
      error_at(reader->context, IN_FILE(include), "these headers lack the enum %s", ENUMS[i]);
}

Decls *read_headers(Context *context, const char *include) {
  Reader reader = {.context = context, .decls = NEW(context->arena, Decls), .space = ""};
  // Every release parses as C++20, and the newest need it.
  const char *const arguments[] = {
      "-xc++",     "-std=c++20",     "-w", "-ferror-limit=0", "-I", include,
#ifdef ATENBIND_SYSROOT
      "-isysroot", ATENBIND_SYSROOT,
#endif
  };
  struct CXUnsavedFile probe = {PROBE_NAME, PROBE, sizeof PROBE - 1};
  CXIndex index = clang_createIndex(0, 0);
  CXTranslationUnit unit = NULL;
  if (clang_parseTranslationUnit2(index, PROBE_NAME, arguments, COUNT(arguments), &probe, 1,
                                  CXTranslationUnit_SkipFunctionBodies, &unit) != CXError_Success) {
    error_at(context, IN_FILE(include), "libclang could not parse these headers");
  } else if (!report_diagnostics(&reader, unit)) {
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &reader);
    check_complete(&reader, include);
  }
  clang_disposeTranslationUnit(unit);
  clang_disposeIndex(index);
  sort_decls(reader.decls);
  return reader.decls;
}
