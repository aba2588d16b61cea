#include "check.h"

#include <stddef.h>
#include <stdint.h>

struct entry {
  const char *name;
  char code[4];
  int values[3];
  struct entry *next;
};
struct tail {
  int count;
  short items[];
};

static int table[] = {[4] = 5, [1 ... 2] = 7, 8};
static const int seven = 7;
static int from_constant = seven * 2, lowest = 1 << 31, chosen = 0 ? 1 / 0 : 3 && 2;
static int *inside = &table[1] + 3, *literal = (int[]){1, 2, 3};
static uintptr_t as_number = (uintptr_t)table + sizeof(int);
static ptrdiff_t distance = &table[4] - &table[1];
static struct entry entries[] = {{"a", "abcd", {1}, entries + 1}, "b", {"x"}, 4, 5};
static struct entry copied = (struct entry){.values[2] = 6};
static struct tail flexible = {2, {10, 20}};
static union {
  char c;
  int i;
} overlay = {.i = 0x101};
static wchar_t wide[4] = L"\x1234z";
static int (*callback)(void);
int tentative[];
int tentative[3];

static int counter(void) {
  static int count = 10;
  return count++;
}

int main(void) {
  CHECK(sizeof table == 5 * sizeof(int) && table[0] == 0 && table[2] == 7 && table[3] == 8);
  CHECK(from_constant == 14 && lowest < 0 && chosen == 1 && distance == 3);
  CHECK(*inside == 5 && literal[2]++ == 3 && *(int *)as_number == 7);
  CHECK(entries->code[3] == 'd' && entries->next->values[1] == 5 && !entries[1].next);
  CHECK(entries[1].name[0] == 'b' && entries[1].code[0] == 'x' && copied.values[2] == 6);
  CHECK(flexible.items[1] == 20 && overlay.c == 1 && !callback && !tentative[2]);
  CHECK(wide[0] == 0x1234 && wide[1] == 'z' && !wide[3]);
  CHECK(counter() == 10 && counter() == 11 && __func__[3] == 'n');

  int n = 3, braced = {n}, sparse[5] = {[3] = n, [1 ... 2] = n + 1};
  char padded[6] = "hi", exact[2] = "hi", rows[2][3] = {"a", "bc"};
  struct entry local = {.code = "z", .next = &local}, pair[2] = {local, {.values = {n, n}}};
  CHECK(braced == 3 && sparse[0] == 0 && sparse[2] == 4 && sparse[3] == 3 && sparse[4] == 0);
  CHECK(padded[1] == 'i' && padded[5] == 0 && exact[1] == 'i' && rows[1][1] == 'c' && !rows[0][2]);
  CHECK(!local.name && pair[0].next == &local && pair[1].values[1] == 3 && !pair[1].values[2]);
  int *unnamed = &(int){n};
  CHECK(++*unnamed == 4 && "a\0b"[2] == 'b');
  return 0;
}
