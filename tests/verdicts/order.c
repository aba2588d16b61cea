#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
  struct node *left, *right;
  int value;
};

struct stack {
  int *items, count;
};

// proved
static int sum(int a, int b) { return a / 2 + b / 2; }

// proved
static int take(struct node *node) {
  int value = node->value;
  free(node);
  return value;
}

// proved
static void *allocate(size_t size) {
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

// refuted memory: after it was freed
// input the operands at line 36 are evaluated in the other order, as C allows
int reads_what_an_argument_frees(void) {
  struct node *node = allocate(sizeof *node);
  node->value = 1;
  return sum(node->value, take(node));
}

// proved
static int grow(struct stack *stack) {
  free(stack->items);
  stack->items = allocate(8);
  return 1;
}

// refuted memory: after it was freed
void stores_into_what_moves(void) {
  struct stack stack = {allocate(4), 1};
  stack.items[0] = grow(&stack);
  free(stack.items);
}

// proved
static int next(struct stack *stack) { return stack->count--; }

// refuted arithmetic: division by zero
void prints_in_either_order(void) {
  struct stack stack = {NULL, 1};
  printf("%d %d\n", 1 / next(&stack), next(&stack));
}

// refuted assertions
void subtracts_in_either_order(void) {
  struct stack stack = {NULL, 2};
  assert(next(&stack) - next(&stack) == 1);
}

// proved
void adds_in_either_order(void) {
  struct stack stack = {NULL, 2};
  assert(next(&stack) + next(&stack) == 3);
}

// proved
static int count_of(struct stack stack, int more) { return stack.count + 0 * more; }

// refuted assertions
void copies_in_either_order(void) {
  struct stack stack = {NULL, 2};
  assert(count_of(stack, next(&stack)) == 2);
}

// proved
static int require(const void *pointer) {
  if (!pointer) exit(1);
  return 0;
}

// refuted memory: null
int reads_before_the_test(void) {
  struct node *node = NULL;
  return sum(require(node), node->value);
}

// proved
static struct node *join(struct node *left, struct node *right) {
  struct node *node = allocate(sizeof *node);
  *node = (struct node){left, right, 0};
  return node;
}

#define TWICE(tree) join(tree, tree)

// New blocks are nobody's concern, so there are not 2^31 orders to follow.
// proved
struct node *builds_a_tree(void) {
  return TWICE(TWICE(TWICE(TWICE(TWICE(join(NULL, NULL))))));
}

// unknown memory: an unsequenced change of 'i'
int assigns_its_own_step(int i) { return i = i++; }

// unknown memory: an unsequenced change of 'i'
void indexes_by_what_changes(int *items, int i) { items[i] = i++; }

// unknown memory: an unsequenced change of 'i'
void prints_two_steps(int i) { printf("%d %d", i++, i++); }

// unknown memory: an unsequenced change of 'node'
void links_and_moves(struct node *node, struct node *other) { node->left = node = other; }

// proved
int sequenced_steps(int i, struct node *node) {
  node = node->left = node->right;
  i = sum(i--, 0);
  i = (i++, i);
  return i = i++ ? 1 : 0;
}
