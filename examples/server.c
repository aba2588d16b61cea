// Each round of a marked loop is shown to finish. To see that the lock is always released too:
//   surefoot check examples/server.c --pair lock:unlock
volatile int requests;
static int is_locked;

static void lock(void) { is_locked = 1; }
static void unlock(void) { is_locked = 0; }

static void serve(void) {
  for (;;) { /* surefoot: forever */
    lock();
    for (int left = requests; left > 0; left--) requests = left - 1;
    unlock();
  }
}

int main(void) { serve(); }
