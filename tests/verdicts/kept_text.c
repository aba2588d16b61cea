// Programs that keep copies of the strings that they read.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct word {
  char *text;
  struct word *next;
};

static struct word *table[101];

// proved
void print_backwards(void) {
  struct word *lines = NULL;
  char line[128];
  while (fgets(line, sizeof line, stdin)) {
    struct word *first = malloc(sizeof *first);
    if (!first || !(first->text = strdup(line))) abort();
    first->next = lines;
    lines = first;
  }
  while (lines) {
    struct word *first = lines;
    lines = first->next;
    fputs(first->text, stdout);
    free(first->text);
    free(first);
  }
}

// proved
void print_later(void) {
  char **lines = NULL, line[128];
  size_t count = 0, room = 0;
  while (fgets(line, sizeof line, stdin)) {
    if (count == room) {
      room = room ? 2 * room : 16;
      char **moved = realloc(lines, room * sizeof *lines);
      if (!moved) abort();
      lines = moved;
    }
    if (!(lines[count++] = strdup(line))) abort();
  }
  for (size_t i = 0; i < count; i++) {
    fputs(lines[i], stdout);
    free(lines[i]);
  }
  free(lines);
}

// proved
static int add(const char *text) {
  unsigned hash = 0;
  for (const char *c = text; *c; c++) hash = hash * 31 + *c;
  hash %= 101;
  for (struct word *w = table[hash]; w; w = w->next)
    if (strcmp(w->text, text) == 0) return 0;
  struct word *added = malloc(sizeof *added);
  if (!added) return -1;
  if (!(added->text = strdup(text))) {
    free(added);
    return -1;
  }
  added->next = table[hash];
  table[hash] = added;
  return 0;
}

// proved
int main(void) {
  char text[64];
  while (scanf("%63s", text) == 1)
    if (add(text)) break;
  for (int i = 0; i < 101; i++)
    for (struct word *w = table[i]; w; w = w->next) puts(w->text);
  return 0;
}
