// flags: --entry main
#include <string.h>

// refuted memory: out of bounds
int main(int argc, char **argv) {
  char name[16];
  if (argc > 2 && !strcmp(argv[1], "--name")) strcpy(name, argv[2]);
}
