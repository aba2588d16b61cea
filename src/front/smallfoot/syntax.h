// Smallfoot programs as they are written. Names are indexes into the source's table of them.
#pragma once

#include "front/smallfoot/scan.h"

#include <glib.h>

// Of brackets, statements, conditional formulas, and operators other than a run of the same one.
enum { DEEPEST_NESTING = 256 };

typedef struct {
  int index;
  Position position;
} Name;

typedef VEC(Name) Names;

typedef enum {
  PHRASE_NAME,
  PHRASE_NUMBER,
  PHRASE_XOR,        // of all the parts
  PHRASE_ARITHMETIC, // any value
  PHRASE_EQUAL,
  PHRASE_UNEQUAL,
  PHRASE_ORDERED, // <, <=, > or >=, which may go either way
  PHRASE_FALSE,
  PHRASE_AND,         // && or *, of all the parts; with none it is `true` or `emp`
  PHRASE_CONDITIONAL, // if parts[0] then parts[1] else parts[2]
  PHRASE_POINTS_TO,   // parts[0] has parts[1 + i] in fields[i]
  PHRASE_PREDICATE,   // name(fields; parts)
} PhraseKind;

// An expression, a condition or a formula.
typedef struct Phrase {
  PhraseKind kind;
  int name;
  Position position;
  uint64_t number;
  VEC(const struct Phrase *) parts;
  Ints fields;
  const struct Phrase *hole; // of a predicate in the library: the call that is left open
} Phrase;

typedef VEC(const Phrase *) Phrases;

// A formula in square brackets. One that is left out is `emp`.
typedef struct {
  const Phrase *phrase;
  const char *text;
  Position position;
  bool is_written;
} Bracket;

typedef struct Procedure Procedure;
typedef struct Resource Resource;

typedef struct {
  Name name;
  Names references;
  Phrases values;
  Procedure *callee;
} Invocation;

typedef enum {
  COMMAND_ASSIGN,  // name = value
  COMMAND_LOOKUP,  // name = address->field
  COMMAND_MUTATE,  // address->field = value
  COMMAND_NEW,     // name = new()
  COMMAND_DISPOSE, // dispose address
  COMMAND_BLOCK,   // parts
  COMMAND_IF,      // if (value) parts[0] else parts[1]
  COMMAND_WHILE,   // while (value) [invariant] parts[0]
  COMMAND_WITH,    // with name when (value) parts[0]
  COMMAND_CALL,    // one call, or two in parallel
} CommandKind;

typedef struct Command {
  CommandKind kind;
  Position position;
  Name name;
  int field;
  const Phrase *address, *value;
  const char *address_text;
  Bracket invariant;
  VEC(struct Command *) parts;
  VEC(Invocation) calls;
  const Resource *resource;
} Command;

static inline bool command_assigns(const Command *command) {
  return command->kind == COMMAND_ASSIGN || command->kind == COMMAND_LOOKUP ||
         command->kind == COMMAND_NEW;
}

struct Resource {
  Name name;
  int index;
  Names protected;
  Bracket invariant;
};

struct Procedure {
  Name name;
  int index;
  Names variables; // reference parameters, value parameters, locals
  int reference_count, parameter_count;
  Bracket pre, post;
  Command *body;
  bool is_implied; // it stands for the step from `init` to `main`
};

// A standard predicate. The fields and arguments of its head are parameters.
typedef struct {
  const Phrase *head, *body;
} Definition;

typedef struct {
  Arena *arena;
  Rejection *rejection;
  GHashTable *indexes; // of the names, plus 1
  Strings names;
  Ints zeroed_fields; // those that `new` sets to 0
  Ints fields;        // all that the program mentions
  VEC(Resource *) resources;
  VEC(Procedure *) procedures;
  VEC(Definition) definitions;
  Phrases predicate_calls; // in the program
  // By name, once resolved.
  bool *is_global;
  const Resource **protectors;
} Source;

int source_name(Source *source, const char *text);

static inline const char *source_text(const Source *source, int name) {
  return source->names.items[name];
}

// In a formula, a name that starts with an underscore stands for some value.
static inline bool source_is_existential(const Source *source, int name) {
  return *source_text(source, name) == '_';
}

Phrase *phrase_new(Source *source, PhraseKind kind, Position position);

// Appends the names that a phrase, if given, mentions as values, with repeats.
void phrase_names(Arena *arena, const Phrase *phrase, Names *names);

// `emp`, for a formula that is left out there.
Bracket bracket_omitted(Source *source, Position position);

// Whether a predicate has these fields when none are given.
bool fields_are_default(const char *predicate, const Strings *fields);

void source_parse_program(Source *source, Scanner scanner);
void source_parse_definitions(Source *source, Scanner scanner);

// Links calls and critical regions to what they name, checks the declarations, and adds what is
// implied: `init` establishes every resource invariant, and its own postcondition starts `main`.
void source_resolve(Source *source);
