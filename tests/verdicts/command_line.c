// flags: --entry main
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// proved
int main(int argc, char **argv, char **envp) {
  char name[16];
  if (argc > 1 && strlen(argv[1]) < sizeof name) puts(strcpy(name, argv[1]));
  for (int i = 1; i < argc; i++)
    for (int j = 0; argv[i][j]; j++) putchar(argv[i][j]);
  if (*envp && strstr(*envp, "PATH=")) puts(*envp + strcspn(*envp, "="));
  return argv[argc] != NULL;
}
