// What a call by contract must not hide.
#include <stdlib.h>
#include <string.h>

//@ ensures \result == 1;
// refuted contracts: does not hold
int broken(void) { return 0; }

//@ ensures \result == 1;
// unknown contracts: it relies on the contract of 'broken', which is refuted
int trusts_the_broken(void) { return broken(); }

//@ ensures \result == 1;
// unknown contracts: it relies on the contract of 'broken', which is refuted
int trusts_it_at_second_hand(void) { return trusts_the_broken(); }

struct row {
  int items[4];
};

//@ requires \valid(row.items + (0 .. 3)); ensures \result == 1;
// refuted contracts: does not hold
int its_argument_is_valid(struct row row) { return 0; }

//@ assigns \nothing; ensures !\valid(row.items + 0) && \result == row.items[1];
// proved
int its_argument_ends(struct row row) { return row.items[1]; }

//@ ensures \result == 7;
// refuted contracts: does not hold
int passes_a_struct(void) { return its_argument_ends((struct row){{1, 2}}); }

int *shared;

//@ requires \valid_read(shared); assigns \nothing;
// proved
int tests_shared(void) { return *shared ? 1 : 0; }

//@ ensures \true;
// refuted initialization: initialised
int shares_an_unset_variable(void) {
  int unset;
  shared = &unset;
  return tests_shared();
}

struct pair {
  char first;
  int second;
};

//@ assigns \nothing;
// proved
struct pair half_a_pair(void) {
  struct pair pair;
  pair.first = 1;
  return pair;
}

//@ ensures \true;
// unknown contracts: 'half_a_pair', which may return or write values that are not initialised
int tests_the_other_half(void) { return half_a_pair().second ? 1 : 0; }

//@ assigns \nothing; ensures \result.second == 2;
// proved
struct pair whole_pair(void) {
  struct pair pair;
  pair.first = 1, pair.second = 2;
  return pair;
}

//@ ensures \result == 2;
// proved
int padding_does_not_count(void) { return whole_pair().second; }

//@ assigns \nothing;
// proved
int returns_junk(void) {
  int unset;
  return unset;
}

//@ ensures \true;
// unknown contracts: 'returns_junk', which may return or write values that are not initialised
int tests_junk(void) { return returns_junk() ? 1 : 0; }

//@ ensures \true;
// refuted initialization: uninitialised
void copies_junk_for_a_later_round(void) {
  int flag = 0, unset;
  for (int i = 0; i < 2; i++) {
    if (flag) return;
    memcpy(&flag, &unset, sizeof flag);
  }
}

//@ ensures \true;
// refuted leaks: never freed
void loses_a_block_and_exits(void) {
  void *block = malloc(4);
  block = NULL;
  exit(0);
}

//@ ensures \true;
// proved
void holds_blocks_and_exits(void) {
  struct {
    void *block;
  } holder;
  holder.block = malloc(4);
  void *other = malloc(4);
  whole_pair();
  exit(0);
}

/*@ requires \valid(bytes + (0 .. 15)) && \valid(out) && \separated(out, bytes + (0 .. 15));
    ensures \offset(*out) % 4 == 0; */
// unknown memory: misaligned
void stores_a_misaligned_pointer(char *bytes, int **out) { *out = (int *)(bytes + 1); }

int calls;

//@ ensures \result == 0; terminates \false;
// unknown contracts: it relies on the contract of 'main', which is refuted
int main(void) { return calls++ ? 5 : main(); }
