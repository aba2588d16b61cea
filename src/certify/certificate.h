// The stored form of a certificate; docs/certificates.md describes it.
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stdbool.h>

enum { CERTIFICATE_VERSION = 1 };

// One with no claims. `command` is the one that makes it, and `text` the input. Its member
// "options" is an object for whatever else it takes to translate the input again.
json_t *certificate_new(const char *command, const char *file, const char *text, size_t length);

// `subject` says which part of the input the claim is about. `names` are labels for printing the
// statement, in a form that the kind chooses. Takes over the three values.
void certificate_add(json_t *certificate, const char *kind, const char *subject, json_t *statement,
                     json_t *names, json_t *proof);

void certificate_add_uncertified(json_t *certificate, const char *subject, const char *reason);

// Whether it was made from exactly these bytes.
bool certificate_has_hash_of(const json_t *certificate, const char *text, size_t length);

// Returns what is wrong, or NULL. It overwrites only an empty file or a certificate of this
// version.
const char *certificate_write(Arena *arena, const json_t *certificate, const char *path);

// Returns what is wrong, or NULL. All members are then there, with the right types.
const char *certificate_read(Arena *arena, const char *path, json_t **certificate);
