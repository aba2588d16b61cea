// What the parts of heap_print.h share.
#pragma once

#include "logic/heap_print.h"

#include <glib.h>

typedef struct {
  Naming *naming;
  TermMap uses; // how often each variable occurs
  GString *text;
  Strings remarks; // what the atoms of an annotation leave unsaid
  const Heap *heap;
} Printer;

// `pointee` is what a reader of an annotation takes the variable to point to; it may be NULL.
void naming_set(Naming *naming, Term variable, const char *name, const Layout *pointee);
void naming_suggest(Naming *naming, Term term, const char *stem, const Layout *pointee);

const char *naming_text(Naming *naming, Term term);
const char *naming_pointer_text(Naming *naming, Term term);

bool printer_is_anonymous(const Printer *printer, Term term);

// Calls a structure's size by that text, or else has an annotation say what it is.
void printer_name_size(Printer *printer, Term size, const char *structure);

bool chunk_is_string(const Chunk *chunk);
void print_chunk(Printer *printer, const Chunk *chunk);
