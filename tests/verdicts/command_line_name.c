// flags: --entry main
#include <stdio.h>

// proved
int main(int argc, char **argv) {
  if (argc != 2) return fprintf(stderr, "usage: %s FILE\n", argv[0]), 2;
  return argv[1][0];
}
