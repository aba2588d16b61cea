#include "driver/project/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 30, REDRAW_MILLISECONDS = 100 };

static void draw(ProgressBar *bar) {
  int64_t now = g_get_monotonic_time();
  if (!bar->is_shown || now - bar->last_drawn < REDRAW_MILLISECONDS * G_TIME_SPAN_MILLISECOND)
    return;
  bar->last_drawn = now;
  g_autofree char *filled = g_strnfill((size_t)WIDTH * bar->done / bar->total, '#');
  fprintf(stderr, "\r%s [%-*s] %d/%d\033[K", bar->label, WIDTH, filled, bar->done, bar->total);
}

ProgressBar progress_bar_start(const char *label, int total) {
  bool is_shown = total > 0 && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  ProgressBar bar = {label, 0, total, is_shown, 0};
  draw(&bar);
  return bar;
}

void progress_bar_advance(ProgressBar *bar) {
  bar->done++;
  draw(bar);
}

void progress_bar_end(const ProgressBar *bar) {
  if (bar->is_shown) fputs("\r\033[K", stderr);
}
