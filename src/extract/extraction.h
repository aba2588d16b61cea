// What the writers of OCaml and C share.
#pragma once

#include "ml/region.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  const MlProgram *program;
  const char *source; // the file's name, fit for a comment
  Rejection failure;
  MlNodes roots;            // the functions and global variables that were asked for
  GHashTable *declarations; // from the symbol of a function or global variable, to its group or let
  const MlSymbol *current;  // the declaration that a refusal names
  GPtrArray *tables, *texts;
} Extraction;

// These last until the extraction ends, however it does. A table has strings or addresses as keys.
GHashTable *extraction_table(Extraction *extraction, bool has_string_keys);
GString *extraction_text(Extraction *extraction);

// Gives up: "cannot extract 'NAME': ...".
_Noreturn void extraction_refuse(Extraction *extraction, Position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The name as letters, digits and underscores: "[]<-" becomes "op_at_less_minus".
const char *extraction_identifier(Extraction *extraction, const char *name);

// Adds to `taken`, and returns, the first of stem, stem_2, ... that neither set has. `others` may
// be NULL.
const char *extraction_claim(Extraction *extraction, GHashTable *taken, GHashTable *others,
                             const char *stem);

// Adds each word of the text to the set.
void extraction_reserve(Extraction *extraction, GHashTable *taken, const char *words);

// Whether the function, or the `let` of a global variable, is a `val`.
bool extraction_is_undefined(const MlNode *node);

bool extraction_is_tuple(FoSort *sort);
// Whether nothing is left of such a value once its ghost parts are gone.
bool extraction_is_void(FoSort *sort, MlMask mask);
// The node of kind ML_RANGE that bounds the sort, or NULL.
const MlNode *extraction_range(FoSort *sort);
// Whether each value of the range fits in so many bits.
bool extraction_range_fits(const MlNode *range, int bits, bool is_signed);

static inline bool mask_hides(MlMask mask, int index) { return mask >> index & 1; }
static inline bool symbol_is_ghost(const MlSymbol *symbol) {
  return symbol->flags & ML_IS_GHOST || (symbol->kind == ML_SYMBOL_VARIABLE && symbol->mask);
}

const char *ocaml_write(Extraction *extraction);
const char *c_write(Extraction *extraction);
