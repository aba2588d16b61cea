#include "front/c/comments.h"

#include "front/acsl/parse.h"

typedef struct {
  CXFile file;
  char *text; // with ghost code as C
  size_t length;
  Ints ghosts; // the offsets of the start and the end of each
  Ints inner;  // of the comments within ghost code that are annotations
} Rewritten;

typedef struct {
  Unit *unit;
  Arena *arena;
  Comments *comments;
  VEC(Rewritten) files; // those with annotations; `file` is that of the first unit
  Strings names;        // of those files
  CXFile file;
  const char *text, *end;
} Scan;

static bool starts_with(const char *at, const char *end, const char *text) {
  return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static const char *end_of_line(const char *at, const char *end) {
  for (; at < end && *at != '\n' && *at != '\r'; at++)
    if (*at == '\\') at += starts_with(at, end, "\\\r\n") ? 2 : starts_with(at, end, "\\\n");
  return at;
}

// Past the comment, string or other single character at `at`. `*inside` is where a comment's text
// ends, or NULL if it is none.
static const char *skip_item(const char *at, const char *end, const char **inside) {
  *inside = NULL;
  if (*at == '/' && starts_with(at, end, "//")) return *inside = end_of_line(at, end);
  if (*at == '/' && starts_with(at, end, "/*")) {
    *inside = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
    return *inside ? *inside + 2 : (*inside = end);
  }
  if (*at != '"' && *at != '\'') return at + 1;
  const char *stop = at + 1;
  for (; stop < end && *stop != *at && *stop != '\n'; stop++)
    stop += *stop == '\\' && stop + 1 < end;
  return stop < end && *stop == *at ? stop + 1 : at + 1;
}

// Clauses end in semicolons, which the marks of Doxygen and Splint lack. One that was left out must
// not hide a clause.
static bool is_annotation(const char *at, const char *inside) {
  if (!inside || inside - at < 4 || at[2] != '@' || at[3] == '{' || at[3] == '}') return false;
  if (memchr(at, ';', (size_t)(inside - at))) return true;
  const char *after, *start = acsl_first_word(at + 2, inside, &after);
  g_autofree char *word = g_strndup(start, (size_t)(after - start));
  return acsl_is_keyword(word) && (start > at + 3 || inside[-1] != '@');
}

// Blanks what makes the ghost code a comment, and makes comments of the annotations in it.
static void uncover_ghost(Scan *scan, Rewritten *file, int start, int code, int inside, int end) {
  char *text = file->text;
  for (int i = start; i < end; i++)
    if ((i < code || i >= inside) && !g_ascii_isspace(text[i])) text[i] = ' ';
  int first = -1, last = code;
  for (int i = code; i < inside; i++) {
    if (starts_with(text + i, text + inside, "/@")) {
      char *closing = memmem(text + i + 2, (size_t)(inside - i - 2), "@/", 2);
      if (!closing) break;
      vec_push(scan->arena, &file->inner, i);
      text[i + 1] = *closing = '*';
      i = (int)(closing - text) + 1;
    } else if (text[i] == '@') {
      text[i] = ' ';
    } else if (!g_ascii_isspace(text[i])) {
      const char *comment, *after = skip_item(text + i, text + inside, &comment);
      if (!comment && first < 0) first = i;
      i = (int)(after - text) - 1;
      if (!comment) last = i;
    }
  }
  if (first < 0) return;
  vec_push(scan->arena, &file->ghosts, first);
  vec_push(scan->arena, &file->ghosts, last);
}

static bool open_file(Scan *scan, CXFile file) {
  const Clang *clang = scan->unit->clang;
  CXTranslationUnit handle = scan->unit->handle;
  size_t length;
  scan->file = file;
  scan->text = clang->getFileContents(handle, file, &length);
  scan->end = scan->text ? scan->text + length : NULL;
  return scan->text &&
         !clang->Location_isInSystemHeader(clang->getLocationForOffset(handle, file, 0));
}

static void rewrite_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Scan *scan = data;
  vec_each (known, &scan->files)
    if (known->file == file) return;
  if (!open_file(scan, file)) return;
  const char *text = scan->text, *end = scan->end;
  Rewritten rewritten = {file, .length = (size_t)(end - text)};
  if (!memchr(text, '@', rewritten.length)) return;
  for (const char *at = text, *inside, *next; at < end; at = next) {
    next = skip_item(at, end, &inside);
    if (!is_annotation(at, inside)) continue;
    if (!rewritten.text) rewritten.text = arena_copy(scan->arena, text, rewritten.length);
    const char *after, *word = acsl_first_word(at + 2, inside, &after);
    if (after - word == sizeof "ghost" - 1 && starts_with(word, after, "ghost"))
      uncover_ghost(scan, &rewritten, (int)(at - text), (int)(after - text), (int)(inside - text),
                    (int)(next - text));
  }
  if (!rewritten.text) return;
  const Clang *clang = scan->unit->clang;
  vec_push(scan->arena, &scan->files, rewritten);
  vec_push(scan->arena, &scan->names,
           clang_take_string(clang, scan->arena, clang->getFileName(file)));
}

static CXSourceLocation location_of(const Scan *scan, const char *at) {
  return scan->unit->clang->getLocationForOffset(scan->unit->handle, scan->file,
                                                 (unsigned)(at - scan->text));
}

static Position position_of(const Scan *scan, const char *at) {
  return unit_position(scan->unit, location_of(scan, at));
}

static char *key_of(Position position) {
  return g_strdup_printf("%d:%d:%s", position.line, position.column, position.file);
}

static void close_group(Scan *scan, CommentGroup **group, const char *next) {
  if (!*group) return;
  (*group)->next = position_of(scan, next);
  g_hash_table_insert(scan->comments->groups_by_next, key_of((*group)->next), *group);
  *group = NULL;
}

// Returns where the directive's own text gives way to a comment or to the next line.
static const char *read_directive(Scan *scan, const char *at, CommentGroup **group) {
  const char *line_end = end_of_line(at, scan->end), *after;
  const char *word = acsl_first_word(at + 1, line_end, &after);
  if (starts_with(word, after, "include")) close_group(scan, group, at);
  if (starts_with(word, after, "undef")) {
    word = acsl_first_word(after, line_end, &after);
    vec_push(scan->arena, &scan->comments->undefinitions,
             (Undefinition){arena_format(scan->arena, "%.*s", (int)(after - word), word),
                            comments_order(scan->unit, location_of(scan, at))});
  }
  for (const char *inside, *next; at < line_end; at = next) {
    next = skip_item(at, scan->end, &inside);
    if (is_annotation(at, inside) && !scan->comments->error.message)
      scan->comments->error =
          (Diagnostic){position_of(scan, at), "an annotation within a directive is not supported"};
  }
  return at;
}

// Ghost code must be whole statements or declarations.
static void add_ghost(Scan *scan, const char *first, const char *last) {
  int depth = 0;
  for (const char *at = first, *inside; at <= last && depth >= 0;
       at = skip_item(at, scan->end, &inside))
    depth += (*at == '{') - (*at == '}');
  GhostCode ghost = {position_of(scan, first), position_of(scan, last), false, NULL};
  if ((depth || !strchr(";}", *last)) && !scan->comments->error.message)
    scan->comments->error =
        (Diagnostic){ghost.start, "ghost code must be whole statements or declarations"};
  vec_push(scan->arena, &scan->comments->ghosts, ghost);
}

static int offset_of(const Scan *scan, CXSourceLocation location) {
  unsigned offset;
  scan->unit->clang->getFileLocation(location, NULL, NULL, NULL, &offset);
  return (int)offset;
}

static void read_file(Scan *scan, const Rewritten *file) {
  const Clang *clang = scan->unit->clang;
  CXSourceRangeList *skipped = clang->getSkippedRanges(scan->unit->handle, scan->file);
  GHashTable *skips = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < skipped->count; i++)
    g_hash_table_insert(
        skips, (void *)(scan->text + offset_of(scan, clang->getRangeStart(skipped->ranges[i]))),
        (void *)(scan->text + offset_of(scan, clang->getRangeEnd(skipped->ranges[i]))));
  clang->disposeSourceRangeList(skipped);
  CommentGroup *group = NULL;
  int ghost = 0, inner = 0;
  for (const char *at = scan->text, *inside, *next; at < scan->end; at = next) {
    int offset = (int)(at - scan->text);
    while (ghost < file->ghosts.count && file->ghosts.items[ghost] < offset) ghost += 2;
    while (inner < file->inner.count && file->inner.items[inner] < offset) inner++;
    if (ghost < file->ghosts.count && file->ghosts.items[ghost] == offset)
      add_ghost(scan, at, scan->text + file->ghosts.items[ghost + 1]);
    next = skip_item(at, scan->end, &inside);
    if (*at == '#') {
      const char *resumed = g_hash_table_lookup(skips, at);
      next = resumed > at ? end_of_line(resumed - 1, scan->end) : read_directive(scan, at, &group);
    } else if (is_annotation(at, inside) ||
               (inside && inner < file->inner.count && file->inner.items[inner] == offset)) {
      if (!group)
        vec_push(scan->arena, &scan->comments->groups,
                 group = arena_one(scan->arena, CommentGroup));
      vec_push(scan->arena, &group->comments,
               (Comment){at + 2, inside, position_of(scan, at + 2),
                         comments_order(scan->unit, location_of(scan, at))});
    } else if (!inside && !g_ascii_isspace(*at)) {
      close_group(scan, &group, at);
    }
  }
  close_group(scan, &group, scan->end);
  g_hash_table_unref(skips);
}

static void visit_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  Scan *scan = data;
  if (g_hash_table_contains(scan->comments->orders, file)) return;
  Order *order = arena_one(scan->arena, Order);
  while (depth--) {
    CXFile including;
    scan->unit->clang->getFileLocation(stack[depth], &including, NULL, NULL, NULL);
    vec_push(scan->arena, order, including ? offset_of(scan, stack[depth]) : -1);
  }
  g_hash_table_insert(scan->comments->orders, file, order);
  if (!open_file(scan, file)) return;
  const Rewritten *rewritten = &(Rewritten){0};
  for (int i = 0; i < scan->files.count; i++)
    if (scan->unit->clang->getFile(scan->unit->handle, scan->names.items[i]) == file)
      rewritten = &scan->files.items[i];
  read_file(scan, rewritten);
}

static int compare_groups(const void *a, const void *b) {
  return order_compare((*(CommentGroup *const *)a)->comments.items->order,
                       (*(CommentGroup *const *)b)->comments.items->order);
}

// NULL, with the reason in `comments`, if ghost code is not C.
static Unit *parse_again(Scan *scan, const Strings *flags) {
  Clang *clang = scan->unit->clang;
  VEC(struct CXUnsavedFile) files = {0};
  open_file(scan, scan->unit->file);
  vec_push(
      scan->arena, &files,
      (struct CXUnsavedFile){clang_take_string(clang, scan->arena, clang->getFileName(scan->file)),
                             scan->text, (size_t)(scan->end - scan->text)});
  for (int i = 0; i < scan->files.count; i++) {
    const Rewritten *file = &scan->files.items[i];
    struct CXUnsavedFile unsaved = {scan->names.items[i], file->text, file->length};
    if (file->file == scan->unit->file) files.items[0] = unsaved;
    else if (file->ghosts.count) vec_push(scan->arena, &files, unsaved);
  }
  int earlier = clang->errors->count;
  Unit *unit = unit_parse_files(clang, files.items, files.count, flags,
                                CXTranslationUnit_DetailedPreprocessingRecord);
  if (unit) return unit;
  Diagnostic error = clang->errors->items[earlier];
  clang->errors->count = earlier;
  scan->comments->error =
      (Diagnostic){error.position, arena_format(scan->arena, "in ghost code: %s", error.message)};
  return NULL;
}

Unit *comments_find(Unit *unit, const Strings *flags) {
  Scan scan = {.unit = unit, .arena = unit->clang->arena};
  unit->clang->getInclusions(unit->handle, rewrite_file, &scan);
  if (!scan.files.count) return unit;
  Comments *comments = scan.comments = arena_one(scan.arena, Comments);
  comments->groups_by_next = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  comments->orders = g_hash_table_new(NULL, NULL);
  comments->macros = g_hash_table_new(g_str_hash, g_str_equal);
  comments->declared = g_hash_table_new(g_str_hash, g_str_equal);
  scan.unit = parse_again(&scan, flags);
  if (!scan.unit) {
    unit->comments = comments;
    return unit;
  }
  unit_dispose(unit);
  scan.unit->comments = comments;
  scan.unit->clang->getInclusions(scan.unit->handle, visit_file, &scan);
  if (comments->groups.count)
    qsort(comments->groups.items, comments->groups.count, sizeof(CommentGroup *), compare_groups);
  return scan.unit;
}

void comments_dispose(Comments *comments) {
  g_hash_table_unref(comments->groups_by_next);
  g_hash_table_unref(comments->orders);
  g_hash_table_unref(comments->macros);
  g_hash_table_unref(comments->declared);
}

CommentGroup *comments_before(const Comments *comments, Position position) {
  if (!position.file) return NULL;
  g_autofree char *key = key_of(position);
  return g_hash_table_lookup(comments->groups_by_next, key);
}

static bool is_after(Position a, Position b) {
  return a.line != b.line ? a.line > b.line : a.column > b.column;
}

bool position_is_within(Position position, Position start, Position end) {
  return position.file == start.file && !is_after(start, position) && !is_after(position, end);
}

GhostCode *comments_ghost_at(const Comments *comments, Position position) {
  vec_each (ghost, &comments->ghosts)
    if (position_is_within(position, ghost->start, ghost->end)) return ghost;
  return NULL;
}

void comments_place_ghost(const Comments *comments, Position position) {
  GhostCode *ghost = comments_ghost_at(comments, position);
  if (ghost && !is_after(position, ghost->start)) ghost->is_placed = true;
}

Order comments_order(const Unit *unit, CXSourceLocation location) {
  CXFile file;
  unsigned offset;
  unit->clang->getFileLocation(location, &file, NULL, NULL, &offset);
  const Order *outer = g_hash_table_lookup(unit->comments->orders, file);
  if (!outer) return (Order){0};
  Order order = *outer;
  order.capacity = order.count; // so that growing it copies it
  vec_push(unit->clang->arena, &order, (int)offset);
  return order;
}

int order_compare(Order a, Order b) {
  for (int i = 0; i < a.count && i < b.count; i++)
    if (a.items[i] != b.items[i]) return a.items[i] < b.items[i] ? -1 : 1;
  return a.count - b.count;
}
