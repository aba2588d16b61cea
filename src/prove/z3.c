#include "prove/z3.h"

#include "prove/process.h"

#include <dlfcn.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

struct ProveZ3 {
  void *(*create)(void *configuration);
  void (*set_handler)(void *context, void *handler);
  const char *(*evaluate)(void *context, const char *commands);
  void (*interrupt)(void *context);
  void (*destroy)(void *context);
  void (*reset_options)(void);
  void *own;    // the context of this process, made when first needed
  void *unused; // that of which each child has a copy
  GMutex lock;  // of `own` and `is_running`, which the timer's thread reads
  bool is_running, is_late;
};

ProveZ3 *prove_z3_load(Arena *arena, const char **reason) {
  void *library = dlopen("libz3.so.4", RTLD_LAZY);
  if (!library) {
    *reason = arena_format(arena, "Z3 is needed (Debian's libz3-4): %s", dlerror());
    return NULL;
  }
  ProveZ3 z3 = {.create = dlsym(library, "Z3_mk_context"),
                .set_handler = dlsym(library, "Z3_set_error_handler"),
                .evaluate = dlsym(library, "Z3_eval_smtlib2_string"),
                .interrupt = dlsym(library, "Z3_interrupt"),
                .destroy = dlsym(library, "Z3_del_context"),
                .reset_options = dlsym(library, "Z3_global_param_reset_all")};
  return arena_copy(arena, &z3, sizeof z3);
}

static void *context_of(const ProveZ3 *z3, void **context) {
  if (!*context) z3->set_handler(*context = z3->create(NULL), NULL);
  return *context;
}

void prove_z3_forget(ProveZ3 *z3) {
  if (z3->own) z3->destroy(z3->own);
  if (z3->unused) z3->destroy(z3->unused);
  z3->own = z3->unused = NULL;
}

typedef struct {
  const ProveZ3 *z3;
  const char *commands;
} Errand;

static int run_apart(const void *context) {
  const Errand *errand = context;
  errand->z3->reset_options();
  return dprintf(STDOUT_FILENO, "%s", errand->z3->evaluate(errand->z3->unused, errand->commands)) <
         0;
}

static void interrupt(union sigval value) {
  ProveZ3 *z3 = value.sival_ptr;
  g_mutex_lock(&z3->lock);
  if (z3->is_running) z3->interrupt(z3->own);
  z3->is_late |= z3->is_running;
  g_mutex_unlock(&z3->lock);
}

static void set_running(ProveZ3 *z3, bool is_running) {
  g_mutex_lock(&z3->lock);
  z3->is_running = is_running;
  g_mutex_unlock(&z3->lock);
}

// Z3's own timeout counts time on the clock, which would make answers depend on the load.
static char *run_here(ProveZ3 *z3, const char *commands, double seconds) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = z3};
  event.sigev_notify_function = interrupt;
  timer_t timer;
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return NULL;
  struct timespec time = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
  context_of(z3, &z3->own);
  z3->is_late = false;
  set_running(z3, true);
  timer_settime(timer, 0, &(struct itimerspec){time, time}, NULL);
  g_autofree char *scoped = g_strconcat(commands, "(set-option :rlimit 0)(pop)", NULL);
  char *answer = g_strdup(z3->evaluate(z3->own, scoped));
  timer_delete(timer);
  set_running(z3, false);
  // After an error, this problem's assertions might still be there for the next.
  if (z3->is_late || strstr(answer, "(error")) g_clear_pointer(&z3->own, z3->destroy);
  return answer;
}

char *prove_z3_run(ProveZ3 *z3, const char *commands, double seconds, bool is_apart) {
  if (!is_apart) return run_here(z3, commands, seconds);
  context_of(z3, &z3->unused);
  return prove_process_run(run_apart, &(Errand){z3, commands}, "", seconds);
}
