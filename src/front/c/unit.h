// libclang, opened at run time, and the translation units that it parses.
#pragma once

#include "base/num.h"
#include "base/source.h"
#include "front/c/syntax.h"

#include <clang-c/Index.h>
#include <glib.h>

// clang-format off
#define LIBCLANG_FUNCTIONS(X)                                                                      \
  X(createIndex) X(disposeIndex) X(toggleCrashRecovery) X(parseTranslationUnit2)                   \
  X(disposeTranslationUnit) X(getTranslationUnitCursor) X(getCString) X(disposeString)             \
  X(getTranslationUnitTargetInfo) X(TargetInfo_getTriple) X(TargetInfo_getPointerWidth)            \
  X(TargetInfo_dispose) X(getNumDiagnostics) X(getDiagnostic) X(getDiagnosticSeverity)             \
  X(getDiagnosticLocation) X(getDiagnosticSpelling) X(disposeDiagnostic) X(getFile) X(getFileName) \
  X(getFileContents) X(getFileLocation) X(getLocationForOffset) X(getCursorLocation)               \
  X(Location_isInSystemHeader) X(visitChildren) X(isCursorDefinition)               \
  X(getCursorLinkage) X(Cursor_isFunctionInlined) X(Cursor_isAnonymous)     \
  X(Cursor_hasVarDeclGlobalStorage) X(Cursor_hasVarDeclExternalStorage)                            \
  X(Cursor_getVarDeclInitializer) X(Cursor_getNumArguments) X(Cursor_getArgument)                  \
  X(getFieldDeclBitWidth) X(Cursor_Evaluate) X(EvalResult_getKind)      \
  X(EvalResult_getAsLongLong) X(EvalResult_getAsDouble) X(EvalResult_dispose) X(getCanonicalType)  \
  X(getUnqualifiedType) X(getTypeSpelling) X(getTypeDeclaration) X(Type_getSizeOf)                 \
  X(Type_visitFields) X(getPointeeType) X(getArrayElementType) X(getArraySize) X(getResultType)    \
  X(getEnumDeclIntegerType) X(getInclusions) X(Type_getValueType) X(Cursor_isVariadic)             \
  X(getSkippedRanges) X(disposeSourceRangeList) X(getRangeStart) X(getRangeEnd) X(getCursorExtent) \
  X(tokenize) X(disposeTokens) X(getTokenSpelling) X(getTokenExtent) X(equalLocations)             \
  X(getCursorSpelling) X(getCursorReferenced) X(getCursorDefinition) X(getCursorType) X(getEnumConstantDeclValue)
// clang-format on

typedef struct {
#define DECLARE_FUNCTION(name) __typeof__(clang_##name) *name;
  LIBCLANG_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
  CXIndex index;
  Arena *arena; // for the names of files, and for messages
  Diagnostics *errors;
} Clang;

typedef struct Marks Marks;

typedef struct {
  Clang *clang;
  CXTranslationUnit handle;
  CXCursor root;
  CXFile file;
  CXSourceLocation start;
  GHashTable *files; // what positions need to know of each CXFile
  const char *target;
  int pointer_bits;
  bool wraps;                // signed overflow is no fault
  bool is_library;           // holds models
  Marks *marks;              // see marks.h; NULL in the models
  struct Comments *comments; // see comments.h; NULL if it has no annotation
} Unit;

// False, with an error added, if the library cannot be loaded.
bool clang_open(Clang *clang, Arena *arena, Diagnostics *errors);
void clang_close(Clang *clang);

// Copies the string and disposes of it.
char *clang_take_string(const Clang *clang, Arena *arena, CXString string);

// Parses `text` as the file `path`. NULL, with errors added, if that fails.
Unit *unit_parse(Clang *clang, const char *path, const char *text, size_t length,
                 const Strings *flags);
// Likewise for the first of `files`; the others stand in for headers. `options` are libclang's.
Unit *unit_parse_files(Clang *clang, struct CXUnsavedFile *files, int count, const Strings *flags,
                       unsigned options);
void unit_dispose(Unit *unit);

// libclang's wrappers for Clang's own handles.
CXCursor unit_cursor(const Unit *unit, Declaration declaration);
CXType unit_canonical_type(const Unit *unit, QualifiedType type);

// Physical positions: #line does not count, and a macro's body is where the macro is used.
Position unit_position(const Unit *unit, CXSourceLocation location);
Position unit_declaration_position(const Unit *unit, Declaration declaration);
Position unit_syntax_position(const Unit *unit, Statement statement, const Syntax *syntax);

// Whether the declaration is in the unit's own file, and not marked as from a system header.
bool unit_lists(const Unit *unit, Declaration declaration);

Attributes unit_attributes(const Unit *unit, Declaration declaration);

// NULL if the variable has none.
Statement unit_initializer(const Unit *unit, Declaration variable);

// The low 64 bits of a constant integer, or those of a double. Side effects are ignored.
bool unit_evaluate(const Unit *unit, Statement expression, Num *bits);
