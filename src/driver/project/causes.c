#include "driver/project/causes.h"

#include <glib.h>

// The first kind with a phrase in the message holds. The name to blame is between the `marks`.
static const struct {
  const char *phrases[6], *title, *advice, *marks[2];
} kinds[] = {
    {{"which has no body or contract"},
     "a function has no body or contract",
     "add its source to the build, or its contract under 'contracts' in surefoot.yml",
     {"depends on ", "(), which"}},
    {{"which several files define", "which only some programs replace"},
     "a name means different things in different programs",
     "list the other programs under 'exclude' in surefoot.yml",
     {"'", "', which"}},
    {{"is not modelled"},
     "a construct is not modelled",
     "keep it in a small function, and give that a contract",
     {"", " is not modelled"}},
    {{"the analysis took more than"},
     "the analysis ran out of time",
     "raise --timeout, or give contracts to the functions that it calls",
     {0}},
    {{"the analysis "}, "the analysis did not finish", "run again: this result is not cached", {0}},
    {{"function that this pointer calls"},
     "the target of a function pointer is not known",
     "if it allocates or frees, name it under 'allocators' in surefoot.yml",
     {0}},
    {{"ran out of steps", "no invariant was", "too many paths", "for this recursive call"},
     "no invariant was found for a loop or a recursion",
     "write a 'loop invariant', or the contract of the recursive function",
     {0}},
    {{"no measure was found"},
     "no reason was found for a loop or a recursion to end",
     "write a 'loop variant' or 'decreases', or mark an endless loop /* surefoot: forever */",
     {0}},
    {{"the only precondition found", "no precondition was found"},
     "no honest precondition was found",
     "write the function's 'requires'",
     {0}},
    {{"live memory", "no longer live", "may be null", "live heap block", "may be uninitialised"},
     "a pointer is not known to be valid",
     "write a 'requires' that says what it points to",
     {0}},
    {{"out of bounds", "may overlap"},
     "an access is not known to be in bounds",
     "write a 'requires' that ties the size of the block to the index",
     {0}},
    {{"may overflow", "divisor", "shift", "operation may be undefined"},
     "arithmetic may be undefined",
     "bound the values in a 'requires', or leave 'arithmetic' out of the properties",
     {0}},
    {{"out of reach", "may be lost", "may lose"},
     "a heap block may leak",
     "write a contract that says who owns it, or leave 'leaks' out of the properties",
     {0}},
    {{"assertion may fail"},
     "an assertion may fail",
     "state it as a 'requires' or a 'loop invariant'",
     {0}},
};

// What is quoted, and numbers, differ between messages of one kind.
static const char *generalise(Arena *arena, const char *message) {
  g_autoptr(GString) title = g_string_new("");
  for (const char *at = message; *at;) {
    const char *end = *at == '\'' && (at == message || at[-1] == ' ') ? strchr(at + 1, '\'') : NULL;
    size_t digits = strspn(at, G_CSET_DIGITS);
    if (end || digits) g_string_append(title, end ? "'...'" : "N");
    else g_string_append_c(title, *at);
    at = end ? end + 1 : at + MAX(digits, 1);
  }
  return arena_string(arena, title->str);
}

static const char *between(Arena *arena, const char *text, const char *before, const char *after) {
  const char *start = before ? strstr(text, before) : NULL;
  const char *end = start ? strstr(start += strlen(before), after) : NULL;
  return end ? arena_format(arena, "%.*s", (int)(end - start), start) : NULL;
}

Cause cause_of(Arena *arena, const char *message) {
  const char *general = generalise(arena, message);
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    for (const char *const *phrase = kinds[i].phrases; *phrase; phrase++)
      if (strstr(general, *phrase))
        return (Cause){kinds[i].title,
                       between(arena, message, kinds[i].marks[0], kinds[i].marks[1]),
                       kinds[i].advice};
  return (Cause){general, NULL, "write the function's contract, and an invariant for each loop"};
}
