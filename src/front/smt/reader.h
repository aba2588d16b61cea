// The state of reading one script.
#pragma once

#include "front/smt/script.h"

#include <glib.h>
#include <setjmp.h>

typedef struct Meaning Meaning;

typedef struct {
  const char *text;
  const Meaning *meaning; // as a function, constant or variable; NULL if it has none
  struct SmtSort *sort;   // as a sort
} Name;

typedef struct Expression {
  enum { EXPRESSION_LIST, EXPRESSION_NAME, EXPRESSION_NUMERAL, EXPRESSION_OTHER } kind;
  int line, column;
  Name *name; // the text of anything but a list
  VEC(struct Expression) items;
} Expression;

typedef struct SmtSort {
  enum { SMT_BOOL, SMT_INT, SMT_LOCATION, SMT_RECORD } kind;
  const char *name;
  const struct SmtSort *contents; // of a location, as declare-heap says
  Layout *layout;                 // of the cells that hold just one value of this sort
  bool is_stored;                 // it is the contents of some sort of locations
} SmtSort;

// A conjunction. The heap's slots are its bound variables.
typedef struct Disjunct {
  Heap heap;
  bool is_spatial; // if not, it holds on any heap
  bool is_partial; // it holds on any heap of which `heap` describes a part
  VEC(struct Disjunct) negated;
} Disjunct;

typedef VEC(Disjunct) Disjunction;

typedef struct {
  const SmtSort *sort;
  Term term;           // of a number or a location
  Disjunction formula; // of a Boolean
} Typed;

struct Meaning {
  enum {
    MEANING_VALUE,
    MEANING_CONSTRUCTOR,
    MEANING_PREDICATE,
    MEANING_MACRO,
    MEANING_OPAQUE
  } kind;
  Typed value; // of anything else, only the sort
  VEC(const SmtSort *) parameters;
  Layout *layout;
  Predicate *predicate;
  const Expression *definition; // the command that defines a macro
};

typedef struct {
  Name *name;
  const Meaning *hidden;
} Shadow;

typedef struct {
  Arena *arena;
  const char *file, *at, *end, *line_start;
  int line;
  GHashTable *names;
  GString *spelling;
  VEC(Shadow) shadows; // the local names in scope
  SmtSort boolean, integer;
  int64_t record_bytes;
  int depth;
  int64_t work; // limits what macros and disjunctions may grow to
  jmp_buf escape;
  Diagnostic error, unsupported;
} Reader;

// Both give up the current command, by a jump to `escape`.
_Noreturn void reader_fail(Reader *reader, const Expression *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void reader_decline(Reader *reader, const Expression *place, const char *what);

Name *reader_name(Reader *reader, const char *text);

// False at the end of the input.
bool reader_next_command(Reader *reader, Expression *command);

static inline bool expression_is(const Expression *expression, const char *text) {
  return expression->kind == EXPRESSION_NAME && strcmp(expression->name->text, text) == 0;
}

// These fail unless the expression has that form. A negative `count` stands for any.
const Expression *expect_list(Reader *reader, const Expression *expression, int count,
                              const char *form);
Name *expect_name(Reader *reader, const Expression *expression);
const SmtSort *expect_sort(Reader *reader, const Expression *expression);

// Gives a local name a value, until reader_leave_scope is called with an earlier count of shadows.
void reader_bind(Reader *reader, Name *name, Typed value);
void reader_leave_scope(Reader *reader, int count);

// A new variable. Declines any sort but numbers and locations.
Typed reader_variable(Reader *reader, const Expression *sort);

// Binds each of a list of sorted variables to a new one, and adds those as slots.
void reader_bind_variables(Reader *reader, const Expression *list, Heap *owner);

Layout *reader_new_layout(Reader *reader, const char *name);
void reader_add_field(Reader *reader, Layout *layout, const char *name, const SmtSort *sort);

Typed read_typed(Reader *reader, const Expression *expression, const SmtSort *expected);

// Boolean operations, which use up their operands.
Disjunction disjunction_of(Reader *reader, Disjunct only);
Disjunction disjunction_copy(Reader *reader, const Expression *place, const Disjunction *formula);
Disjunction disjunction_and(Reader *reader, const Expression *place, Disjunction a, Disjunction b,
                            bool separates);
Disjunction disjunction_or(Reader *reader, Disjunction a, Disjunction b);
Disjunction disjunction_not(Reader *reader, const Expression *place, Disjunction formula);
