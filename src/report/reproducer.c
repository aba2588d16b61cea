#include "report/reproducer_parts.h"

#include "report/excerpt.h"

static const char BASICS[] =
    "typedef struct { unsigned long long low, high; } reproducer_bits;\n"
    "#define REPRODUCER_AS(type, bits) \\\n"
    "  ((union { reproducer_bits reproducer_in; type reproducer_out; }){bits}.reproducer_out)\n\n"
    "void reproducer_exit(int) __asm__(\"exit\");\n"
    "int reproducer_print(int, const char *, ...) __asm__(\"dprintf\");\n"
    "static __attribute__((unused)) void reproducer_give_up(const char *reason) {\n"
    "  reproducer_print(2, \"not reproduced: %%s\\n\", reason);\n"
    "  reproducer_exit(0);\n"
    "}\n\n"
    "/* ASan gives an empty block one byte. */\n"
    "void __asan_poison_memory_region(const volatile void *, __SIZE_TYPE__) "
    "__attribute__((weak));\n"
    "static void *reproducer_guard(void *block, __SIZE_TYPE__ size) {\n"
    "  if (block && !size && __asan_poison_memory_region) __asan_poison_memory_region(block, 1);\n"
    "  return block;\n"
    "}\n\n"
    "const char *__asan_default_options(void) {\n"
    "  return \"detect_leaks=%d:detect_stack_use_after_return=1:allocator_may_return_null=1:\"\n"
    "         \"hard_rss_limit_mb=2048\";\n"
    "}\n\n";

// A run may leak and then go on for ever. Stale words on the stack would hide a leak, so the stack
// does not count.
static const char LEAK_CHECK[] =
    "const char *__lsan_default_options(void) { return \"use_stacks=0:use_registers=0\"; }\n"
    "void __lsan_do_leak_check(void);\n"
    "static void reproducer_check_leaks(void) {\n"
    "  __lsan_do_leak_check();\n"
    "  reproducer_give_up(\"LeakSanitizer found no leak\");\n"
    "}\n"
    "void *reproducer_signal(int, void (*)(void)) __asm__(\"signal\");\n"
    "unsigned reproducer_alarm(unsigned) __asm__(\"alarm\");\n"
    "static __attribute__((constructor)) void reproducer_set_alarm(void) {\n"
    "  reproducer_signal(14, reproducer_check_leaks);\n"
    "  reproducer_alarm(2);\n"
    "}\n\n";

static const char *compiler_for(Property property) {
  switch (property) {
  case PROPERTY_INITIALIZATION: return "clang -fsanitize=memory -fno-sanitize-memory-param-retval";
  case PROPERTY_LEAKS:
  case PROPERTY_TERMINATION: return "gcc -fsanitize=address";
  default:
    return "gcc -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all "
           "-fno-sanitize=alignment,nonnull-attribute -ftrivial-auto-var-init=pattern";
  }
}

// One word for the shell, with nothing in it that could end a line or a comment.
static void append_word(GString *out, const char *word) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=,./:@%";
  g_string_append_c(out, ' ');
  if (*word && !word[strspn(word, plain)]) {
    g_string_append(out, word);
    return;
  }
  g_string_append(out, "$'");
  for (const char *at = word; *at; at++)
    if (g_ascii_isprint(*at) && !strchr("*?'\\", *at)) g_string_append_c(out, *at);
    else g_string_append_printf(out, "\\%03o", (unsigned char)*at);
  g_string_append_c(out, '\'');
}

static void append_comment_line(GString *out, const char *text) {
  g_autoptr(GString) line = g_string_new(NULL);
  excerpt_append_printable(line, 0, text, strlen(text));
  g_string_replace(line, "*/", "* /", 0);
  g_string_append_printf(out, "   %s.\n", line->str);
}

static const char *absolute(const Writer *writer, const char *path) {
  if (g_path_is_absolute(path)) return path;
  return arena_format(writer->arena, "%s/%s", writer->build->folder, path);
}

// #include has no escapes, so an unusual path goes on the command line.
static bool fits_directive(const char *path) {
  return !path[strcspn(path, "\"\r\n")] && !strstr(path, "??");
}

static void append_compiler(GString *out, const Writer *writer, const Strings *flags) {
  g_string_append_printf(out, " && %s", compiler_for(writer->property));
  for (int i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i];
    if (!strcmp(flag, "-o") || !strcmp(flag, "-MF") || !strcmp(flag, "-MT") || !strcmp(flag, "-MQ"))
      i++;
    else if (strcmp(flag, "-c") != 0 && !g_str_has_prefix(flag, "-M") &&
             !g_str_has_prefix(flag, "-o"))
      append_word(out, flag);
  }
  g_string_append(out, " -g -O0 -w -fno-builtin-memcpy");
  // Tentative definitions must merge, though ASan then cannot guard them.
  if (writer->build->files.count > 1) g_string_append(out, " -fcommon");
}

// Returns what to link beside the reproducer. A file is compiled first if it has flags of its own,
// or symbols to export.
static Strings append_other_files(GString *out, const Writer *writer, const char *binary) {
  const Build *build = writer->build;
  Strings others = {0};
  for (int i = 0; i < build->files.count; i++) {
    if (build->files.items[i] == writer->source) continue;
    const char *file = absolute(writer, build->files.items[i]);
    g_autoptr(GString) exports = g_string_new(NULL);
    vec_each (export, &writer->exports)
      if (export->file == build->files.items[i])
        append_word(exports, arena_format(writer->arena, "--globalize-symbol=%s", export->name));
    if (build->flags_by_file || exports->len) {
      append_compiler(out, writer,
                      build->flags_by_file ? &build->flags_by_file[i] : &build->compiler_flags);
      g_string_append(out, " -c -xc");
      append_word(out, file);
      g_string_append(out, " -o");
      append_word(out, file = arena_format(writer->arena, "%s-%d.o", binary, i));
    }
    if (exports->len) {
      g_string_append_printf(out, " && objcopy%s", exports->str);
      append_word(out, file);
    }
    vec_push(writer->arena, &others, file);
  }
  return others;
}

static void append_command(GString *out, const Writer *writer, const char *path) {
  const Build *build = writer->build;
  const char *source = absolute(writer, writer->source);
  const char *binary = arena_format(writer->arena, "%.*s", (int)strlen(path) - 2, path);
  g_string_append(out, "   cd");
  append_word(out, build->folder);
  Strings others = append_other_files(out, writer, binary);
  append_compiler(out, writer, &build->compiler_flags);
  if (!fits_directive(source)) {
    g_string_append(out, " -include");
    append_word(out, source);
  }
  append_word(out, path);
  vec_each (file, &others) append_word(out, *file);
  // A function that has no body is one that this run does not call.
  g_string_append(out, " -lm -no-pie -Wl,--unresolved-symbols=ignore-all,--wrap=main");
  vec_each (name, &writer->wrapped)
    append_word(out, arena_format(writer->arena, "-Wl,--wrap=%s", *name));
  g_string_append(out, " -o");
  append_word(out, binary);
  g_string_append(out, " &&\n  ");
  append_word(out, binary);
  g_string_append_c(out, '\n');
}

static void append_heading(GString *out, const Writer *writer, const Finding *finding,
                           const char *path) {
  Arena *arena = writer->arena;
  Position place = finding->position;
  g_string_append(out, "/* A counterexample from Surefoot.\n\n");
  append_comment_line(out,
                      arena_format(arena, "%s:%d:%d: %s [%s]", place.file, place.line, place.column,
                                   finding->message, property_name(finding->property)));
  append_comment_line(out, arena_format(arena, "In %s%s%s", writer->input->function->name,
                                        finding->input ? ", when " : "",
                                        finding->input ? finding->input : ""));
  if (writer->limit)
    append_comment_line(out, arena_format(arena, "It may not show, because %s", writer->limit));
  g_string_append(out, "\n   To build and run it, in bash:\n");
  append_command(out, writer, path);
  g_string_append(out, "*/\n\n");
}

// A function of a header is reached through the first file.
static const char *choose_source(const Build *build, const Function *function) {
  vec_each (file, &build->files)
    if (g_strcmp0(*file, function->position.file) == 0) return *file;
  return build->files.items[0];
}

Reproducer reproducer_make(Arena *arena, const Program *program, const Judgement *judgement,
                           const Build *build, const char *path) {
  const Finding *finding = &judgement->findings.items[0];
  g_autoptr(GString) prologue = g_string_new(NULL);
  g_autoptr(GString) body = g_string_new(NULL);
  Writer writer = {arena,
                   program,
                   judgement->counterexample,
                   finding->property,
                   build,
                   choose_source(build, judgement->function),
                   prologue,
                   body,
                   .limit = NULL};
  // A block that a contract leaves out is still held, so no leak checker would see it.
  if (reproducer_is_at_clause(judgement->function, finding->position))
    writer.property = PROPERTY_CONTRACTS;
  Rehearsal rehearsal = reproducer_rehearse(&writer);
  if (rehearsal.needs_others && writer.property != PROPERTY_INITIALIZATION)
    writer_limit(
        &writer,
        "it depends on a value that plain C cannot choose, such as an "
        "uninitialised or volatile one, an order of evaluation, or a result of input or output");
  if (rehearsal.is_silent)
    writer_limit(&writer, "the sanitizers do not look for this kind of fault");
  if (rehearsal.ends_in_other_fault)
    writer_limit(&writer, "a fault that was not checked ends the run before leaks are looked for");
  if (writer.property == PROPERTY_CONTRACTS && !program->theory)
    writer_limit(&writer, "compiled code does not check that what is acquired is released");
  if (build->math_integers)
    writer_limit(&writer, "its integers are unbounded, and those of compiled code are not");
  g_string_append_printf(prologue, BASICS, writer.property == PROPERTY_LEAKS);
  if (writer.property == PROPERTY_LEAKS) g_string_append(prologue, LEAK_CHECK);
  reproducer_write_choices(&writer, rehearsal.choices.items, rehearsal.choices.count);
  reproducer_write_call(&writer, rehearsal.lost_input, rehearsal.drops_result);
  if (program->theory) reproducer_write_outcome(&writer, finding);

  g_autoptr(GString) out = g_string_new(NULL);
  append_heading(out, &writer, finding, path);
  g_string_append(out, prologue->str);
  const char *source = absolute(&writer, writer.source);
  if (fits_directive(source)) g_string_append_printf(out, "#include \"%s\"\n\n", source);
  g_string_append_printf(out, "int __wrap_main(void) {\n%s  return 0;\n}\n", body->str);
  return (Reproducer){arena_string(arena, out->str), writer.limit};
}
