#include "report/excerpt.h"
#include "support/testing.h"

#include <unistd.h>

#define REPLACED "\xEF\xBF\xBD"

static char *excerpt_of(const char *contents, gssize size, int line, int column, int *caret) {
  g_autofree char *path = NULL;
  close(g_file_open_tmp("excerpt-XXXXXX", &path, NULL));
  assert_true(g_file_set_contents_full(path, contents, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  char *text = excerpt_read((Position){path, line, column}, caret);
  unlink(path);
  return text;
}

static void the_caret_is_under_the_place(void **state) {
  (void)state;
  const struct {
    const char *contents;
    int line, column;
    const char *text;
    int caret;
  } cases[] = {
      {"a\nb X\nc\n", 2, 3, "b X", 2},
      {"a\r\nb X\r\nc\r\n", 2, 3, "b X", 2},
      {"a\rb X\rc", 2, 3, "b X", 2},
      {"\xEF\xBB\xBF"
       "b X",
       1, 3, "b X", 2},
      {"\ta\tX\ty", 1, 4, "        a       X       y", 16},
      {"é漢 X", 1, 7, "é漢 X", 4},
      {"e\u0301X", 1, 4, "e\u0301X", 1},
      {"\xE9\033[m\xC2\x9BX", 1, 7, REPLACED REPLACED "[m" REPLACED "X", 5},
      {"ab\n", 1, 99, "ab", 2},
      {"ab\n", 2, 1, "", 0},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    int caret;
    g_autofree char *text =
        excerpt_of(cases[i].contents, -1, cases[i].line, cases[i].column, &caret);
    assert_string_equal(text, cases[i].text);
    assert_int_equal(caret, cases[i].caret);
  }
}

static void a_line_that_cannot_be_read_is_left_out(void **state) {
  (void)state;
  int caret;
  assert_null(excerpt_of("a\n", -1, 3, 1, &caret));
  assert_null(excerpt_of("", -1, 1, 1, &caret));
  assert_null(excerpt_read((Position){0}, &caret));
  assert_null(excerpt_read((Position){TESTS_DIR, 1, 1}, &caret));
  assert_null(excerpt_read((Position){TESTS_DIR "/absent.c", 1, 1}, &caret));
}

// Whatever the bytes and however many: short, valid, free of controls, and the caret is at the X.
static void any_line_is_shown_safely(void **state) {
  (void)state;
  const char *const pieces[] = {"a", " ", "\t", "é", "漢", "\033", "\x7F", "\xFF", "\xE6", ""};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 300; round++) {
    g_autoptr(GString) line = g_string_new("");
    int count = g_rand_int_range(random, 1, round % 2 ? 40 : 2000);
    int place = g_rand_int_range(random, 0, count), column = 0;
    for (int i = 0; i < count; i++) {
      const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
      if (i == place) column = (int)line->len + 1;
      g_string_append_len(line, i == place ? "X" : piece, i == place ? 1 : MAX(strlen(piece), 1));
    }
    int caret, width = 0;
    g_autofree char *text = excerpt_of(line->str, (gssize)line->len, 1, column, &caret);
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_non_null(strchr(text, 'X'));
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
      assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
      if (*at == 'X') assert_int_equal(width, caret);
      width += g_str_has_prefix(at, "漢") ? 2 : 1;
    }
    assert_true(width < 400);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_caret_is_under_the_place),
      cmocka_unit_test(a_line_that_cannot_be_read_is_left_out),
      cmocka_unit_test(any_line_is_shown_safely),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
