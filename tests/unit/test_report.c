#include "report/record.h"
#include "report/report.h"
#include "support/testing.h"

#include <glib.h>
#include <stdlib.h>

#define ONLY(...)                                                                                  \
  { .items = __VA_ARGS__, .count = 1 }

static const Question everything = {.properties = PROPERTIES_ALL};

static json_t *proved_record(const char *name) {
  return record_of_judgement(&(Judgement){
      .function = &(Function){.name = name, .position = {"list.c", 5, 1}},
      .verdict = VERDICT_PROVED,
      .precondition = "sll(x)",
      .postcondition = "sll(\\result)",
      .predicates = ONLY((const char *[]){"sll(p) = a list"}),
      .loops =
          ONLY(&(LoopVerdict){{"list.c", 7, 3}, VERDICT_PROVED, .reason = "sll(x) gets shorter"})});
}

static json_t *finding_record(Verdict verdict, Finding finding) {
  return record_of_judgement(
      &(Judgement){.function = &(Function){.name = "drop_all", .position = {"list.c", 18, 1}},
                   .verdict = verdict,
                   .findings = ONLY(&finding)});
}

static json_t *refuted_record(void) {
  return finding_record(VERDICT_REFUTED, (Finding){PROPERTY_MEMORY,
                                                   {"list.c", 21, 9},
                                                   "'x' is read after it was freed",
                                                   "freed at line 20",
                                                   "x is a list of one cell"});
}

static json_t *unknown_record(void) {
  return finding_record(
      VERDICT_UNKNOWN,
      (Finding){PROPERTY_TERMINATION, {"list.c", 19, 3}, .message = "busy() has no body"});
}

static json_t *error_record(void) {
  return record_of_error((Diagnostic){{.file = "gone.c"}, "no such file"});
}

typedef struct {
  Format format;
  Question question;
  bool has_colour;
  Status status;
} Rendering;

// Takes over the records, which end in NULL. Errors are printed among the rest only in text.
static char *render(Rendering *rendering, json_t *const *records) {
  char *text = NULL;
  size_t size;
  TextOutput out = {open_memstream(&text, &size), rendering->has_colour}, ignored = {tmpfile(), 0};
  Report *report = report_new(rendering->format, rendering->question, out,
                              rendering->format == FORMAT_TEXT ? out : ignored);
  for (; *records; records++) {
    report_add(report, *records);
    json_decref(*records);
  }
  rendering->status = report_finish(report);
  fclose(out.stream);
  fclose(ignored.stream);
  return text;
}

static void text_shows_each_kind_of_verdict(void **state) {
  (void)state;
  json_t *failure =
      record_of_failure(&(Function){.name = "big", .position = {"list.c", 400, 1}}, "it crashed");
  g_autofree char *text = render(&(Rendering){.question = everything},
                                 (json_t *[]){proved_record("reverse"), proved_record("again"),
                                              refuted_record(), unknown_record(), failure, NULL});
  assert_string_equal(text, "list.c:5   reverse   proved\n"
                            "    requires  sll(x)\n"
                            "    ensures   sll(\\result)\n"
                            "    where     sll(p) = a list\n"
                            "    the loop at line 7 ends: sll(x) gets shorter\n"
                            "list.c:5   again   proved\n"
                            "    requires  sll(x)\n"
                            "    ensures   sll(\\result)\n"
                            "    the loop at line 7 ends: sll(x) gets shorter\n"
                            "list.c:21:9: error: 'x' is read after it was freed [memory]\n"
                            "    in drop_all, when x is a list of one cell; freed at line 20\n"
                            "list.c:18  drop_all   unknown\n"
                            "    termination: busy() has no body (list.c:19:3)\n"
                            "list.c:400 big   unknown\n"
                            "    it crashed\n"
                            "2 proved, 1 refuted, 2 unknown\n");
}

static void an_error_shows_its_line_and_a_caret(void **state) {
  (void)state;
  json_t *record = record_of_error((Diagnostic){{TESTS_DIR "/unit/test_report.c", 1, 10}, "bad"});
  g_autofree char *text = render(&(Rendering){0}, (json_t *[]){record, NULL});
  assert_true(g_str_has_suffix(text, "test_report.c:1:10: error: bad\n"
                                     "    1 | #include \"report/record.h\"\n"
                                     "      |          ^\n"));
}

static void the_worst_record_decides_the_status(void **state) {
  (void)state;
  for (unsigned set = 0; set < 16; set++) {
    json_t *records[5] = {0}, **next = records;
    if (set & 8) *next++ = error_record();
    if (set & 4) *next++ = refuted_record();
    if (set & 2) *next++ = unknown_record();
    if (set & 1) *next++ = proved_record("f");
    Rendering rendering = {FORMAT_JSON, .question = everything};
    g_autofree char *text = render(&rendering, records);
    json_auto_t *document = json_loads(text, 0, NULL);
    assert_int_equal(rendering.status, set & 8 ? 2 : set & 4 ? 1 : set & 2 ? 3 : 0);
    assert_string_equal(record_text(document, "verdict"), set & 8   ? "error"
                                                          : set & 4 ? "refuted"
                                                          : set & 2 ? "unknown"
                                                                    : "proved");
  }
}

static void json_keeps_violations_apart_from_reasons(void **state) {
  (void)state;
  g_autofree char *text =
      render(&(Rendering){FORMAT_JSON, .question = everything},
             (json_t *[]){proved_record("reverse"), refuted_record(), unknown_record(), NULL});
  json_auto_t *document = json_loads(text, 0, NULL);
  const char *precondition, *loop_verdict, *reason, *property, *function;
  int loop_line, line;
  assert_int_equal(json_unpack(document, "{s[{ss s[{si ss}]} {s[!]} {s[{ss}]}] s[{ss si ss}!]}",
                               "functions", "requires", &precondition, "loops", "line", &loop_line,
                               "verdict", &loop_verdict, "reasons", "reasons", "message", &reason,
                               "findings", "property", &property, "line", &line, "function",
                               &function),
                   0);
  assert_string_equal(precondition, "sll(x)");
  assert_int_equal(loop_line, 7);
  assert_string_equal(loop_verdict, "proved");
  assert_string_equal(reason, "busy() has no body");
  assert_string_equal(property, "memory");
  assert_int_equal(line, 21);
  assert_string_equal(function, "drop_all");
}

static void assumptions_are_stated(void **state) {
  (void)state;
  Question question = {1U << PROPERTY_MEMORY, .math_integers = true, .malloc_never_fails = true};
  g_autofree char *text =
      render(&(Rendering){.question = question}, (json_t *[]){proved_record("f"), NULL});
  assert_true(g_str_has_suffix(
      text, "assumed: int and wider signed types are unbounded (--math-integers)\n"
            "assumed: malloc never fails (--malloc-never-fails)\n"
            "assumed: there is no arithmetic fault (--property leaves out arithmetic)\n"
            "assumed: no assertion fails (--property leaves out assertions)\n"
            "1 proved, 0 refuted, 0 unknown\n"));
}

static void odd_bytes_in_names_reach_no_report(void **state) {
  (void)state;
  for (Format format = FORMAT_TEXT; format <= FORMAT_JSON; format++) {
    g_autofree char *text = render(&(Rendering){format, .question = everything},
                                   (json_t *[]){proved_record("a\033[2J\r\xFF\xC2\x9Bz"), NULL});
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_null(strpbrk(text, "\033\r\x9B"));
  }
}

static void colour_only_adds_escapes(void **state) {
  (void)state;
  char *texts[2];
  for (int i = 0; i < 2; i++)
    texts[i] = render(&(Rendering){.question = everything, .has_colour = i},
                      (json_t *[]){proved_record("f"), refuted_record(), error_record(), NULL});
  g_autoptr(GRegex) escape = g_regex_new("\033\\[[0-9;]*m", 0, 0, NULL);
  g_autofree char *stripped = g_regex_replace_literal(escape, texts[1], -1, 0, "", 0, NULL);
  assert_string_not_equal(texts[0], texts[1]);
  assert_string_equal(texts[0], stripped);
  free(texts[0]);
  free(texts[1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(text_shows_each_kind_of_verdict),
      cmocka_unit_test(an_error_shows_its_line_and_a_caret),
      cmocka_unit_test(the_worst_record_decides_the_status),
      cmocka_unit_test(json_keeps_violations_apart_from_reasons),
      cmocka_unit_test(assumptions_are_stated),
      cmocka_unit_test(odd_bytes_in_names_reach_no_report),
      cmocka_unit_test(colour_only_adds_escapes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
