#include "front/c/unit.h"

#include "front/c/comments.h"

#include <dlfcn.h>
#include <signal.h>

enum { SIGNAL_STACK_SIZE = 1 << 17 };

typedef struct {
  const char *name;
  int mark_length; // of the byte order mark, which takes no column
} File;

static void report(const Clang *clang, Position position, const char *message) {
  vec_push(clang->arena, clang->errors, (Diagnostic){position, message});
}

bool clang_open(Clang *clang, Arena *arena, Diagnostics *errors) {
  *clang = (Clang){.arena = arena, .errors = errors};
  // See cmake/SmallLlvm.cmake. Without this module, libclang loads the whole of LLVM.
  dlopen("libsurefoot-llvm.so", RTLD_LAZY);
  void *library = dlopen(LIBCLANG_LIBRARY, RTLD_LAZY);
  if (!library) {
    report(clang, (Position){0}, arena_format(arena, "cannot load libclang: %s", dlerror()));
    return false;
  }
#define FIND_FUNCTION(name) clang->name = dlsym(library, "clang_" #name);
  LIBCLANG_FUNCTIONS(FIND_FUNCTION)
#undef FIND_FUNCTION
  // Parsing stays on this thread, which has the signal stack that `parse_guarded` sets up.
  g_setenv("LIBCLANG_NOTHREADS", "1", true);
  clang->index = clang->createIndex(0, 0);
  clang->toggleCrashRecovery(false);
  return true;
}

void clang_close(Clang *clang) { clang->disposeIndex(clang->index); }

char *clang_take_string(const Clang *clang, Arena *arena, CXString string) {
  char *text = arena_string(arena, clang->getCString(string));
  clang->disposeString(string);
  return text;
}

Position unit_position(const Unit *unit, CXSourceLocation location) {
  const Clang *clang = unit->clang;
  CXFile handle;
  unsigned line, column;
  clang->getFileLocation(location, &handle, &line, &column, NULL);
  if (!handle) return (Position){0};
  File *file = g_hash_table_lookup(unit->files, handle);
  if (!file) {
    file = arena_one(clang->arena, File);
    file->name = clang_take_string(clang, clang->arena, clang->getFileName(handle));
    const char *text = clang->getFileContents(unit->handle, handle, NULL);
    file->mark_length = text && g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    g_hash_table_insert(unit->files, handle, file);
  }
  return (Position){file->name, (int)line, (int)column - (line == 1 ? file->mark_length : 0)};
}

// Clang's parser recurses without limit. Its crash handler can survive an overflow of the stack
// only if it runs on another one.
static enum CXErrorCode parse_guarded(const Clang *clang, struct CXUnsavedFile *file, int count,
                                      unsigned options, const Strings *flags,
                                      CXTranslationUnit *handle) {
  g_autofree void *memory = g_malloc(SIGNAL_STACK_SIZE);
  stack_t previous;
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}, &previous);
  clang->toggleCrashRecovery(true);
  struct sigaction action;
  sigaction(SIGSEGV, NULL, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, NULL);
  enum CXErrorCode status = clang->parseTranslationUnit2(
      clang->index, file->Filename, flags->items, flags->count, file, count,
      options | CXTranslationUnit_VisitImplicitAttributes, handle);
  clang->toggleCrashRecovery(false);
  sigaltstack(&previous, NULL);
  return status;
}

static void report_errors(const Unit *unit) {
  const Clang *clang = unit->clang;
  unsigned count = clang->getNumDiagnostics(unit->handle);
  for (unsigned i = 0; i < count; i++) {
    CXDiagnostic diagnostic = clang->getDiagnostic(unit->handle, i);
    if (clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      report(clang, unit_position(unit, clang->getDiagnosticLocation(diagnostic)),
             clang_take_string(clang, clang->arena, clang->getDiagnosticSpelling(diagnostic)));
    clang->disposeDiagnostic(diagnostic);
  }
}

Unit *unit_parse(Clang *clang, const char *path, const char *text, size_t length,
                 const Strings *flags) {
  return unit_parse_files(clang, &(struct CXUnsavedFile){path, text, length}, 1, flags, 0);
}

Unit *unit_parse_files(Clang *clang, struct CXUnsavedFile *files, int count, const Strings *flags,
                       unsigned options) {
  const char *path = files->Filename;
  Strings all_flags = *flags;
  vec_unshare(clang->arena, &all_flags);
  vec_push(clang->arena, &all_flags, "-resource-dir=" CLANG_RESOURCES);
  // This also lifts the errors that gcc 12 has as warnings, such as implicit declarations.
  vec_push(clang->arena, &all_flags, "-Wno-everything");
  vec_push(clang->arena, &all_flags, "-w");
  vec_push(clang->arena, &all_flags, "-fno-spell-checking");
  vec_push(clang->arena, &all_flags, "-xc");

  Unit *unit = arena_one(clang->arena, Unit);
  enum CXErrorCode status = parse_guarded(clang, files, count, options, &all_flags, &unit->handle);
  if (status != CXError_Success) {
    g_autoptr(GString) message = g_string_new("the parser rejects one of these flags:");
    for (int i = 0; i < flags->count; i++) g_string_append_printf(message, " %s", flags->items[i]);
    report(clang, (Position){.file = path},
           status == CXError_Crashed ? "the parser gave up: the file may be nested too deeply"
                                     : arena_string(clang->arena, message->str));
    return NULL;
  }
  unit->clang = clang;
  unit->files = g_hash_table_new(NULL, NULL);
  int earlier_errors = clang->errors->count;
  report_errors(unit);
  if (clang->errors->count > earlier_errors) {
    unit_dispose(unit);
    return NULL;
  }
  unit->root = clang->getTranslationUnitCursor(unit->handle);
  unit->file = clang->getFile(unit->handle, path);
  unit->start = clang->getLocationForOffset(unit->handle, unit->file, 0);
  CXTargetInfo target = clang->getTranslationUnitTargetInfo(unit->handle);
  unit->target = clang_take_string(clang, clang->arena, clang->TargetInfo_getTriple(target));
  unit->pointer_bits = clang->TargetInfo_getPointerWidth(target);
  clang->TargetInfo_dispose(target);
  return unit;
}

void unit_dispose(Unit *unit) {
  if (unit->comments) comments_dispose(unit->comments);
  g_hash_table_unref(unit->files);
  unit->clang->disposeTranslationUnit(unit->handle);
}

CXCursor unit_cursor(const Unit *unit, Declaration declaration) {
  return (CXCursor){syntax_declared(declaration).cursor_kind, 0, {declaration, NULL, unit->handle}};
}

CXType unit_canonical_type(const Unit *unit, QualifiedType type) {
  return unit->clang->getCanonicalType((CXType){CXType_Unexposed, {(void *)type, unit->handle}});
}

Position unit_declaration_position(const Unit *unit, Declaration declaration) {
  return unit_position(unit, unit->clang->getCursorLocation(unit_cursor(unit, declaration)));
}

Position unit_syntax_position(const Unit *unit, Statement statement, const Syntax *syntax) {
  CXSourceLocation location = unit->start;
  location.int_data = syntax->location;
  if (!syntax->location)
    location = unit->clang->getCursorLocation(
        (CXCursor){CXCursor_UnexposedStmt, 0, {NULL, statement, unit->handle}});
  return unit_position(unit, location);
}

bool unit_lists(const Unit *unit, Declaration declaration) {
  CXSourceLocation location = unit->clang->getCursorLocation(unit_cursor(unit, declaration));
  CXFile file;
  unit->clang->getFileLocation(location, &file, NULL, NULL, NULL);
  return file == unit->file && !unit->clang->Location_isInSystemHeader(location);
}

// Attributes are a declaration's first children.
static enum CXChildVisitResult add_attribute(CXCursor child, CXCursor parent, void *attributes) {
  (void)parent;
  if (child.kind < CXCursor_FirstAttr || child.kind > CXCursor_LastAttr) return CXChildVisit_Break;
  syntax_add_attribute(child.data[1], attributes);
  return CXChildVisit_Continue;
}

Attributes unit_attributes(const Unit *unit, Declaration declaration) {
  Attributes attributes = {0};
  if (syntax_declared(declaration).has_attributes)
    unit->clang->visitChildren(unit_cursor(unit, declaration), add_attribute, &attributes);
  return attributes;
}

Statement unit_initializer(const Unit *unit, Declaration variable) {
  return unit->clang->Cursor_getVarDeclInitializer(unit_cursor(unit, variable)).data[1];
}

bool unit_evaluate(const Unit *unit, Statement expression, Num *bits) {
  const Clang *clang = unit->clang;
  CXEvalResult result = clang->Cursor_Evaluate(
      (CXCursor){CXCursor_UnexposedExpr, 0, {NULL, expression, unit->handle}});
  if (!result) return false;
  CXEvalResultKind kind = clang->EvalResult_getKind(result);
  union {
    double real;
    int64_t integer;
  } value = {0};
  if (kind == CXEval_Int) value.integer = clang->EvalResult_getAsLongLong(result);
  if (kind == CXEval_Float) value.real = clang->EvalResult_getAsDouble(result);
  clang->EvalResult_dispose(result);
  *bits = num_unsigned((uint64_t)value.integer);
  return kind == CXEval_Int || kind == CXEval_Float;
}
