#include <stdio.h>
#include <string.h>

static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul",
                                     "Aug", "Sep", "Oct", "Nov", "Dec", "any", "none"};

// proved
// requires emp
void print_month(unsigned month) {
  if (month < sizeof months / sizeof *months) puts(months[month]);
}

// proved
// requires string(name)
int find_month(const char *name) {
  for (int i = 0; i < 14; i++)
    if (!strcmp(months[i], name)) return i;
  return -1;
}

// refuted memory: out of bounds
int fifth_letter(unsigned month) { return month < 14 ? months[month % 13][4] : 0; }

static struct {
  const char *name;
  int code;
} commands[] = {{"add", 1}, {"remove", 2}, {"list", 3}, {"help", 4}, {NULL, 0}};

// proved
// requires string(name)
int find_command(const char *name) {
  for (int i = 0; commands[i].name; i++)
    if (!strncmp(name, commands[i].name, 3)) return commands[i].code;
  return 0;
}

static const char *unended[] = {"yes", "no"};

// refuted memory: out of bounds
int count_answers(void) {
  int count = 0;
  while (unended[count]) count++;
  return count;
}

static int kept[] = {1}, written[] = {1}, lent[] = {1}, stepped[] = {1}, aliased[] = {1};
static int hidden[] = {1};
int *borrower = lent;
extern int other_name[1] __attribute__((alias("aliased")));

// proved
// requires emp
int divide_by_what_is_kept(void) { return 10 / kept[0]; }

// proved
void change_the_others(void) {
  written[0] = 0;
  stepped[0] &= 0;
  other_name[0] = 0;
  (void)sizeof(char[(hidden[0] = 0) + 1]);
}

// proved
// requires written |-> {[0]: v} && v != 0
int divide_by_what_is_written(void) { return 10 / written[0]; }

// proved
// requires lent |-> {[0]: v} && v != 0
int divide_by_what_is_lent(void) { return 10 / lent[0]; }

// proved
// requires stepped |-> {[0]: v} && v != 0
int divide_by_what_is_updated(void) { return 10 / stepped[0]; }

// proved
// requires aliased |-> {[0]: v} && v != 0
int divide_by_what_is_aliased(void) { return 10 / aliased[0]; }

// proved
// requires hidden |-> {[0]: v} && v != 0
int divide_by_what_a_type_changes(void) { return 10 / hidden[0]; }
