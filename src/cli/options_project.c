#include "cli/options_project.h"

void typed_project_add_options(GOptionContext *context, TypedProject *typed) {
  const GOptionArg flag = G_OPTION_ARG_NONE, one = G_OPTION_ARG_FILENAME;
  const GOptionEntry table[] = {
      {"project", 'p', 0, one, &typed->build,
       "Check the build that DIR/compile_commands.json describes", "DIR"},
      {"config", 0, 0, one, &typed->config, "With -p: read FILE in place of surefoot.yml", "FILE"},
      {"list", 0, 0, flag, &typed->list, "With -p: show every function, not only the bugs", NULL},
      {"baseline", 0, 0, one, &typed->baseline,
       "With -p: fail only on new findings and lost proofs", "FILE"},
      {"write-baseline", 0, 0, one, &typed->new_baseline,
       "With -p: save the verdicts in FILE, for --baseline", "FILE"},
      {"cache", 0, 0, one, &typed->cache,
       "With -p: keep results in DIR (default: in the build folder)", "DIR"},
      {"no-cache", 0, 0, flag, &typed->no_cache, "With -p: neither use nor keep results", NULL},
      {"statistics", 0, 0, flag, &typed->statistics, "With -p: say how much was not in the cache",
       NULL},
      {"slurm", 0, 0, flag, &typed->slurm, "With -p: judge the functions in job arrays of Slurm",
       NULL},
      {"slurm-task", 0, G_OPTION_FLAG_HIDDEN, one, &typed->slurm_task, NULL, NULL},
      G_OPTION_ENTRY_NULL};
  g_option_context_add_main_entries(context, table, NULL);
}

void typed_project_clear(TypedProject *typed) {
  g_free(typed->build);
  g_free(typed->config);
  g_free(typed->cache);
  g_free(typed->baseline);
  g_free(typed->new_baseline);
  g_free(typed->slurm_task);
}

static const char *find_conflict(Arena *arena, const TypedProject *typed,
                                 const CheckOptions *check) {
  const struct {
    const char *option;
    bool is_given, needs_project;
  } options[] = {{"--config", typed->config, true},
                 {"--list", typed->list, true},
                 {"--baseline", typed->baseline, true},
                 {"--write-baseline", typed->new_baseline, true},
                 {"--cache", typed->cache, true},
                 {"--no-cache", typed->no_cache, true},
                 {"--statistics", typed->statistics, true},
                 {"--slurm", typed->slurm || typed->slurm_task, true},
                 {"--each", check->each, false},
                 {"--session", check->session_file, false},
                 {"--certificate", check->certificate_file, false}};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
    if (options[i].is_given && options[i].needs_project != (typed->build != NULL))
      return arena_format(arena, "%s %s", options[i].option,
                          typed->build ? "cannot be used with -p" : "needs -p");
  if (typed->no_cache && (typed->cache || typed->slurm))
    return "--no-cache cannot be used with --cache or --slurm";
  if (typed->new_baseline &&
      (check->files.count || check->names.count || check->question.parse_only))
    return "--write-baseline needs a verdict on every function of the project";
  if (g_strcmp0(typed->build, "") == 0 || g_strcmp0(typed->cache, "") == 0)
    return "-p and --cache need the name of a folder";
  return NULL;
}

static const char *copy(Arena *arena, const char *text) {
  return text ? arena_string(arena, text) : NULL;
}

const char *typed_project_read(Arena *arena, const TypedProject *typed, CheckOptions *check) {
  ProjectOptions *project = &check->project;
  project->build_folder = copy(arena, typed->build);
  if (typed->build && g_str_has_suffix(typed->build, "compile_commands.json")) {
    g_autofree char *folder = g_path_get_dirname(typed->build);
    project->build_folder = copy(arena, folder);
  }
  project->config_file = copy(arena, typed->config);
  project->cache_folder = copy(arena, typed->cache);
  project->baseline_file = copy(arena, typed->baseline);
  project->new_baseline_file = copy(arena, typed->new_baseline);
  project->slurm_job = copy(arena, typed->slurm_task);
  project->uses_no_cache = typed->no_cache;
  project->lists_functions = typed->list;
  project->shows_statistics = typed->statistics;
  project->uses_slurm = typed->slurm;
  // A task has one processor, unless Slurm was asked for more.
  const char *processors = g_getenv("SLURM_CPUS_PER_TASK");
  if (typed->slurm_task) check->jobs = processors ? MAX((int)strtol(processors, NULL, 10), 1) : 1;
  return find_conflict(arena, typed, check);
}
