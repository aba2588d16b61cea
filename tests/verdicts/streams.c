#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// proved
// requires stream(out) * string(name)
void greet(FILE *out, const char *name) { fprintf(out, "hello %s\n", name); }

// proved
// requires heap_stream(file)
// ensures emp
void finish(FILE *file) { fclose(file); }

// proved
// requires stream(in) * stream(out)
// ends the input that is left falls
void copy(FILE *in, FILE *out) {
  for (int c; (c = getc(in)) != EOF;) putc(c, out);
}

// proved
void copy_blocks(FILE *in, FILE *out) {
  char block[512];
  for (size_t size; (size = fread(block, 1, sizeof block, in)) > 0;) fwrite(block, 1, size, out);
}

// proved
// requires emp
void copy_descriptor(int descriptor) {
  char block[64];
  for (ssize_t size; (size = read(descriptor, block, sizeof block)) > 0;) write(1, block, size);
}

// proved
// requires stream(in) * buffer |-> raw char[length] && length >= size
size_t fill(FILE *in, char *buffer, size_t size) { return fread(buffer, 1, size, in); }

// proved
// requires string(path)
int first_byte(const char *path) {
  FILE *file = path[0] ? fopen(path, "r") : stdin;
  if (!file) return -1;
  int c = fgetc(file);
  fclose(file);
  return c;
}

// proved
size_t longest_line(FILE *file) {
  char line[80];
  size_t most = 0;
  while (fgets(line, sizeof line, file))
    if (strlen(line) > most) most = strlen(line);
  return most;
}

// refuted leaks: never freed
int leaves_open(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file || fgetc(file) == EOF) return -1;
  return fclose(file);
}

// refuted memory: null
int ignores_failure(const char *path) {
  FILE *file = fopen(path, "r");
  int c = fgetc(file);
  fclose(file);
  return c;
}

// refuted memory: after it was freed
void closes_twice(FILE *file) {
  fclose(file);
  fclose(file);
}

// refuted memory: after it was freed
void writes_after_closing(FILE *file) {
  fclose(file);
  fputs("late", file);
}

// refuted memory: out of bounds
void overfills(FILE *file) {
  char line[8];
  fgets(line, 80, file);
}

// refuted leaks: never freed
int keeps_line(FILE *file) {
  char *line = NULL;
  size_t size = 0;
  if (getline(&line, &size, file) < 0) return 0;
  free(line);
  return 1;
}

// unknown termination: no measure
void starts_again(FILE *file) {
  while (getc(file) != EOF) rewind(file);
}

// unknown termination: no measure
void only_peeks(FILE *file) {
  for (int c; (c = getc(file)) != EOF;) ungetc(c, file);
}

// refuted termination: never ends
int main(void) {
  while (getchar() != '\n') {
  }
}

// proved
// note input is taken to end, and not to grow with what the program writes
void drain(void) {
  while (getchar() != EOF) continue;
}

// unknown
void print_shifted(void) { printf("%d %s", 1.0, "a"); }

// unknown termination
// fails never
int write_all(int descriptor, const char *bytes, size_t size) {
  while (size) {
    ssize_t written = write(descriptor, bytes, size);
    if (written < 0) return -1;
    bytes += written;
    size -= written;
  }
  return 0;
}
