#include <stdlib.h>
#include <string.h>

// proved
// requires a |-> raw int[length] && length >= n
// ends n - i falls
void zero(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 0;
}

// proved
int largest(const int *a, size_t n) {
  int best = a[0];
  for (size_t i = 1; i < n; i++)
    if (a[i] > best) best = a[i];
  return best;
}

// proved
int search(const int *a, int n, int key) {
  int low = 0, high = n;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (a[middle] == key) return middle;
    if (a[middle] < key) low = middle + 1;
    else high = middle;
  }
  return -1;
}

// proved
void sort(int *a, int n) {
  for (int i = 1; i < n; i++) {
    int held = a[i], j = i;
    for (; j > 0 && a[j - 1] > held; j--) a[j] = a[j - 1];
    a[j] = held;
  }
}

// proved
// requires string(s)
size_t length(const char *s) {
  const char *end = s;
  while (*end) end++;
  return (size_t)(end - s);
}

// proved
void copy(char *to, const char *from) {
  while ((*to++ = *from++)) {
  }
}

// proved
char *duplicate(const char *s) {
  char *copy = malloc(strlen(s) + 1);
  return copy ? strcpy(copy, s) : NULL;
}

// proved
void fill(char *from, char *to) {
  while (from < to) *from++ = 0;
}

// proved
// requires i >= 0 && i <= 6
int days(int i) {
  static const int table[7] = {1, 2, 3, 4, 5, 6, 7};
  return table[i];
}

// refuted memory
char *duplicate_short(const char *s) {
  char *copy = malloc(strlen(s));
  return copy ? strcpy(copy, s) : NULL;
}

// refuted memory
int past_the_end(void) {
  int a[8];
  for (int i = 0; i <= 8; i++) a[i] = i;
  return a[0];
}

// refuted memory: overlap
void shift_left(void) {
  char text[] = "abcdef";
  memcpy(text, text + 1, 4);
}

// proved
// requires a |-> int[length] && length >= n && n >= 1
int greatest(const int *a, int n) {
  const int *best = NULL;
  for (int i = 0; i < n; i++)
    if (!best || a[i] > *best) best = a + i;
  return *best;
}

// proved
// requires string(s) && size(string(s)) >= 2
int last_character(const char *s) { return s[strlen(s) - 1]; }

struct account {
  char name[8];
  int is_admin;
};

// refuted memory: out of bounds
int clear_name_and_more(void) {
  struct account account = {"guest", 0};
  for (int i = 0; i <= 8; i++) account.name[i] = 1;
  return account.is_admin;
}

// proved
char last_of_name(struct account *account) { return *(&account->name[8] - 1); }

// proved
// requires account |-> {} && i >= 0 && i <= 7
void set_in_name(struct account *account, int i) { account->name[i] = 'x'; }

// proved
static int no_order(const void *a, const void *b) { return 0; }

// refuted memory: out of bounds
void sort_too_many(void) {
  int pair[2] = {1, 2};
  qsort(pair, 3, sizeof *pair, no_order);
}

// unknown memory: out of bounds
int trusts_a_stable_sort(void) {
  int pair[2] = {0, 2};
  qsort(pair, 2, sizeof *pair, no_order);
  return pair[pair[0]];
}

// unknown
char at_cast_offset(const char *base, void *offset) { return base[(size_t)offset]; }

// proved
// requires a |-> int[length] * spare |-> int[length2] && length >= n && length2 >= n
void merge_sort(int *a, int *spare, size_t n) {
  if (n < 2) return;
  size_t half = n / 2, i = 0, j = half, k = 0;
  merge_sort(a, spare, half);
  merge_sort(a + half, spare, n - half);
  while (i < half && j < n) spare[k++] = a[i] < a[j] ? a[i++] : a[j++];
  while (i < half) spare[k++] = a[i++];
  while (j < n) spare[k++] = a[j++];
  memcpy(a, spare, n * sizeof *a);
}

// proved
void spread_sextets(const unsigned char *in, size_t n, char *out) {
  size_t written = 0;
  for (size_t i = 0; i + 2 < n; i += 3) {
    unsigned bits = in[i] << 16 | in[i + 1] << 8 | in[i + 2];
    out[written++] = (char)(bits >> 18);
    out[written++] = (char)(bits >> 12 & 63);
    out[written++] = (char)(bits >> 6 & 63);
    out[written++] = (char)(bits & 63);
  }
}

// proved
int split_at_commas(char *text, char **fields, int most) {
  int n = 0;
  while (*text && n < most) {
    fields[n++] = text;
    while (*text && *text != ',') text++;
    if (*text) *text++ = 0;
  }
  return n;
}

// proved
int first_not_below(const int *a, int n, int key) {
  int low = 0, high = n - 1;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (a[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

// refuted memory: out of bounds
int *zeros_and_one_more(int n) {
  if (n < 1 || n > 1000) return NULL;
  int *a = malloc(n * sizeof *a);
  for (int i = 0; a && i <= n; i++) a[i] = 0;
  return a;
}
