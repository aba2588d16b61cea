#include "check.h"

#include <alloca.h>

static int corner(int rows, int columns, int grid[rows][columns]) {
  columns = 0;
  return grid[rows - 1][sizeof *grid / sizeof(int) - 1];
}

static int sized_once(int n, int array[n++]) { return n + array[0]; }

int main(void) {
  int n = 2, m = 3;
  int grid[n][m++];
  typedef char text[m];
  m = 100;
  text word, pair[2];
  CHECK(sizeof grid == 6 * sizeof(int) && sizeof word == 4 && sizeof pair == 8);
  CHECK(sizeof(short[n][2]) == 8 && sizeof(char[n++]) == 2 && n-- == 3);
  for (int i = 0; i < 6; i++) grid[i / 3][i % 3] = i;
  CHECK(corner(2, 3, grid) == 5 && sized_once(1, grid[1]) == 5);

  int(*row)[n + 1] = grid;
  CHECK((*++row)[1] == 4 && row - grid == 1 && (row -= 1)[0][2] == 2);
  CHECK(((int(*)[n])grid)[2][0] == 4);
  __typeof__(grid) other;
  CHECK(sizeof other == sizeof grid && sizeof *row++ == 3 * sizeof(int) && row == grid + 1);

  char *kept = 0;
  for (int size = 1; size < 4; size++) {
    char grows[size];
    grows[size - 1] = size;
    kept = alloca(size);
    kept[0] = grows[size - 1];
  }
  CHECK(*kept == 3);
  return 0;
}
