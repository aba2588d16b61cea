#include "driver/project/causes.h"

#include <fnmatch.h>
#include <glib.h>

// The first pattern that matches holds. The name to blame lies between `before` and `after`.
static const struct {
  const char *pattern, *title, *advice, *before, *after;
} kinds[] = {
    {"*, which has no body or contract*", "a function has no body or contract",
     "add its source to the build, or its contract to a file under 'contracts' in surefoot.yml",
     "depends on ", "(), which"},
    {"*', which @(several files define|only some programs replace)*",
     "a name means different things in different programs",
     "list the other programs under 'exclude' in surefoot.yml", "'", "', which"},
    {"* is not modelled*", "a construct is not modelled",
     "move it into a small function, and give that a contract", "", " is not modelled"},
    {"the analysis took more than*", "the analysis ran out of time",
     "raise --timeout, or give contracts to the functions that it calls", NULL, NULL},
    {"the analysis *", "the analysis did not finish",
     "run again; if it persists, this is a fault in Surefoot", NULL, NULL},
    {"*function that this pointer calls*", "the target of a function pointer is not known",
     "if it allocates or frees, name it under 'allocators' in surefoot.yml", NULL, NULL},
    {"*no measure was found*", "no reason was found for a loop or recursion to end",
     "write a 'loop variant' or 'decreases', or mark a loop that is meant to go on /* surefoot: "
     "forever */",
     NULL, NULL},
    {"*precondition found is not honest*", "the only precondition found excludes real behaviour",
     "write the function's 'requires'", NULL, NULL},
    {"*@(not known to point|may be null|out of bounds|outside)*",
     "an access is not known to be in live memory",
     "write a 'requires' that says what the pointer points to, and for a loop an invariant", NULL,
     NULL},
    {"*@(overflow|divi|shift)*", "arithmetic may be undefined",
     "bound the values in a 'requires', or leave 'arithmetic' out of the properties", NULL, NULL},
    {"*leak*", "a block may leak", "write an 'ensures' that says who owns it", NULL, NULL},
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
    if (fnmatch(kinds[i].pattern, general, FNM_EXTMATCH) == 0)
      return (Cause){kinds[i].title, between(arena, message, kinds[i].before, kinds[i].after),
                     kinds[i].advice};
  return (Cause){general, NULL, "write the function's contract, with an invariant for each loop"};
}
