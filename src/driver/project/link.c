#include "driver/project/link.h"

static void *find(GHashTable *table, const Object *object, const char *name) {
  g_autofree char *key = g_strconcat(object->target, " ", name, NULL);
  return g_hash_table_lookup(table, key);
}

static void enter(GHashTable *table, const Object *object, const char *name, void *value) {
  g_hash_table_insert(table, g_strconcat(object->target, " ", name, NULL), value);
}

static Name *intern_name(Link *link, const Object *object, const char *text) {
  Name *name = find(link->names, object, text);
  if (!name) enter(link->names, object, text, name = arena_one(link->arena, Name));
  return name;
}

// Every unit that includes a header has its inline functions.
static bool repeats_inline(const Name *name, const Piece *piece) {
  if (piece->strength != STRENGTH_INLINE) return false;
  vec_each (known, &name->definitions)
    if ((*known)->strength == STRENGTH_INLINE && !(*known)->object->has_main &&
        g_str_equal(piece_position(*known).file, piece_position(piece).file))
      return true;
  return false;
}

static bool repeats_contract(const Name *name, const Piece *piece) {
  vec_each (known, &name->annotated)
    if (g_str_equal((*known)->contract, piece->contract))
      return !piece->object->compilation->holds_contracts;
  return false;
}

static void add_named(Link *link, Piece *piece) {
  Name *name = piece->entry = intern_name(link, piece->object, piece->name);
  if (piece->contract && !repeats_contract(name, piece))
    vec_push(link->arena, &name->annotated, piece);
  if (piece->takes_pack) {
    if (piece_is_users(piece)) vec_push(link->arena, &name->packs, piece);
  } else if (piece_is_users(piece)) {
    if (!repeats_inline(name, piece)) vec_push(link->arena, &name->definitions, piece);
  } else if (piece->strength == STRENGTH_MODEL || piece->strength == STRENGTH_SYSTEM_INLINE) {
    if (!name->library || name->library->strength < piece->strength) name->library = piece;
  } else {
    Piece **declared = &name->declared[piece->is_intrinsic];
    if (!*declared || (*declared)->size < piece->size) *declared = piece;
  }
}

static void add_object(Link *link, Object *object) {
  link->main_count += object->has_main;
  link->has_common_constructor |= object->has_constructor && !object->has_main;
  vec_each (name, &object->assumed) intern_name(link, object, *name)->is_assumed = true;
  vec_each (name, &object->elsewhere) intern_name(link, object, *name)->is_assumed = true;
  vec_each (piece, &object->pieces) {
    piece->shared = NULL;
    if (piece->visibility == VISIBLE_BY_NAME) add_named(link, piece);
    if (piece->kind == PIECE_LAYOUT && !find(link->records, object, piece->name))
      enter(link->records, object, piece->name, piece);
  }
  bool is_first = object->at_exit >= 0;
  vec_each (known, &link->at_exits)
    is_first &= !g_str_equal((*known)->object->target, object->target);
  if (is_first) vec_push(link->arena, &link->at_exits, &object->pieces.items[object->at_exit]);
}

static void find_view(Link *link, Object *object) {
  object->view = NULL;
  object->overrides = (Strings){0};
  if (!object->has_main || link->main_count == 1) return;
  object->view = link->plain_view;
  vec_each (piece, &object->pieces) {
    const Name *name = piece->entry;
    if (!name || !piece_is_users(piece) || g_str_equal(piece->name, "main")) continue;
    if (name->definitions.count > 1 || name->is_assumed || name->declared[0] || name->library)
      object->view = object;
    if (name->is_assumed) vec_push(link->arena, &object->overrides, piece->name);
  }
}

static void add_allocators(Link *link, Object *object) {
  if (object->has_main && link->main_count > 1) return;
  vec_each (piece, &object->pieces) {
    const char *obstacle = NULL;
    Piece *taken = piece->is_taken ? link_piece(link, NULL, piece, NULL, &obstacle) : NULL;
    if (!taken || !taken->allocator_type) continue;
    Pieces *known = &link->allocators;
    int index = 0;
    while (index < known->count &&
           !g_str_equal(known->items[index]->allocator_type, taken->allocator_type))
      index++;
    if (index == known->count) vec_push(link->arena, known, taken);
    else if (taken->body_size < known->items[index]->body_size) known->items[index] = taken;
  }
}

void link_objects(Arena *arena, const Objects *objects, Link *link) {
  *link = (Link){.arena = arena,
                 .plain_view = arena_one(arena, Object),
                 .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .shared = g_hash_table_new(digest_hash, digest_equal)};
  vec_each (object, objects)
    if (*object) add_object(link, *object);
  vec_each (object, objects) {
    if (!*object) continue;
    find_view(link, *object);
    add_allocators(link, *object);
  }
  link->has_chosen = false;
}

void link_free(Link *link) {
  g_hash_table_unref(link->names);
  g_hash_table_unref(link->records);
  g_hash_table_unref(link->shared);
}

bool objects_have_function(const Objects *objects, const char *name) {
  vec_each (object, objects)
    for (int i = 0; *object && i < (*object)->pieces.count; i++) {
      const Piece *piece = &(*object)->pieces.items[i];
      if (piece->kind == PIECE_FUNCTION && g_str_equal(piece->name, name)) return true;
    }
  return false;
}

// The choice among the definitions of a name.
typedef struct {
  Link *link;
  const Name *name;
  const Object *user; // NULL in the library
  const Object *home; // the unit with the program's `main`, if that is known
  Strength strength;  // of the strongest that are visible
} Choice;

// Since version 10, gcc merges tentative definitions only when asked to.
static Strength strength_of(const Piece *piece) {
  return piece->strength == STRENGTH_TENTATIVE && !piece->object->compilation->has_common
             ? STRENGTH_DEFINED
             : piece->strength;
}

// One test program's own `malloc` is not that of the library that it tests.
static bool is_visible(const Choice *choice, const Piece *definition) {
  return !definition->object->has_main || definition->object == choice->home ||
         choice->link->main_count == 1 || (!choice->home && !choice->name->is_assumed);
}

static bool is_candidate(const Choice *choice, const Piece *definition) {
  return is_visible(choice, definition) && strength_of(definition) == choice->strength;
}

static int common_folders(const char *a, const char *b) {
  int count = 0;
  for (; *a && *a == *b; a++, b++) count += *a == '/';
  return count;
}

// NULL if there is a tie.
static Piece *nearest(const Choice *choice, bool takes_mains) {
  const Object *from = choice->user ? choice->user : choice->home;
  Piece *best = NULL;
  int most = -1;
  vec_each (each, &choice->name->definitions) {
    const Object *object = (*each)->object;
    if (!is_candidate(choice, *each) || (object->has_main && !takes_mains)) continue;
    int common = from && from->compilation
                     ? common_folders(from->compilation->output, object->compilation->output)
                     : 0;
    if (common >= most) best = common > most ? *each : NULL;
    most = MAX(most, common);
  }
  return best;
}

// NULL if no definition is visible, or if it sets `is_ambiguous`.
static Piece *choose(Link *link, const Name *name, const Object *user, const Object *view,
                     bool *is_ambiguous) {
  Choice choice = {link, name, user, user && user->has_main ? user : view, STRENGTH_DECLARED};
  vec_each (each, &name->definitions)
    if (is_visible(&choice, *each)) choice.strength = MAX(choice.strength, strength_of(*each));
  Piece *largest = NULL, *own = NULL, *homes = NULL;
  int count = 0;
  vec_each (each, &name->definitions) {
    if (!is_candidate(&choice, *each)) continue;
    count++;
    if (!largest || (*each)->size > largest->size) largest = *each;
    if ((*each)->object == user) own = *each;
    if ((*each)->object == choice.home) homes = *each;
  }
  if (count < 2 || choice.strength < STRENGTH_DEFINED) return largest;
  if (own || homes) return own ? own : homes;
  Piece *chosen = nearest(&choice, true);
  if (!chosen) chosen = nearest(&choice, false);
  link->has_chosen |= chosen != NULL;
  *is_ambiguous = !chosen;
  return chosen;
}

static int compare_texts(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_elsewhere(Link *link, const Object *object, const Strings *names, Strings *found) {
  vec_each (name, names) {
    bool is_ambiguous = false;
    const Piece *piece =
        choose(link, find(link->names, object, *name), object, NULL, &is_ambiguous);
    if (is_ambiguous || (piece && piece->object != object)) vec_push(link->arena, found, *name);
  }
}

Strings link_find_elsewhere(Link *link, const Object *object) {
  Strings found = {0};
  add_elsewhere(link, object, &object->elsewhere, &found);
  add_elsewhere(link, object, &object->assumed, &found);
  if (found.count) qsort(found.items, (size_t)found.count, sizeof(char *), compare_texts);
  return found;
}

static Piece *share(Link *link, Piece *piece) {
  if (piece->shared) return piece->shared;
  Piece *record =
      piece->kind == PIECE_OPAQUE_LAYOUT ? find(link->records, piece->object, piece->name) : NULL;
  if (record) return piece->shared = share(link, record);
  Piece *candidate = piece;
  if (piece->kind == PIECE_DERIVED_TYPE) {
    GChecksum *sum = digest_start();
    digest_add(sum, &piece->identity);
    digest_add(sum, &share(link, piece_reference(piece, 0))->identity);
    candidate = arena_copy(link->arena, piece, sizeof *piece);
    candidate->identity = digest_finish(sum);
  }
  piece->shared = g_hash_table_lookup(link->shared, &candidate->identity);
  if (piece->shared) return piece->shared;
  g_hash_table_insert(link->shared, &candidate->identity, candidate);
  return piece->shared = candidate->shared = candidate;
}

// Scalars that differ are converted at the call, as they are through a cast pointer.
static bool agrees(const Piece *used, const Piece *defined) {
  if (used->kind != defined->kind) return false;
  if (used->kind != PIECE_FUNCTION) return true;
  if (used->takes_pack && defined->parameter_count > used->parameter_count - !defined->takes_pack)
    return false;
  if (defined->takes_pack && defined->parameter_count != used->parameter_count) return false;
  return g_str_equal(used->aggregates, defined->aggregates);
}

static Piece *link_undefined(Link *link, Piece *piece, const char **obstacle) {
  const Name *name = piece->entry;
  if (piece->takes_pack && piece->has_code) return share(link, piece);
  // A model may have been lowered in the unit of another program, which replaces what it calls.
  bool is_foreign = piece_is_users(piece);
  Piece *found = name->library ? name->library : name->declared[piece->is_intrinsic || is_foreign];
  if (!found && is_foreign)
    *obstacle = arena_format(link->arena, "'%s', which only some programs replace,", piece->name);
  if (!found || found->kind != piece->kind) return piece;
  if (found->kind == PIECE_GLOBAL && found->strength == STRENGTH_ELSEWHERE && !found->size)
    *obstacle = arena_format(link->arena, "'%s', whose size is not known", piece->name);
  return found;
}

Piece *link_piece(Link *link, const Piece *user, Piece *piece, const Object *view,
                  const char **obstacle) {
  if (piece->visibility == VISIBLE_IN_UNIT) return piece;
  if (piece->visibility != VISIBLE_BY_NAME) return share(link, piece);
  const Object *from = !user || piece_is_users(user) ? piece->object : NULL;
  if (from && piece->strength == STRENGTH_DEFINED) return piece;
  bool is_ambiguous = false;
  Piece *found = choose(link, piece->entry, from, view, &is_ambiguous);
  if (is_ambiguous) {
    *obstacle = arena_format(link->arena, "'%s', which several files define,", piece->name);
    return piece;
  }
  if (!found) return link_undefined(link, piece, obstacle);
  if (found->kind == PIECE_ALIAS) found = piece_reference(found, 0);
  else if (piece->takes_pack)
    vec_each (pack, &piece->entry->packs)
      if ((*pack)->object == found->object) found = *pack;
  if (agrees(piece, found)) return found;
  *obstacle =
      arena_format(link->arena, "a use that does not match the definition of '%s'", piece->name);
  return piece;
}
