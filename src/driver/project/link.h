// Which piece each reference stands for.
//
// A compilation database does not say which units go into which program. So a unit with a `main` is
// taken to be linked with no other such unit, and a name that still has several definitions means
// the one whose object file is nearest. Where several units have a `main`, each is a view, under
// which all that its functions reach is linked anew.
#pragma once

#include "driver/project/object.h"

typedef VEC(Object *) Objects;
typedef VEC(Piece *) Pieces;

typedef struct Name {
  Pieces definitions, packs; // the user's; `packs` are the copies that take one
  Piece *library;            // a model, or a system header's definition
  Piece *declared[2];        // by whether it is an intrinsic
  Pieces annotated;          // one for each different contract, and those in files of contracts
  bool is_assumed;           // a unit's lowering depends on whether it is defined
} Name;

typedef struct {
  Arena *arena;
  GHashTable *names, *records; // both by target and name
  GHashTable *shared;          // pieces by identity
  int main_count;
  const Object *plain_view;    // an empty unit: the view of each `main` whose unit no other calls
  bool has_common_constructor; // in a unit with no `main`
  Pieces at_exits;             // one for each target that has one
  Pieces allocators;           // of each type, the simplest whose address is taken
  bool has_chosen;             // nearness has decided between definitions
} Link;

// Entries of `objects` may be NULL. The link lives in `arena`, and holds tables until it is freed.
void link_objects(Arena *arena, const Objects *objects, Link *link);
void link_free(Link *link);

// Those of the names that the object assumed or was told of, which another unit defines for it.
Strings link_find_elsewhere(Link *link, const Object *object);

// Whether any unit defines or uses the function.
bool objects_have_function(const Objects *objects, const char *name);

// What a reference to `piece` means in `user`, which may be NULL. If that is not known, returns
// `piece` and sets `obstacle` to a phrase that names the trouble.
Piece *link_piece(Link *link, const Piece *user, Piece *piece, const Object *view,
                  const char **obstacle);

static inline bool piece_is_users(const Piece *piece) {
  return piece->visibility == VISIBLE_IN_UNIT ||
         (piece->visibility == VISIBLE_BY_NAME && piece->strength > STRENGTH_MODEL &&
          piece->strength != STRENGTH_ELSEWHERE);
}
