// Linked with each Csmith program. The interpreter starts at `checksum`, and gcc's build at `main`.
#include <stdint.h>

int generated_main(void);
int printf(const char *format, ...);

uint64_t digest;

uint64_t checksum(void) {
  generated_main();
  return digest;
}

int main(void) { return printf("returned %llu\n", (unsigned long long)checksum()) < 0; }
