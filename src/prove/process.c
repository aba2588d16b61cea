#include "prove/process.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Time on the clock is for a child that sleeps, so it leaves room for a busy machine.
enum { CLOCK_PER_CPU = 20, MOST_OUTPUT = 1 << 20, WAIT_MICROSECONDS = 200 };

// The group is out of the terminal's reach, and its parent may be killed with no warning. So the
// kernel is to kill the whole group when the parent's end of the lifeline closes.
static bool tie_child(const int lifeline[2]) {
  enum { ABOVE_SCRIPTS = 64 }; // a shell script may reuse low descriptors
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int end = lifeline[0];
  return setpgid(0, 0) == 0 && fcntl(end, F_SETOWN, -getpid()) == 0 &&
         fcntl(end, F_SETSIG, SIGKILL) == 0 && fcntl(end, F_SETFL, O_ASYNC) == 0 &&
         fcntl(end, F_DUPFD, ABOVE_SCRIPTS) >= 0 && close(lifeline[1]) == 0;
}

static void limit_child(double seconds) {
  long microseconds = (long)(seconds * G_USEC_PER_SEC);
  struct timeval time = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = time}, NULL);
  // The child's own children inherit these.
  rlim_t most = (rlim_t)seconds + 2;
  setrlimit(RLIMIT_CPU, &(struct rlimit){most, most});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

// Returns whether the output ended in time, and is text of a sensible size.
static bool read_output(int from, gint64 deadline, GString *output) {
  for (gint64 now; (now = g_get_monotonic_time()) < deadline && output->len < MOST_OUTPUT;) {
    if (poll(&(struct pollfd){from, POLLIN, 0}, 1, (int)((deadline - now) / 1000) + 1) <= 0)
      continue;
    char bytes[4096];
    ssize_t count = read(from, bytes, sizeof bytes);
    if (count <= 0) return count == 0 && g_utf8_validate_len(output->str, output->len, NULL);
    g_string_append_len(output, bytes, count);
  }
  return false;
}

// Kills the child's whole group, at the deadline or once it has ended. Returns its wait status.
static int end_child(pid_t child, gint64 deadline) {
  siginfo_t ended = {0};
  while (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid &&
         g_get_monotonic_time() < deadline)
    g_usleep(WAIT_MICROSECONDS);
  kill(-child, SIGKILL);
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

char *prove_process_run(ProveChild *child, const void *context, const char *input, double seconds) {
  int file = memfd_create("problem", MFD_CLOEXEC), ends[2] = {-1, -1}, lifeline[2] = {-1, -1};
  size_t length = strlen(input);
  bool is_good = pwrite(file, input, length, 0) == (ssize_t)length && pipe2(ends, O_CLOEXEC) == 0 &&
                 pipe2(lifeline, O_CLOEXEC) == 0;
  pid_t process = is_good ? fork() : -1;
  if (process == 0) {
    limit_child(seconds);
    bool is_ready = tie_child(lifeline) && dup2(file, STDIN_FILENO) >= 0 &&
                    dup2(ends[1], STDOUT_FILENO) >= 0 &&
                    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO) >= 0;
    _exit(is_ready ? child(context) : 1);
  }
  close(file);
  close(ends[1]);
  close(lifeline[0]);
  GString *output = g_string_new(NULL);
  is_good = process > 0;
  if (is_good) {
    setpgid(process, process);
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * CLOCK_PER_CPU * G_USEC_PER_SEC);
    is_good = read_output(ends[0], deadline, output);
    is_good &= end_child(process, is_good ? deadline : 0) == 0;
  }
  close(ends[0]);
  close(lifeline[1]);
  return g_string_free(output, !is_good);
}
