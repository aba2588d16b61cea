// Runs generated integer programs on all their inputs, and prints for each a line with a letter for
// the End of each run. PROGRAMS names the file that defines them.
// Usage: integer_runner exact|wrapping|unbounded, for the meaning of int.
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { VARIABLES = 3, INPUTS = 256 * 16, ROUNDS_IN_A_RUN = 140000, ROUNDS_IN_A_PROGRAM = 700000 };

typedef enum { BOOL, I8, U8, I16, U16, I32, U32 } Type;
typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, AND, OR, XOR, LEFT, RIGHT } Operator;
enum { LESS = RIGHT + 1, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL };
typedef enum { ENDED, TERMINATION, ARITHMETIC, ASSERTIONS, UNDECIDED } End;

typedef struct {
  long long value;
  bool is_unsigned; // after promotion
} Value;

static bool wraps, is_unbounded;
static jmp_buf end;
static struct {
  long rounds, total;
  int loop;
  long long seen[VARIABLES];
} history;

static Value number(long long value) { return (Value){value, false}; }
static inline void reach_error(void) { longjmp(end, ASSERTIONS); }

static Value convert(Type type, Value a) {
  switch (type) {
  case BOOL: return number(a.value != 0);
  case I8: return number((signed char)a.value);
  case U8: return number((unsigned char)a.value);
  case I16: return number((short)a.value);
  case U16: return number((unsigned short)a.value);
  case I32: return number(is_unbounded ? a.value : (int)a.value);
  default: return (Value){(unsigned)a.value, true};
  }
}

static Value fit(__int128 exact, bool is_unsigned) {
  if (is_unsigned) return (Value){(unsigned)exact, true};
  if (is_unbounded && exact != (long long)exact) longjmp(end, UNDECIDED);
  if (!is_unbounded && !wraps && exact != (int)exact) longjmp(end, ARITHMETIC);
  return convert(I32, number((long long)exact));
}

static Value shift(Operator op, Value a, long long count) {
  if (count < 0 || count > 31 || (op == LEFT && a.value < 0 && !wraps)) longjmp(end, ARITHMETIC);
  return fit(op == LEFT ? a.value * ((__int128)1 << count) : a.value >> count, a.is_unsigned);
}

static Value operate(int op, Value left, Value right) {
  if (op == LEFT || op == RIGHT) return shift(op, left, right.value);
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  __int128 a = is_unsigned ? (unsigned)left.value : left.value;
  __int128 b = is_unsigned ? (unsigned)right.value : right.value;
  if ((op == DIVIDE || op == REMAINDER) &&
      (b == 0 || (!is_unbounded && a == -(1LL << 31) && b == -1)))
    longjmp(end, ARITHMETIC);
  switch (op) {
  case ADD: return fit(a + b, is_unsigned);
  case SUBTRACT: return fit(a - b, is_unsigned);
  case MULTIPLY: return fit(a * b, is_unsigned);
  case DIVIDE: return fit(a / b, is_unsigned);
  case REMAINDER: return fit(a % b, is_unsigned);
  case AND: return fit(a & b, is_unsigned);
  case OR: return fit(a | b, is_unsigned);
  case XOR: return fit(a ^ b, is_unsigned);
  case LESS: return number(a < b);
  case AT_MOST: return number(a <= b);
  case GREATER: return number(a > b);
  case AT_LEAST: return number(a >= b);
  case EQUAL: return number(a == b);
  default: return number(a != b);
  }
}

// Brent's test for a state that comes back.
static inline void visit(int loop, const Value *v) {
  bool is_same = loop == history.loop;
  for (int i = 0; i < VARIABLES; i++) is_same &= v[i].value == history.seen[i];
  if (is_same) longjmp(end, TERMINATION);
  history.total++;
  if (++history.rounds > ROUNDS_IN_A_RUN) longjmp(end, UNDECIDED);
  if (history.rounds & (history.rounds - 1)) return;
  history.loop = loop;
  for (int i = 0; i < VARIABLES; i++) history.seen[i] = v[i].value;
}

typedef int Program(Value *v, int first, int second);
#include PROGRAMS

static End run(Program *program, int input) {
  history.rounds = history.loop = 0;
  switch (setjmp(end)) {
  case ENDED: return program((Value[VARIABLES]){{0}}, input % 256, input / 256);
  case TERMINATION: return TERMINATION;
  case ARITHMETIC: return ARITHMETIC;
  case ASSERTIONS: return ASSERTIONS;
  default: return UNDECIDED;
  }
}

int main(int argc, char **argv) {
  wraps = argc > 1 && !strcmp(argv[1], "wrapping");
  is_unbounded = argc > 1 && !strcmp(argv[1], "unbounded");
  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
    char letters[INPUTS + 1] = {0};
    history.total = 0;
    // An odd stride visits every input, and unlike ones first.
    for (int step = 0, input = 0; step < INPUTS; step++, input = (input + 1237) % INPUTS)
      letters[input] =
          ".tae?"[history.total > ROUNDS_IN_A_PROGRAM ? UNDECIDED : run(programs[i], input)];
    puts(letters);
  }
  return 0;
}
