#include "cli/command.h"

#include <math.h>

Status command_refuse(const char *message) {
  fprintf(stderr, "surefoot: error: %s (see 'surefoot --help')\n", message);
  return STATUS_ERROR;
}

bool command_parse(Arena *arena, const Usage *usage, char *const *words, Strings *operands,
                   Status *status) {
  gboolean help = FALSE;
  const GOptionEntry own[] = {{"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
                              G_OPTION_ENTRY_NULL};
  g_set_prgname(arena_format(arena, "surefoot %s", usage->name));
  g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
  g_option_context_add_main_entries(context, usage->options, NULL);
  g_option_context_add_main_entries(context, own, NULL);
  g_option_context_set_help_enabled(context, FALSE);
  g_option_context_set_ignore_unknown_options(context, TRUE);
  g_option_context_set_summary(context, usage->summary);
  g_option_context_set_description(context,
                                   arena_format(arena, "Exit status:\n  %s", usage->statuses));
  g_auto(GStrv) rest = g_strdupv((char **)words + 1);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse_strv(context, &rest, &error)) {
    *status = command_refuse(error->message);
    return false;
  }
  if (help) {
    g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
    fputs(text, stdout);
    *status = STATUS_PROVED;
    return false;
  }
  for (char *const *word = rest + 1; *word; word++) {
    if (**word == '-' && (*word)[1]) {
      *status = command_refuse(arena_format(arena, "unknown option '%s'", *word));
      return false;
    }
    vec_push(arena, operands, arena_string(arena, *word));
  }
  return true;
}

const char *command_read_timeout(Arena *arena, const char *text, double *seconds) {
  *seconds = DEFAULT_TIMEOUT;
  if (!text) return NULL;
  char *end;
  *seconds = g_ascii_strtod(text, &end);
  if (!*end && *seconds > 0 && isfinite(*seconds)) return NULL;
  return arena_format(arena, "--timeout needs a number of seconds above 0, not '%s'", text);
}

const char *command_property_names(Arena *arena) {
  const char *names = property_name(0);
  for (Property property = 1; property < PROPERTY_COUNT; property++)
    names = arena_format(arena, "%s, %s", names, property_name(property));
  return names;
}

const char *command_read_properties(Arena *arena, char **lists, Properties *properties) {
  *properties = lists ? 0 : PROPERTIES_ALL;
  if (!lists) return NULL;
  g_autofree char *list = g_strjoinv(",", lists);
  g_auto(GStrv) names = g_strsplit(list, ",", -1);
  for (char **name = names; *name; name++) {
    g_strstrip(*name);
    Property property = 0;
    while (property < PROPERTY_COUNT && strcmp(*name, property_name(property)) != 0) property++;
    if (property == PROPERTY_COUNT)
      return arena_format(arena, "unknown property '%s'; the properties are %s", *name,
                          command_property_names(arena));
    *properties |= 1U << property;
  }
  return *properties ? NULL : "--property needs at least one property";
}
