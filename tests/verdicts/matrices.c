// Arrays that are indexed by a row times a width, plus a column.
#include <stdlib.h>

struct image {
  int width, height;
  unsigned char *pixels;
};

// proved
// requires m |-> double[length] && length >= rows * columns
double sum(const double *m, size_t rows, size_t columns) {
  double total = 0;
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < columns; j++) total += m[i * columns + j];
  return total;
}

// proved
void transpose(double *to, const double *from, int rows, int columns) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) to[j * rows + i] = from[i * columns + j];
}

// proved
void multiply(float *c, const float *a, const float *b, int n, int k, int m) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float total = 0;
      for (int l = 0; l < k; l++) total += a[i * k + l] * b[l * m + j];
      c[i * m + j] = total;
    }
}

// proved
void identity(int *m, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) m[i * n + j] = i == j;
}

// proved
void clear_rows(short *m, size_t rows, size_t columns) {
  for (size_t i = 0; i < rows; i++) {
    short *row = m + i * columns;
    for (size_t j = 0; j < columns; j++) row[j] = 0;
  }
}

// proved
// requires image |-> {width: width, height: height, pixels: pixels} * pixels |-> raw byte[3 * length] && length >= height * width && length <= 715827882
void drop_blue(struct image *image) {
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++) image->pixels[(y * image->width + x) * 3 + 2] = 0;
}

// proved
int get(const int *m, size_t columns, size_t i, size_t j) { return m[i * columns + j]; }

// proved
int fill_own(int rows, int columns) {
  if (rows < 1 || rows > 1000 || columns < 1 || columns > 1000) return 0;
  int *m = malloc(rows * columns * sizeof *m);
  if (!m) return 1;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) m[i * columns + j] = i;
  free(m);
  return 0;
}

// refuted memory: out of bounds
int fill_one_row_too_many(int rows, int columns) {
  if (rows < 1 || rows > 1000 || columns < 1 || columns > 1000) return 0;
  int *m = malloc(rows * columns * sizeof *m);
  if (!m) return 1;
  for (int i = 0; i <= rows; i++)
    for (int j = 0; j < columns; j++) m[i * columns + j] = i;
  free(m);
  return 0;
}
