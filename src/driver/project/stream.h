// Values as bytes. Each function writes its value or reads it back, as the stream has it, so that
// one description of a structure serves both ways. Only this build's own bytes are ever read.
#pragma once

#include "base/num.h"
#include "driver/project/digest.h"

#include <jansson.h>

typedef struct {
  GByteArray *output; // NULL when reading
  const uint8_t *input, *end;
  Arena *arena; // for what is read
} Stream;

static inline Stream stream_reading(Arena *arena, const void *bytes, size_t size) {
  return (Stream){NULL, bytes, (const uint8_t *)bytes + size, arena};
}

// These return `value`, or what was read.
int64_t stream_number(Stream *stream, int64_t value);
Num stream_num(Stream *stream, Num value);
// What is read points into the stream's input.
const void *stream_bytes(Stream *stream, const void *bytes, size_t size);

void stream_text(Stream *stream, const char **text); // may be NULL
void stream_texts(Stream *stream, Strings *texts);
void stream_digest(Stream *stream, Digest *digest);

// Returns `json`, or a new reference. A warm run would spend half its time parsing text.
json_t *stream_json(Stream *stream, json_t *json);

// An integer, an enum or a bool.
#define stream_field(stream, field) ((field) = stream_number(stream, field))

// The count of a vector. When reading, makes that many zeroed items.
#define stream_count(stream, vec)                                                                  \
  do {                                                                                             \
    stream_field(stream, (vec)->count);                                                            \
    if ((stream)->output) break;                                                                   \
    (vec)->capacity = (vec)->count;                                                                \
    if ((vec)->count)                                                                              \
      (vec)->items = arena_alloc((stream)->arena, vec_item_size(vec) * (size_t)(vec)->count);      \
  } while (0)
