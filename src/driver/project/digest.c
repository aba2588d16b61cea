#include "driver/project/digest.h"

GChecksum *digest_start(void) { return g_checksum_new(G_CHECKSUM_SHA256); }

void digest_add_number(GChecksum *sum, int64_t number) {
  g_checksum_update(sum, (const guchar *)&number, sizeof number);
}

void digest_add_bytes(GChecksum *sum, const void *bytes, size_t size) {
  digest_add_number(sum, (int64_t)size);
  g_checksum_update(sum, bytes, (gssize)size);
}

void digest_add_text(GChecksum *sum, const char *text) {
  g_checksum_update(sum, (const guchar *)(text ? text : ""), text ? (gssize)strlen(text) + 1 : 1);
}

void digest_add_texts(GChecksum *sum, const Strings *texts) {
  digest_add_number(sum, texts->count);
  vec_each (text, texts) digest_add_text(sum, *text);
}

void digest_add(GChecksum *sum, const Digest *digest) {
  g_checksum_update(sum, digest->bytes, sizeof digest->bytes);
}

Digest digest_finish(GChecksum *sum) {
  Digest digest;
  g_checksum_get_digest(sum, digest.bytes, &(gsize){sizeof digest.bytes});
  g_checksum_free(sum);
  return digest;
}

Digest digest_of(const void *bytes, size_t size) {
  GChecksum *sum = digest_start();
  g_checksum_update(sum, bytes, (gssize)size);
  return digest_finish(sum);
}

DigestText digest_text(const Digest *digest) {
  DigestText text = {0};
  for (size_t i = 0; i < 2 * sizeof digest->bytes; i++)
    text.digits[i] = "0123456789abcdef"[digest->bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
  return text;
}

Digest digest_parse(const char *text) {
  Digest digest;
  for (size_t i = 0; i < sizeof digest.bytes; i++)
    digest.bytes[i] =
        16 * g_ascii_xdigit_value(text[2 * i]) + g_ascii_xdigit_value(text[2 * i + 1]);
  return digest;
}

int digest_compare(const void *a, const void *b) { return memcmp(a, b, sizeof(Digest)); }

gboolean digest_equal(const void *a, const void *b) { return digest_compare(a, b) == 0; }

unsigned digest_hash(const void *digest) {
  unsigned hash;
  memcpy(&hash, digest, sizeof hash);
  return hash;
}
