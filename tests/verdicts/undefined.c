#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// proved
static void clear(int *cell) { *cell = 0; }

// refuted memory: points to a constant
void writes_a_const_local(void) {
  const int limit = 10;
  clear((int *)&limit);
}

// refuted memory: points to a constant
void writes_a_const_parameter(const int limit) { clear((int *)&limit); }

// refuted memory: points to a constant
void splits_a_const_array(void) {
  const char words[] = "a b";
  strtok((char *)words, " ");
}

// proved
void sets_a_const_local_in_each_round(void) {
  for (int i = 0; i < 3; i++) {
    const struct {
      char name[4];
      int marks[3];
    } user = {"Al", {i}};
    assert(user.marks[0] == i);
  }
}

// proved
static void clear_later(int *cell, int n) {
  if (n > 0) clear_later(cell, n - 1);
  else *cell = 0;
}

// unknown memory: may write to a const local
void writes_a_const_local_by_recursion(int n) {
  const int limit = 10;
  clear_later((int *)&limit, n);
}

// proved
static void clear_held(int **holder, int n) {
  if (n > 0) clear_held(holder, n - 1);
  else **holder = 0;
}

// unknown memory: may write to a const local
void writes_a_const_local_that_memory_points_to(int n) {
  const int limit = 10;
  int *cell = (int *)&limit;
  clear_held(&cell, n);
}

struct bounds {
  int low, high;
};

// proved
static struct bounds copy_later(int *to, const int *from, int n) {
  if (n > 0) return copy_later(to, from, n - 1);
  *to = *from;
  return (struct bounds){0, *from};
}

// proved
int reads_a_const_local_by_recursion(int n) {
  const int limit = 10;
  int copy;
  const struct bounds bounds = copy_later(&copy, &limit, n);
  return bounds.low;
}

// unknown memory: a return from a noreturn function
_Noreturn void dies_only_if_asked(int code) {
  if (code) exit(code);
}

__attribute__((noreturn)) void dies_later(void);

// unknown memory: a return from a noreturn function
void dies_later(void) { return; }

// proved
_Noreturn void dies(void) { abort(); }

// refuted memory: overlap
void prints_into_its_argument(void) {
  char text[32] = "a";
  snprintf(text, sizeof text, "%s, b", text);
}

// proved
void prints_one_member_into_another(void) {
  struct {
    char from[4], to[8];
  } texts = {"abc", ""};
  sprintf(texts.to, "<%s>", texts.from);
}

// refuted memory: overlap
void copies_a_string_onto_itself(void) {
  char text[] = "abc";
  strcpy(text, text);
}

// refuted memory: overlap
void appends_its_own_end(void) {
  char text[8] = "ab";
  strncat(text, text + 1, 1);
}

// unknown memory: freeing a stream without fclose
void frees_a_stream(void) { free(tmpfile()); }

// unknown memory: a stream that the library did not open
void prints_to_a_buffer(void) {
  char text[300] = "";
  fprintf((FILE *)text, "a");
}

// proved
void prints_to_a_context(void *context) { fputs("a", context); }

// unknown assertions
void takes_realloc_to_move(void) {
  char *old = malloc(8), *new = old ? realloc(old, 4) : NULL;
  if (new) assert(new != old);
  free(new ? new : old);
}

// proved
static int subtract(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

// No neighbours are too far apart.
// unknown arithmetic: overflow
void sorts_far_numbers(void) {
  int numbers[] = {-2000000000, 0, 2000000000, 2000000001};
  qsort(numbers, 4, sizeof *numbers, subtract);
}

// refuted memory: out of bounds
void trusts_a_far_pointer(void) {
  char block[16];
  size_t size = (size_t)rand() << 31;
  if (block + sizeof block - size >= block) memset(block, 0, size);
}

// unknown memory: the first call cannot meet it
void fills_what_it_never_allocates(void) {
  static char *buffer;
  buffer[0] = 1;
}

// proved
void fills_what_it_allocates_once(void) {
  static char *buffer;
  if (!buffer) buffer = malloc(4);
  if (buffer) buffer[0] = 1;
}

// unknown assertions
void repeats_a_seed(void) {
  srand(7);
  int first = rand();
  srand(7);
  assert(rand() == first);
}

// proved
static void release(void *block) { free(block); }

// unknown memory: free a stream without fclose
void frees_a_stream_as_a_block(void) { release(tmpfile()); }

// unknown memory: a stream that the library did not open
void prints_to_a_block(void) {
  void *block = calloc(1, 300);
  if (block) prints_to_a_context(block);
  free(block);
}

struct range {
  int low, high;
};

// refuted memory: points to a constant
void writes_a_const_struct(const struct range range) { clear((int *)&range.high); }

// proved
int reads_a_const_struct(const struct range range) { return *&range.low < range.high; }

struct counter {
  unsigned long long ticks : 40;
};

// unknown memory: where gcc and Clang differ
void carries_out_of_a_bit_field(void) {
  struct counter counter = {0xffffffffff};
  assert(counter.ticks + 1 != 0);
}

// proved
void stays_within_a_bit_field(void) {
  struct counter counter = {0xffffffffff};
  assert(counter.ticks - 1 > 0 && counter.ticks + 1ULL != 0);
  assert((unsigned long long)counter.ticks << 8 > counter.ticks >> 8 && ++counter.ticks == 0);
}
