// Each function names its predicates by itself. In one text, a name must keep one definition.
#pragma once

#include <jansson.h>

// A new copy of a record's function, in which predicates are numbered where `glossary` has another
// definition for their name, and which lacks the definitions that it has. Adds the others to
// `glossary`, an object from names to definitions.
json_t *glossary_reconcile(json_t *glossary, const json_t *function);
