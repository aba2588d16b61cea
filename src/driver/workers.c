#include "driver/workers.h"

#include <assert.h>
#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// A fork costs more than most tasks do, so one worker has the first tick to itself. The limits are
// checked at each later tick.
enum { FIRST_TICK_MILLISECONDS = 4, TICK_MILLISECONDS = 20, NO_TASK = -1 };

// A task that waits uses no processor, and so wall time is limited as well, to this many times
// more.
enum { WAITING_FACTOR = 30 };

// Terms are kept for the life of a process, so one that has grown by this much is replaced.
enum { RETIRING_MEGABYTES = 256 };

typedef struct {
  pid_t process; // 0 if none is running
  int socket;
  int task;
  bool has_served; // it finished an earlier task
  int64_t task_start;
  double processor_start;
  int64_t first_megabytes, megabytes; // as of the first tick and of the last
} Worker;

typedef struct {
  const Tasks *tasks;
  WorkerLimits limits;
  Finished *finished; // NULL if results are delivered in order
  Worker *workers;
  int worker_count;
  json_t **results; // by task, until they are delivered
  int assigned, delivered;
} Pool;

static bool send_all(int socket, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    done += (size_t)MAX(sent, 0);
  }
  return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = recv(socket, (char *)bytes + done, size - done, 0);
    if (received == 0 || (received < 0 && errno != EINTR)) return false;
    done += (size_t)MAX(received, 0);
  }
  return true;
}

static bool send_json(int socket, const json_t *json) {
  g_autofree char *text = json_dumps(json, JSON_COMPACT);
  assert(text);
  size_t size = strlen(text);
  return send_all(socket, &size, sizeof size) && send_all(socket, text, size);
}

// NULL if the other end has gone.
static json_t *receive_json(int socket) {
  size_t size;
  if (!receive_all(socket, &size, sizeof size)) return NULL;
  g_autofree char *text = g_malloc(size);
  return receive_all(socket, text, size) ? json_loadb(text, size, 0, NULL) : NULL;
}

static _Noreturn void serve(const Tasks *tasks, int socket, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent may have died before the signal was asked for.
  bool is_wanted = getppid() == parent;
  for (int task; is_wanted && receive_all(socket, &task, sizeof task);) {
    json_t *result = tasks->run(tasks->context, task);
    is_wanted = send_json(socket, result);
    json_decref(result);
  }
  _exit(0);
}

// On failure errno says why.
static bool worker_start(const Pool *pool, Worker *worker) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
  fflush(NULL);
  pid_t parent = getpid(), child = fork();
  if (child == 0) serve(pool->tasks, ends[1], parent);
  close(ends[1]);
  if (child < 0) {
    close(ends[0]);
    return false;
  }
  *worker = (Worker){.process = child, .socket = ends[0], .task = NO_TASK};
  return true;
}

// Waits for a worker that is idle or dying, and returns its wait status.
static int worker_reap(Worker *worker) {
  // Closing would not do: workers hold copies of this end.
  shutdown(worker->socket, SHUT_RDWR);
  close(worker->socket);
  int status = 0;
  while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR) continue;
  *worker = (Worker){.task = NO_TASK};
  return status;
}

static int64_t worker_resident_megabytes(const Worker *worker) {
  g_autofree char *path = g_strdup_printf("/proc/%d/statm", worker->process);
  g_autofree char *sizes = NULL;
  if (!g_file_get_contents(path, &sizes, NULL, NULL)) return 0;
  const char *resident_pages = sizes + strcspn(sizes, " ");
  return strtoll(resident_pages, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20;
}

static double worker_processor_seconds(const Worker *worker) {
  clockid_t clock;
  struct timespec time;
  if (clock_getcpuclockid(worker->process, &clock) != 0 || clock_gettime(clock, &time) != 0)
    return 0;
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void finish(Pool *pool, int task, json_t *result, bool is_late) {
  if (!pool->finished) {
    pool->results[task] = result;
    return;
  }
  pool->finished(pool->tasks->context, task, result, is_late);
  pool->delivered++;
  json_decref(result);
}

static void give_up(Pool *pool, int task, const char *reason, bool is_late) {
  finish(pool, task, pool->tasks->fail(pool->tasks->context, task, reason), is_late);
}

static void assign(Pool *pool, Worker *worker, int task) {
  if (!worker->process && !worker_start(pool, worker)) {
    g_autofree char *reason = g_strdup_printf("could not start: %s", strerror(errno));
    give_up(pool, task, reason, false);
    return;
  }
  worker->task = task;
  worker->task_start = g_get_monotonic_time();
  if (pool->finished) worker->processor_start = worker_processor_seconds(worker);
  // If the worker has died, the next poll finds out.
  send_all(worker->socket, &task, sizeof task);
}

// What earlier tasks left in a process may be to blame for a crash or for its size. Only a failure
// in a new process counts, so that results do not depend on how the tasks were shared out.
static void retry_or_give_up(Pool *pool, Worker *slot, Worker failed, const char *reason) {
  if (failed.has_served) assign(pool, slot, failed.task);
  else give_up(pool, failed.task, reason, false);
}

static void collect(Pool *pool, Worker *worker) {
  json_t *result = receive_json(worker->socket);
  if (result) {
    finish(pool, worker->task, result, false);
    worker->task = NO_TASK;
    worker->has_served = true;
    if (worker->megabytes - worker->first_megabytes > RETIRING_MEGABYTES) worker_reap(worker);
    return;
  }
  Worker failed = *worker;
  int status = worker_reap(worker);
  g_autofree char *reason = WIFSIGNALED(status)
                                ? g_strdup_printf("crashed (%s)", strsignal(WTERMSIG(status)))
                                : g_strdup_printf("crashed (exit status %d)", WEXITSTATUS(status));
  retry_or_give_up(pool, worker, failed, reason);
}

static void enforce_limits(Pool *pool, Worker *worker) {
  double seconds = (double)(g_get_monotonic_time() - worker->task_start) / G_USEC_PER_SEC;
  double used =
      pool->finished ? worker_processor_seconds(worker) - worker->processor_start : seconds;
  bool is_late = MAX(used, (seconds - 1) / WAITING_FACTOR) > pool->limits.seconds;
  worker->megabytes = worker_resident_megabytes(worker);
  if (!worker->first_megabytes) worker->first_megabytes = worker->megabytes;
  if (!is_late && worker->megabytes <= pool->limits.megabytes) return;
  Worker failed = *worker;
  kill(worker->process, SIGKILL);
  worker_reap(worker);
  g_autofree char *reason =
      is_late ? g_strdup_printf("took more than %g s (see --timeout)", pool->limits.seconds)
              : g_strdup_printf("needed more than %d MB of memory", pool->limits.megabytes);
  if (is_late) give_up(pool, failed.task, reason, used > pool->limits.seconds);
  else retry_or_give_up(pool, worker, failed, reason);
}

// Waits until a worker answers or dies, or until the time `tick`. Returns whether that has come.
static bool await_workers(Pool *pool, int64_t tick) {
  g_autofree struct pollfd *sockets = g_new(struct pollfd, pool->worker_count);
  for (int i = 0; i < pool->worker_count; i++) {
    const Worker *worker = &pool->workers[i];
    sockets[i] = (struct pollfd){worker->task == NO_TASK ? -1 : worker->socket, POLLIN, 0};
  }
  int64_t microseconds = MAX(tick - g_get_monotonic_time(), 0);
  poll(sockets, (nfds_t)pool->worker_count, (int)(microseconds / 1000) + 1);
  bool is_tick = g_get_monotonic_time() >= tick;
  for (int i = 0; i < pool->worker_count; i++) {
    if (sockets[i].revents) collect(pool, &pool->workers[i]);
    else if (is_tick && sockets[i].fd >= 0) enforce_limits(pool, &pool->workers[i]);
  }
  return is_tick;
}

static void deliver_ready(Pool *pool) {
  for (; pool->delivered < pool->assigned && pool->results[pool->delivered]; pool->delivered++) {
    pool->tasks->deliver(pool->tasks->context, pool->results[pool->delivered]);
    json_decref(pool->results[pool->delivered]);
  }
}

void workers_run(const Tasks *tasks, WorkerLimits limits) {
  workers_run_unordered(tasks, limits, NULL);
}

void workers_run_unordered(const Tasks *tasks, WorkerLimits limits, Finished *finished) {
  assert(limits.processes > 0);
  Pool pool = {.tasks = tasks,
               .limits = limits,
               .finished = finished,
               .worker_count = MIN(limits.processes, tasks->count)};
  pool.workers = g_new(Worker, pool.worker_count);
  pool.results = g_new0(json_t *, tasks->count);
  for (int i = 0; i < pool.worker_count; i++) pool.workers[i] = (Worker){.task = NO_TASK};

  int usable = 1;
  int64_t tick = g_get_monotonic_time() + FIRST_TICK_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
  while (pool.delivered < tasks->count) {
    for (int i = 0; i < usable && pool.assigned < tasks->count; i++)
      if (pool.workers[i].task == NO_TASK) assign(&pool, &pool.workers[i], pool.assigned++);
    if (await_workers(&pool, tick)) {
      usable = pool.worker_count;
      tick = g_get_monotonic_time() + TICK_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    }
    deliver_ready(&pool);
  }

  for (int i = 0; i < pool.worker_count; i++)
    if (pool.workers[i].process) worker_reap(&pool.workers[i]);
  g_free(pool.workers);
  g_free(pool.results);
}
