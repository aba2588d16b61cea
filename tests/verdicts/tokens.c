#include <assert.h>
#include <stdio.h>
#include <string.h>

// proved
int counts_and_prints_words(void) {
  char line[80];
  int count = 0;
  if (!fgets(line, sizeof line, stdin)) return 0;
  for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) puts(word), count++;
  return count;
}

// proved
int finds_a_word(void) {
  char line[80], *rest;
  if (!fgets(line, sizeof line, stdin)) return 0;
  for (char *word = strtok_r(line, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest))
    if (!strcmp(word, "end")) return 1;
  return 0;
}

// proved
// requires optional_char(text)
void prints_fields(char *text) {
  for (char *field; (field = strsep(&text, ","));) puts(field);
}

// proved
void splits_a_known_text(void) {
  char text[] = "ab cd", first[3];
  strcpy(first, strtok(text, " "));
  assert(strlen(strtok(NULL, " ")) == 2);
}

// refuted memory: null
void expects_a_second_word(void) {
  char text[] = "ab ";
  strtok(text, " ");
  puts(strtok(NULL, " "));
}

// refuted initialization
void prints_across_a_gap(void) {
  char text[4];
  text[0] = 'a', text[3] = 0;
  puts(text);
}
