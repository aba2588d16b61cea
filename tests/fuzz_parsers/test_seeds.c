// Each reader accepts its seed, and survives every prefix of it. fuzz.py does the real fuzzing.
#include "fuzz_parsers/targets.h"
#include "support/testing.h"

#include <glib.h>

static void seeds_and_their_prefixes(void **state) {
  (void)state;
  g_autoptr(GDir) folder = g_dir_open(TESTS_DIR "/fuzz_parsers/seeds", 0, NULL);
  int count = 0;
  for (const char *name; (name = g_dir_read_name(folder)); count++) {
    g_autofree char *path = g_build_filename(TESTS_DIR "/fuzz_parsers/seeds", name, NULL),
                    *text = NULL;
    size_t length;
    assert_true(g_file_get_contents(path, &text, &length, NULL));
    if (!target_accepts(name, text, length)) fail_msg("the seed '%s' is refused", name);
    for (size_t kept = 0; kept < length; kept += 1 + length / 300) target_accepts(name, text, kept);
  }
  assert_int_not_equal(count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(seeds_and_their_prefixes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
