#include "check.h"

#include <limits.h>
#include <stdatomic.h>

static atomic_int counter = 1;

static int check_standard(void) {
  atomic_flag flag = ATOMIC_FLAG_INIT;
  CHECK(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
  atomic_flag_clear(&flag);
  CHECK(!atomic_flag_test_and_set(&flag) && ++counter == 2 && (counter *= 3) == 6);
  atomic_store(&counter, INT_MAX);
  atomic_thread_fence(memory_order_seq_cst);
  CHECK(atomic_fetch_add(&counter, 1) == INT_MAX && atomic_exchange(&counter, 5) == INT_MIN);
  int expected = 4;
  CHECK(!atomic_compare_exchange_strong(&counter, &expected, 9) && expected == 5);
  CHECK(atomic_compare_exchange_weak(&counter, &expected, 9) && atomic_load(&counter) == 9);
  CHECK(atomic_fetch_or(&counter, 3) == 9 && atomic_fetch_xor(&counter, 1) == 11 && counter == 10);
  int *_Atomic pointer;
  atomic_init(&pointer, &expected);
  CHECK(*pointer == 5);
  return 0;
}

static int check_builtins(void) {
  short value = 1, other = 7, old;
  CHECK(__atomic_sub_fetch(&value, 2, 0) == -1 && __atomic_fetch_and(&value, 6, 0) == -1);
  __atomic_exchange(&value, &other, &old, 0);
  CHECK(old == 6 && __atomic_load_n(&value, 0) == 7 && __atomic_exchange_n(&value, 2, 0) == 7);
  CHECK(!__atomic_compare_exchange(&value, &old, &other, 0, 0, 0) && old == 2);
  CHECK(__atomic_compare_exchange_n(&value, &old, 3, 0, 0, 0) && value == 3);
  __atomic_load(&value, &old, 0);
  __atomic_store(&value, &other, 0);
  CHECK(old == 3 && __sync_fetch_and_sub(&value, 1) == 7 && __sync_or_and_fetch(&value, 8) == 14);
  CHECK(__sync_val_compare_and_swap(&value, 14, 1) == 14 && __sync_and_and_fetch(&value, 3) == 1);
  CHECK(!__sync_bool_compare_and_swap(&value, 2, 3) && __sync_lock_test_and_set(&value, 1) == 1);
  __sync_synchronize();
  __sync_lock_release(&value);
  int numbers[2], *cursor = numbers;
  CHECK(!value && __atomic_add_fetch(&cursor, sizeof(int), 0) == numbers + 1);
  char flag = 0;
  CHECK(!__atomic_test_and_set(&flag, 0) && flag);
  __atomic_clear(&flag, 0);
  return flag;
}

int main(void) { return check_standard() ?: check_builtins(); }
