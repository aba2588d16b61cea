// Runs generated heap programs on many sequences of choices, under ASan and UBSan, and prints for
// each its file and the properties that some run broke. The programs are compiled with heap_hooks.h
// and with a call of __sanitizer_cov_trace_pc in each basic block.
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 300, MOST_FAULTS = 4, MOST_PROGRAMS = 1000, CHOICES_IN_A_RUN = 150 };

// The choices of a run are few and small, so only an endless one passes these. The steps allow for
// a mutant that calls itself twice, to the depth of the largest choice.
enum { MOST_STEPS = 30000000, MOST_LIVE_BLOCKS = 50000, MOST_STACK_BYTES = 2 << 20 };

// The exit statuses of a process that makes runs.
enum { NO_FAULT, MEMORY, LEAKS, TERMINATION, ARITHMETIC, ASSERTIONS };
static const char *const names[] = {"",           "memory",    "leaks", "termination",
                                    "arithmetic", "assertions"};

static struct {
  const char *file;
  int (*main)(void);
} programs[MOST_PROGRAMS];
static int program_count;

static struct {
  uint64_t random;
  int index, choices, steps, live_blocks;
  char *stack;
  jmp_buf end;
} run;

// Shared with the children. Not on the stack, where a wild write that ASan misses can reach it.
static volatile int *next_run;

void fuzz_register(const char *file, int (*main)(void)) {
  programs[program_count].file = file;
  programs[program_count++].main = main;
}

static int random_below(int limit) {
  run.random = run.random * 6364136223846793005U + 1442695040888963407U;
  return (int)((run.random >> 33) % (unsigned)limit);
}

int __VERIFIER_nondet_int(void) {
  static const int one_zero_in[] = {2, 3, 5, 8, 16}, largest[] = {2, 5, 9, 20};
  if (run.choices++ >= CHOICES_IN_A_RUN || random_below(one_zero_in[run.index % 5]) == 0) return 0;
  int value = 1 + random_below(largest[run.index % 4]);
  return random_below(10) ? value : -value;
}

void fuzz_abort(void) { longjmp(run.end, 1); }
void reach_error(void) { _exit(ASSERTIONS); }

static int may_allocate(void) {
  if (run.live_blocks > MOST_LIVE_BLOCKS) _exit(TERMINATION);
  return run.index % 7 || random_below(6);
}

void *fuzz_malloc(size_t size) {
  void *block = may_allocate() ? malloc(size) : NULL;
  run.live_blocks += block != NULL;
  return block;
}

void *fuzz_calloc(size_t count, size_t size) {
  void *block = may_allocate() ? calloc(count, size) : NULL;
  run.live_blocks += block != NULL;
  return block;
}

void fuzz_free(void *block) {
  run.live_blocks -= block != NULL;
  free(block);
}

void *fuzz_realloc(void *block, size_t size) {
  if (!block) return fuzz_malloc(size);
  if (size) return may_allocate() ? realloc(block, size) : NULL;
  fuzz_free(block);
  return NULL;
}

void __sanitizer_cov_trace_pc(void) {
  char *frame = __builtin_frame_address(0);
  if (run.stack && (run.steps++ > MOST_STEPS || run.stack - frame > MOST_STACK_BYTES))
    _exit(TERMINATION);
}

const char *__asan_default_options(void) {
  return "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1:"
         "detect_stack_use_after_return=1:malloc_context_size=0:symbolize=0";
}

void __asan_on_error(void) { _exit(MEMORY); }
static void on_signal(int number) { _exit(number == SIGILL ? ARITHMETIC : MEMORY); }

// A program empties its globals before it returns, so a block that is live then has leaked.
static int make_runs(int (*main)(void)) {
  while (*next_run < RUNS) {
    run.index = (*next_run)++;
    run.random = (uint64_t)run.index;
    run.choices = run.steps = run.live_blocks = 0;
    run.stack = __builtin_frame_address(0);
    if (setjmp(run.end)) continue;
    main();
    if (run.live_blocks) return LEAKS;
  }
  return NO_FAULT;
}

int main(void) {
  next_run = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  signal(SIGILL, on_signal);
  signal(SIGSEGV, on_signal);
  signal(SIGBUS, on_signal);
  for (int i = 0; i < program_count; i++) {
    printf("%s", programs[i].file);
    *next_run = 0;
    for (int faults = 0, status; faults < MOST_FAULTS && *next_run < RUNS; faults++) {
      if (fork() == 0) _exit(make_runs(programs[i].main));
      if (wait(&status) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) > ASSERTIONS) return 1;
      printf(" %s", names[WEXITSTATUS(status)]);
    }
    printf("\n");
  }
  return 0;
}
