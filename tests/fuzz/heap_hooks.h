// Included before a generated heap program, to put it under the control of heap_runner.c.
#define malloc fuzz_malloc
#define calloc fuzz_calloc
#define realloc fuzz_realloc
#define free fuzz_free
#define abort fuzz_abort
#define main fuzz_main

static int main(void);
void fuzz_register(const char *file, int (*main)(void));
__attribute__((constructor)) static void register_main(void) { fuzz_register(__BASE_FILE__, main); }
