#include "driver/project/stream.h"

#include <assert.h>

// Seven bits a byte, lowest first, with the sign in the lowest bit.
int64_t stream_number(Stream *stream, int64_t value) {
  if (stream->output) {
    uint8_t bytes[10];
    unsigned count = 0;
    uint64_t bits = (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
    for (; bits > 127; bits >>= 7) bytes[count++] = (uint8_t)(bits | 128);
    bytes[count++] = (uint8_t)bits;
    g_byte_array_append(stream->output, bytes, count);
    return value;
  }
  uint64_t bits = 0;
  for (int shift = 0;; shift += 7) {
    assert(stream->input < stream->end);
    bits |= (uint64_t)(*stream->input & 127) << shift;
    if (*stream->input++ < 128) return (int64_t)(bits >> 1 ^ (0 - (bits & 1)));
  }
}

Num stream_num(Stream *stream, Num value) {
  if (stream_number(stream, num_fits_int64(value)))
    return num(stream_number(stream, num_int64(value)));
  const char *digits = num_text(stream->arena, value);
  stream_text(stream, &digits);
  mpz_t large;
  mpz_init_set_str(large, digits, 10);
  value = num_from_mpz(large);
  mpz_clear(large);
  return value;
}

const void *stream_bytes(Stream *stream, const void *bytes, size_t size) {
  if (stream->output) {
    g_byte_array_append(stream->output, bytes, (unsigned)size);
    return bytes;
  }
  assert(size <= (size_t)(stream->end - stream->input));
  stream->input += size;
  return stream->input - size;
}

void stream_text(Stream *stream, const char **text) {
  int64_t size = stream_number(stream, stream->output && *text ? (int64_t)strlen(*text) + 1 : 0);
  *text = size ? stream_bytes(stream, *text, (size_t)size) : NULL;
}

void stream_texts(Stream *stream, Strings *texts) {
  stream_count(stream, texts);
  vec_each (text, texts) stream_text(stream, text);
}

void stream_digest(Stream *stream, Digest *digest) {
  memmove(digest, stream_bytes(stream, digest, sizeof *digest), sizeof *digest);
}

static json_t *stream_members(Stream *stream, json_t *object) {
  const char *key;
  json_t *value;
  int64_t count = stream_number(stream, (int64_t)json_object_size(object));
  json_object_foreach(object, key, value) {
    stream_text(stream, &key);
    stream_json(stream, value);
  }
  if (stream->output) return object;
  for (object = json_object(); count > 0; count--) {
    stream_text(stream, &key);
    json_object_set_new_nocheck(object, key, stream_json(stream, NULL));
  }
  return object;
}

static json_t *stream_items(Stream *stream, json_t *array) {
  int64_t count = stream_number(stream, (int64_t)json_array_size(array));
  if (!stream->output) array = json_array();
  for (int64_t i = 0; i < count; i++) {
    json_t *item = stream_json(stream, json_array_get(array, (size_t)i));
    if (!stream->output) json_array_append_new(array, item);
  }
  return array;
}

json_t *stream_json(Stream *stream, json_t *json) {
  const char *text = json_string_value(json);
  json_int_t integer = json_integer_value(json);
  double real = json_real_value(json);
  switch (stream_number(stream, json ? json_typeof(json) : 0)) {
  case JSON_OBJECT: return stream_members(stream, json);
  case JSON_ARRAY: return stream_items(stream, json);
  case JSON_STRING: stream_text(stream, &text); return json ? json : json_string_nocheck(text);
  case JSON_INTEGER: stream_field(stream, integer); return json ? json : json_integer(integer);
  case JSON_REAL:
    memmove(&real, stream_bytes(stream, &real, sizeof real), sizeof real);
    return json ? json : json_real(real);
  case JSON_TRUE: return json_true();
  case JSON_FALSE: return json_false();
  default: return json_null();
  }
}
