#define _GNU_SOURCE
#include "check.h"

#include <arpa/inet.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int check_strings(void) {
  char text[16], *(*copy)(char *, const char *) = strcpy;
  CHECK(strlen(copy(text, "hello")) == 5 && strnlen(text, 3) == 3);
  CHECK(!strcmp(strcat(text, ", "), "hello, ") && !strcmp(strncat(text, "world", 2), "hello, wo"));
  CHECK(strcmp("a", "\xff") < 0 && strcmp("ab", "a") > 0 && !strncmp(text, "help", 3));
  CHECK(strchr(text, 'l') == text + 2 && strrchr(text, 'l') == text + 3 && !strchr(text, 'z'));
  CHECK(strchr(text, 0) == text + 9 && strstr(text, "lo,") == text + 3 && !strstr(text, "wor"));
  CHECK(strspn(text, "ehl") == 4 && strcspn(text, " ,") == 5 && strpbrk(text, "w") == text + 7);
  CHECK(!strcmp(strtok(text, ", "), "hello") && !strcmp(strtok(0, ", "), "wo") && !strtok(0, " "));
  CHECK(!memcmp(strncpy(text, "ab", 4), "ab\0\0o", 5) && stpcpy(text, "abc") == text + 3);
  CHECK(!memcmp(memmove(text + 1, text, 3), "abc", 3) && memchr(text, 'c', 4) == text + 3);
  CHECK(*(char *)memset(text, 0x141, 2) == 'A' && memcmp(text, "B", 1) < 0);
  return 0;
}

static int check_rarer_functions(void) {
  char text[8] = "a-Bc", copy[8];
  CHECK(strcasestr(text, "bC") == text + 2 && !strcasestr(text, "cd"));
  CHECK(memmem(text, 4, "Bc", 2) == text + 2 && !memmem(text, 3, "Bc", 2));
  CHECK(memccpy(copy, text, '-', 4) == copy + 2 && !memccpy(copy, text, 'z', 4));
  CHECK(rawmemchr(text, 0) == text + 4 && stpncpy(copy, "ab", 4) == copy + 2 && !copy[3]);
  bcopy(text, copy, 2);
  explicit_bzero(text, 1);
  CHECK(copy[1] == '-' && !text[0]);
  CHECK(div(-7, 2).quot == -3 && ldiv(-7, 2).rem == -1 && lldiv(7, -2).quot == -3);
  CHECK(htons(0x102) == 0x201 && ntohl(0x1020304) == 0x4030201);
  struct timeval day;
  struct timespec now;
  CHECK(!gettimeofday(&day, NULL) && day.tv_usec < 1000000 && !clock_gettime(CLOCK_REALTIME, &now));
  CHECK(!sleep(0) && !usleep(1) && nanosleep(&(struct timespec){0, -1}, NULL) == -1);
  CHECK(access("", F_OK) == -1 && rename("", "") == -1);
  return 0;
}

static int check_allocation(void) {
  int *numbers = calloc(2, sizeof *numbers);
  CHECK(numbers[1] == 0 && !calloc(-1, 2));
  numbers[0] = 7;
  numbers = realloc(numbers, 4 * sizeof *numbers);
  CHECK(numbers[0] == 7 && !realloc(numbers, 0));
  char *whole = strdup("abc"), *part = strndup(whole, 2);
  CHECK(!strcmp(whole, "abc") && !strcmp(part, "ab"));
  __builtin_free(whole);
  free(part);
  return 0;
}

int main(void) {
  int numbers[] = {3, 1, 4, 1, 5}, key = 4;
  qsort(numbers, 5, sizeof key, order);
  CHECK(numbers[1] == 1 && numbers[2] == 3 && numbers[4] == 5);
  CHECK(bsearch(&key, numbers, 5, sizeof key, order) == numbers + 3);
  CHECK(abs(-key) == 4 && labs(key) == 4 && rand() >= 0);
  char unended[2] = "ab";
  printf("%5d%% %.2s %.*s %s\n", key++, unended, 1, unended, "");
  fprintf(stdout, "%c", putchar('.') * 0 + '\n');
  assert(key == 5 && "a message");
  return check_strings() ?: check_rarer_functions() ?: check_allocation();
}
