#include "driver/workers.h"
#include "support/testing.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEGABYTES = 256, LONG_RESULT = 1 << 21 };

// One letter a task, which says what it does.
typedef struct {
  const char *script;
  bool is_tainted; // in a worker: an earlier task has damaged the process
  int pipe;
  json_t *results;
} Play;

static _Noreturn void hang(void) {
  for (;;) pause();
}

static _Noreturn void crash(void) {
  signal(SIGABRT, SIG_DFL);
  abort();
}

static json_t *run(void *context, int task) {
  Play *play = context;
  pid_t self = getpid();
  switch (play->script[task]) {
  case 'a': crash();
  case 'x': _exit(7);
  case 'h': hang();
  case 's': g_usleep(10000); break;
  case 't': play->is_tainted = true; break;
  case 'v':
    if (play->is_tainted) crash();
    break;
  case 'm':
    if (mmap(NULL, (size_t)(MEGABYTES + 1) << 20, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED)
      crash();
    hang();
  case 'p':
    if (write(play->pipe, &self, sizeof self) < 0) crash();
    hang();
  case 'l': {
    g_autofree char *text = g_strnfill(LONG_RESULT, 'l');
    return json_pack("{si ss}", "task", task, "text", text);
  }
  default: break;
  }
  return json_pack("{si si ss}", "task", task, "process", self, "text", "done");
}

static json_t *fail_task(void *context, int task, const char *reason) {
  (void)context;
  return json_pack("{si ss}", "task", task, "text", reason);
}

static void deliver(void *context, json_t *result) {
  json_array_append(((Play *)context)->results, result);
}

static json_int_t number_of(const json_t *results, size_t task, const char *key) {
  return json_integer_value(json_object_get(json_array_get(results, task), key));
}

static const char *text_of(const json_t *results, size_t task) {
  return json_string_value(json_object_get(json_array_get(results, task), "text"));
}

// Also checks that the results come in order and that no child is left.
static json_t *perform(Play play, int processes, double seconds) {
  play.results = json_array();
  size_t count = strlen(play.script);
  workers_run(&(Tasks){(int)count, &play, run, fail_task, deliver},
              (WorkerLimits){processes, seconds, MEGABYTES});
  assert_int_equal(json_array_size(play.results), count);
  for (size_t i = 0; i < count; i++) assert_int_equal(number_of(play.results, i, "task"), i);
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
  assert_int_equal(errno, ECHILD);
  return play.results;
}

static void no_tasks_give_no_results(void **state) {
  (void)state;
  json_decref(perform((Play){.script = ""}, 4, INFINITY));
}

static void one_process_serves_many_tasks(void **state) {
  (void)state;
  json_auto_t *results = perform((Play){.script = "..s.."}, 1, INFINITY);
  assert_int_not_equal(number_of(results, 0, "process"), getpid());
  assert_int_equal(number_of(results, 0, "process"), number_of(results, 4, "process"));
}

static void slow_tasks_are_shared_out(void **state) {
  (void)state;
  json_auto_t *results = perform((Play){.script = "ssssss"}, 2, INFINITY);
  int elsewhere = 0;
  for (size_t i = 1; i < json_array_size(results); i++)
    elsewhere += number_of(results, i, "process") != number_of(results, 0, "process");
  assert_true(elsewhere > 0);
}

static void a_long_result_arrives_whole(void **state) {
  (void)state;
  json_auto_t *results = perform((Play){.script = "l."}, 1, INFINITY);
  assert_int_equal(strlen(text_of(results, 0)), LONG_RESULT);
}

static void a_hang_is_stopped(void **state) {
  (void)state;
  json_auto_t *results = perform((Play){.script = "hh"}, 1, 0.01);
  assert_string_equal(text_of(results, 0), "took more than 0.01 s (see --timeout)");
  assert_string_equal(text_of(results, 1), text_of(results, 0));
}

static void a_blow_up_costs_one_task(void **state) {
  (void)state;
  json_auto_t *results = perform((Play){.script = "m."}, 1, INFINITY);
  assert_string_equal(text_of(results, 0), "needed more than 256 MB of memory");
  assert_string_equal(text_of(results, 1), "done");
}

static void a_result_depends_only_on_its_own_task(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 20; round++) {
    char script[13] = "";
    for (size_t i = 0; i + 1 < sizeof script; i++)
      script[i] = "..axstv"[g_rand_int_range(random, 0, 7)];
    json_auto_t *results = perform((Play){.script = script}, 1 + round % 5, INFINITY);
    for (size_t i = 0; script[i]; i++)
      assert_string_equal(text_of(results, i), script[i] == 'a'   ? "crashed (Aborted)"
                                               : script[i] == 'x' ? "crashed (exit status 7)"
                                                                  : "done");
  }
}

static void workers_die_with_their_parent(void **state) {
  (void)state;
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  pid_t parent = fork(), worker;
  if (parent == 0) {
    perform((Play){.script = "pp", .pipe = ends[1]}, 2, INFINITY);
    _exit(1);
  }
  close(ends[1]);
  for (int i = 0; i < 2; i++)
    assert_int_equal(read(ends[0], &worker, sizeof worker), sizeof worker);
  kill(parent, SIGKILL);
  assert_int_equal(waitpid(parent, NULL, 0), parent);
  // The pipe ends only when no worker holds it.
  assert_int_equal(read(ends[0], &worker, sizeof worker), 0);
  close(ends[0]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_tasks_give_no_results),
      cmocka_unit_test(one_process_serves_many_tasks),
      cmocka_unit_test(slow_tasks_are_shared_out),
      cmocka_unit_test(a_long_result_arrives_whole),
      cmocka_unit_test(a_hang_is_stopped),
      cmocka_unit_test(a_blow_up_costs_one_task),
      cmocka_unit_test(a_result_depends_only_on_its_own_task),
      cmocka_unit_test(workers_die_with_their_parent),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
