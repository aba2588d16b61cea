#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// proved
// requires string(format)
// note its variable arguments are taken to match the format, which has no %n
static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vfprintf(stderr, format, list);
  va_end(list);
}

// proved
// requires string(name)
void says_a_name(const char *name, int count) { say("%d of %s: %.2f\n", count, name, 0.5); }

// refuted memory: freed
void says_what_was_freed(void) {
  char *name = calloc(1, 1);
  if (!name) return;
  free(name);
  say("%d %s", 1, name);
}

// unknown
void says_too_little(void) { say("%d %s", 1); }

// unknown memory: va_start outside a direct call
void says_through_a_pointer(void) {
  void (*print)(const char *, ...) = say;
  print("%s", 1);
}

// proved
static int put(char *to, size_t size, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int length = vsnprintf(to, size, format, list);
  va_end(list);
  return length;
}

// proved
void puts_a_name(const char *name) {
  char text[16];
  put(text, sizeof text, "<%s>", name);
  puts(text);
}

// refuted memory: overlap
void puts_a_text_into_itself(void) {
  char text[16] = "abc";
  put(text, sizeof text, "<%s>", text);
}

// unknown memory: out of bounds
void trusts_the_length(const char *format, ...) {
  char text[16];
  va_list list;
  va_start(list, format);
  text[vsnprintf(text, sizeof text, format, list)] = 0;
  va_end(list);
}
