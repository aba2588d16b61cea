// SHA-256 digests, which name contents in the cache.
#pragma once

#include "base/vec.h"

#include <glib.h>

typedef struct {
  uint8_t bytes[32];
} Digest;

typedef struct {
  char digits[2 * sizeof(Digest) + 1];
} DigestText;

// What is added is delimited, so that different sequences give different digests.
GChecksum *digest_start(void);
void digest_add_bytes(GChecksum *sum, const void *bytes, size_t size);
void digest_add_text(GChecksum *sum, const char *text); // NULL counts as ""
void digest_add_texts(GChecksum *sum, const Strings *texts);
void digest_add_number(GChecksum *sum, int64_t number);
void digest_add(GChecksum *sum, const Digest *digest);

// Frees `sum`.
Digest digest_finish(GChecksum *sum);

Digest digest_of(const void *bytes, size_t size);

// In hexadecimal, and back. `digest_parse` takes only what `digest_text` gave.
DigestText digest_text(const Digest *digest);
Digest digest_parse(const char *text);

// These take digests. They suit qsort and GHashTable.
int digest_compare(const void *a, const void *b);
gboolean digest_equal(const void *a, const void *b);
unsigned digest_hash(const void *digest);
