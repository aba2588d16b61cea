#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// proved
// ensures \result == 43
size_t literal(void) { return strlen("a rather long literal, which goes on and on"); }

// proved
// requires emp
void any_int(int x) {
  char text[12];
  sprintf(text, "%d", x);
}

// proved
// requires x >= -999999999
void most_ints(int x) {
  char text[11];
  sprintf(text, "%d", x);
}

// refuted memory: out of bounds
void no_room_for_nul(unsigned char byte) {
  char text[2];
  sprintf(text, "%02x", byte);
}

// proved
// requires text |-> raw char[length] && length >= size
void bounded(char *text, size_t size, double x) { snprintf(text, size, "%g", x); }

// proved
size_t label(const char *name) {
  char text[16];
  snprintf(text, sizeof text, "<%s>", name);
  return strlen(text);
}

// proved
// requires string(name)
void format_in_variables(const char *name) {
  static const char first[] = "%s, ";
  const char *second = (const char *)"%s\n";
  printf(first, name);
  printf(second, name);
}

// unknown
void format_changes(const char *name, int is_short) {
  const char *format = "%s\n";
  if (!is_short) format = "%s%s\n";
  printf(format, name);
}

// proved
// requires string(text)
int is_ordered(const char *text) {
  int a, b;
  return sscanf(text, "%d,%d", &a, &b) == 2 && a < b;
}

// refuted initialization: uninitialised
int ignores_count(void) {
  int x;
  scanf("%d", &x);
  if (x) return 1;
  return 0;
}

// proved
void short_word(void) {
  char word[8];
  if (scanf("%7s", word) == 1) puts(word);
}

// refuted memory: out of bounds
void any_word(void) {
  char word[8];
  if (scanf("%s", word) == 1) puts(word);
}

// proved
// requires string(text)
const char *skip_spaces(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  return text;
}

// proved
// requires c >= -128 && c <= 255
int is_letter(int c) { return isalpha(c); }

// proved
// requires string(text)
long parse(const char *text) {
  char *end;
  errno = 0;
  long value = strtol(text, &end, 10);
  return errno || *end ? -1 : value;
}

// proved
double root(const char *text) { return sqrt(strtod(text, NULL)); }

// unknown assertions: may fail
void needs_exact_value(void) { assert(strtod("0.5", NULL) == 0.5); }

// refuted assertions: fails
void trusts_errno(void) {
  errno = 0;
  free(malloc(1));
  assert(errno == 0);
}

// proved
void complain(void) { fprintf(stderr, "%s\n", strerror(errno)); }

// proved
size_t home_length(void) {
  const char *home = getenv("HOME");
  return home ? strlen(home) : 0;
}

// refuted memory: null
size_t trusts_environment(void) { return strlen(getenv("HOME")); }

// proved
void release(atomic_int *count) {
  if (atomic_fetch_sub(count, 1) == 1) free(count);
}

// unknown memory: a variable argument that is missing
static void clear(int *first, ...) {
  va_list list;
  va_start(list, first);
  *first = *va_arg(list, int *) = 0;
  va_end(list);
}

// proved
// requires a |-> ? * b |-> ?
void clears_both(int *a, int *b) { clear(a, b); }

// proved
void order_has_a_sign(void) { assert(strcmp("a", "c") < 0 && memcmp("b", "a", 1) > 0); }

// unknown
void order_has_no_size(void) { assert(strcmp("a", "c") == -2); }

// proved
// requires string(a) * string(b)
int same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }

// proved
// requires string(text)
const char *skip_blanks(const char *text) {
  while (*text == ' ') text++;
  return text;
}

// unknown
const char *end_of_line(const char *text) {
  while (*text != '\n') text++;
  return text;
}

// proved
// requires string(a) * string(b)
char *joined(const char *a, const char *b) {
  size_t first = strlen(a), second = strlen(b);
  char *both = malloc(first + second + 1);
  if (!both) return NULL;
  memcpy(both, a, first);
  memcpy(both + first, b, second + 1);
  return both;
}

// proved
void prints_a_port(int port, unsigned short other) {
  char text[6];
  if (port >= 0 && port <= 65535) sprintf(text, "%d", port);
  sprintf(text, "%hu", other);
}

// proved
void prints_an_address(unsigned address, unsigned char last) {
  char text[16];
  sprintf(text, "%u.%u.%u.%d", address >> 24, address >> 16 & 255, address >> 8 & 255, last);
}

// unknown memory: out of bounds
void prints_signed_bytes(const signed char *bytes) {
  char text[16];
  sprintf(text, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
}
