// Has Coq check the claims of a certificate.
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stddef.h>

typedef struct {
  enum {
    COQ_ACCEPTED,
    COQ_REFUSED,     // claim number `accepted` is malformed, or its proof is wrong
    COQ_UNAVAILABLE, // Coq or the library is missing
    COQ_GAVE_UP,     // it ran out of time or memory
  } kind;
  size_t accepted; // how many claims, from the first on, are theorems
  const char *reason;
} CoqOutcome;

// The claims are as certificate_read leaves them.
CoqOutcome coq_check(Arena *arena, const json_t *claims, double seconds);
