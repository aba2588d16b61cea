// With every choice 0, the models behave as /dev/zero does, but getline as on /dev/null.
#include "check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int check_reading(void) {
  char bytes[8] = "abcdefg";
  FILE *stream = fopen("/dev/zero", "rb");
  CHECK(stream && !fseek(stream, 0, SEEK_SET) && fseek(stream, 0, 9) == -1 && errno == EINVAL);
  CHECK(getc(stream) == 0 && ungetc(0x141, stream) == 'A' && fgetc(stream) == 'A');
  CHECK(ungetc(EOF, stream) == EOF && fread(bytes, 2, 2, stream) == 2 && !bytes[3] && bytes[4]);
  CHECK(!fread(bytes, 0, 2, stream) && fgets(bytes, 7, stream) == bytes && !bytes[6]);
  CHECK(!fgets(bytes, 0, stream) && !feof(stream) && !ferror(stream));
  CHECK(fputc('a', stream) == EOF && errno == EBADF && ferror(stream));
  clearerr(stream);
  CHECK(!ferror(stream) && fclose(stream) == 0);
  CHECK(!fopen("", "r") && errno == ENOENT && !fopen("/dev/zero", "q") && errno == EINVAL);
  return 0;
}

static int check_writing(void) {
  FILE *stream = fopen("/dev/zero", "w");
  CHECK(fputs("ab", stream) == 1 && putc(0x141, stream) == 'A' &&
        fwrite("abcd", 2, 2, stream) == 2);
  CHECK(fprintf(stream, "%d", 100) == 3 && !fflush(stream) && !fflush(NULL));
  CHECK(fgetc(stream) == EOF && ferror(stream) && !feof(stream) && !fclose(stream));
  CHECK(fileno(stdin) == 0 && fileno(stderr) == 2 && putchar('\n') == '\n' && stdout != stderr);
  return 0;
}

static int check_descriptors(void) {
  char bytes[2] = "ab";
  int descriptor = open("/dev/zero", O_RDONLY);
  CHECK(descriptor > 2 && read(descriptor, bytes, 2) == 2 && !bytes[1]);
  CHECK(write(descriptor, bytes, 2) == -1 && errno == EBADF && !fdopen(descriptor, "w"));
  CHECK(!close(descriptor) && close(descriptor) == -1 && read(-1, bytes, 1) == -1);
  CHECK(open("/dev/zero", O_WRONLY) == descriptor && write(descriptor, bytes, 2) == 2);
  CHECK(!fclose(fdopen(descriptor, "w")));
  return 0;
}

static int check_lines(void) {
  FILE *stream = fopen("/dev/null", "r");
  char *line = NULL;
  size_t size;
  CHECK(getline(&line, &size, stream) == -1 && size == 120 && feof(stream) && getc(stream) == EOF);
  free(line);
  return fclose(stream);
}

int main(void) {
  time_t stored, now = time(&stored);
  CHECK(now == stored && !getenv("A variable that is not set"));
  return check_reading() ?: check_lines() ?: check_writing() ?: check_descriptors();
}
