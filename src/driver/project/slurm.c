// Job arrays of Slurm. Each task runs the same command over the same cache, and so finds the same
// subjects; a job is a list of their keys, of which each task takes its share.
#include "driver/project/progress.h"
#include "driver/project/run.h"

#include <signal.h>
#include <unistd.h>

enum {
  ROUNDS = 3,
  SUBJECTS_A_TASK = 25, // each task first links the project, so it should be worth that
  MOST_TASKS = 200,
  FIRST_WAIT_MILLISECONDS = 50,
  LONGEST_WAIT_MILLISECONDS = 10000,
  MOST_FAILED_QUERIES = 5,
};

static int count_tasks(size_t subjects) {
  return (int)MIN((subjects + SUBJECTS_A_TASK - 1) / SUBJECTS_A_TASK, MOST_TASKS);
}

// Sets `output` to what the command printed; if it fails, to why.
static bool call(Arena *arena, const char *const *words, const char **output) {
  g_autofree char *out = NULL, *errors = NULL;
  g_autoptr(GError) error = NULL;
  int status;
  bool has_worked = g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                                 &errors, &status, &error) &&
                    g_spawn_check_wait_status(status, &error);
  *output = arena_string(arena, has_worked          ? g_strstrip(out)
                                : errors && *errors ? g_strstrip(errors)
                                                    : error->message);
  return has_worked;
}

static const char *task_command(const Run *run, const Digest *job) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL), *quoted = g_shell_quote(self);
  g_autoptr(GString) command = g_string_new("");
  g_string_printf(command, "exec %s --slurm-task %s", quoted, digest_text(job).digits);
  for (char *const *word = run->options->project.words + 1; *word; word++) {
    g_autofree char *argument = g_shell_quote(*word);
    g_string_append_printf(command, " %s", argument);
  }
  return arena_format(run->arena, "%s >/dev/null", command->str);
}

// Keeps in `waiting` the subjects whose outcomes have not come.
static void collect(Run *run, const Digest *job, Ints *waiting, ProgressBar *bar) {
  int kept = 0;
  vec_each (index, waiting) {
    if (run_collect(run, &run->subjects.items[*index], job)) progress_bar_advance(bar);
    else waiting->items[kept++] = *index;
  }
  waiting->count = kept;
}

// Until the job has left the queue. Returns the signal that came meanwhile, or 0.
static int await_job(Run *run, const char *id, const Digest *job, Ints *waiting, ProgressBar *bar,
                     const sigset_t *signals) {
  const char *const query[] = {"squeue", "--noheader", "--format=%i", "--jobs", id, NULL};
  int failures = 0;
  for (long wait = FIRST_WAIT_MILLISECONDS;;
       wait = MIN(wait + wait / 4, LONGEST_WAIT_MILLISECONDS)) {
    int signal =
        sigtimedwait(signals, NULL, &(struct timespec){wait / 1000, wait % 1000 * 1000000});
    if (signal > 0) return signal;
    const char *answer;
    // The query fails for a job that Slurm has forgotten, and also while the controller is busy.
    failures = call(run->arena, query, &answer) ? 0 : failures + 1;
    collect(run, job, waiting, bar);
    if (!waiting->count || !*answer || failures == MOST_FAILED_QUERIES) return 0;
  }
}

static const char *submit(Run *run, const Digest *job, const Ints *waiting, const char **id) {
  Arena *arena = run->arena;
  Digest *keys = arena_array(arena, Digest, waiting->count);
  for (int i = 0; i < waiting->count; i++) keys[i] = run->subjects.items[waiting->items[i]].key;
  if (!cache_write(&run->cache, job, keys, sizeof(Digest) * (size_t)waiting->count))
    return arena_format(arena, "--slurm cannot write to the cache %s", run->cache.folder);
  g_autoptr(GString) log = g_string_new(run->cache.folder);
  g_string_replace(log, "%", "%%", 0);
  const char *const words[] = {
      "sbatch",
      "--parsable",
      "--job-name=surefoot",
      "--open-mode=append",
      arena_format(arena, "--output=%s/slurm.log", log->str),
      arena_format(arena, "--array=0-%d", count_tasks((size_t)waiting->count) - 1),
      "--wrap",
      task_command(run, job),
      NULL};
  if (!call(arena, words, id)) return arena_format(arena, "sbatch failed: %s", *id);
  int digits = (int)strspn(*id, G_CSET_DIGITS);
  if (!digits) return arena_format(arena, "sbatch gave no job number, but '%s'", *id);
  *id = arena_format(arena, "%.*s", digits, *id);
  return NULL;
}

// The signals that end a run wait until the job has been cancelled.
static const char *run_round(Run *run, Ints *waiting, ProgressBar *bar) {
  sigset_t signals, previous;
  sigemptyset(&signals);
  for (const int *each = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *each; each++) {
    struct sigaction action;
    sigaction(*each, NULL, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, *each);
  }
  sigprocmask(SIG_BLOCK, &signals, &previous);
  g_autofree char *name = g_uuid_string_random();
  Digest job = digest_of(name, strlen(name));
  const char *id, *answer, *failure = submit(run, &job, waiting, &id);
  int signal = failure ? 0 : await_job(run, id, &job, waiting, bar, &signals);
  if (!failure && waiting->count) call(run->arena, (const char *[]){"scancel", id, NULL}, &answer);
  cache_remove(&run->cache, &job);
  if (signal) raise(signal);
  sigprocmask(SIG_SETMASK, &previous, NULL);
  return failure;
}

const char *run_submit(Run *run, const Ints *subjects) {
  Ints waiting = *subjects;
  vec_unshare(run->arena, &waiting);
  ProgressBar bar = progress_bar_start("judging", waiting.count);
  const char *failure = NULL;
  // Only a round in which nothing comes back counts, since a time limit may cut each one short.
  for (int idle = 0; waiting.count && idle < ROUNDS && !failure;) {
    int before = waiting.count;
    failure = run_round(run, &waiting, &bar);
    idle += waiting.count == before;
  }
  progress_bar_end(&bar);
  vec_each (index, &waiting)
    run_give_up(run, &run->subjects.items[*index],
                "the analysis was lost by Slurm (see slurm.log in the cache)");
  return failure;
}

const char *run_serve(Run *run) {
  const char *name = run->options->project.slurm_job, *number = g_getenv("SLURM_ARRAY_TASK_ID");
  guint64 task;
  if (!number || !g_ascii_string_to_unsigned(number, 10, 0, MOST_TASKS, &task, NULL) ||
      strlen(name) != 2 * sizeof(Digest))
    return "--slurm-task is for the tasks that --slurm submits";
  Digest job = digest_parse(name);
  size_t size;
  g_autofree Digest *keys = (Digest *)cache_read(&run->cache, &job, &size);
  if (!keys) return "the job is not in the cache, which every node must share";
  size_t count = size / sizeof(Digest);
  g_autoptr(GHashTable) share = g_hash_table_new(digest_hash, digest_equal);
  for (size_t i = task; i < count; i += (size_t)count_tasks(count))
    g_hash_table_add(share, &keys[i]);
  Ints subjects = {0};
  for (int i = 0; i < run->subjects.count; i++)
    if (g_hash_table_remove(share, &run->subjects.items[i].key)) vec_push(run->arena, &subjects, i);
  run_judge(run, &subjects, &job);
  return g_hash_table_size(share)
             ? "this node has other sources, or another Surefoot, than the one that submitted"
             : NULL;
}
