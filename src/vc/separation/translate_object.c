// Points-to formulas: of one object, of an array, and of each object in a set.
#include "vc/separation/translate.h"

#include <stdlib.h>

enum { MOST_MEMBERS = 128 };

typedef struct {
  Translator *translator;
  MemberVisitor visit;
  void *context;
  int count;
} Walk;

// The part of an object that a key such as `next`, `pair.left` or `items[2]` names.
static const Layout *follow_key(Translator *translator, const Acsl *key, const Layout *layout,
                                int64_t *offset) {
  if (key->kind == ACSL_MEMBER || key->kind == ACSL_INDEX)
    layout = follow_key(translator, part_of(key, 0), layout, offset);
  if (key->kind == ACSL_NAME || key->kind == ACSL_MEMBER)
    return translate_field(translator, key, layout, offset)->layout;
  const Acsl *index = key->kind == ACSL_INDEX ? part_of(key, 1) : NULL;
  if (!index || index->kind != ACSL_NUMBER || layout->kind != LAYOUT_ARRAY ||
      !layout->target->size || num_sign(index->value) < 0 ||
      num_compare(index->value, num(layout->size / layout->target->size)) >= 0)
    translate_reject(translator, key, "this names no member of the object");
  *offset += num_int64(index->value) * layout->target->size;
  return layout->target;
}

// `value` is `_` for all of an object that has no parts of its own.
static void walk_object(Walk *walk, int64_t offset, const Layout *layout, const Acsl *value) {
  Translator *translator = walk->translator;
  bool is_any = is_written(value, ACSL_NAME, "_");
  if (is_written(value, ACSL_NAME, "?")) return;
  if (++walk->count > MOST_MEMBERS)
    translate_reject(translator, value, "an object may have values for %d members at most",
                     MOST_MEMBERS);
  if (value->kind == ACSL_RECORD) {
    vec_each (entry, &value->parts) {
      int64_t own = offset;
      const Layout *member = follow_key(translator, part_of(*entry, 0), layout, &own);
      walk_object(walk, own, member, part_of(*entry, 1));
    }
  } else if (is_any && layout->kind == LAYOUT_STRUCT) {
    vec_each (field, &layout->fields) {
      if (field->shift)
        translate_reject(translator, value, "bit-fields are not supported in a heap contract");
      walk_object(walk, offset + field->offset, field->layout, value);
    }
  } else if (is_any && layout->kind == LAYOUT_ARRAY && layout->target->size) {
    for (int64_t at = 0; at < layout->size; at += layout->target->size)
      walk_object(walk, offset + at, layout->target, value);
  } else {
    translate_scalar(translator, value, layout);
    walk->visit(walk->context, offset, layout, is_any ? NULL : value);
  }
}

void translate_members(Translator *translator, const Acsl *points_to, MemberVisitor visit,
                       void *context) {
  const Layout *layout = translate_pointer(translator, part_of(points_to, 0)).type.layout->target;
  walk_object(&(Walk){translator, visit, context, 0}, 0, layout, part_of(points_to, 1));
}

typedef struct {
  SepMember member;
  FoTerm *value; // NULL for `_`
} Entry;

typedef struct {
  Translator *translator;
  VEC(Entry) entries;
} Entries;

static void add_entry(void *context, int64_t offset, const Layout *layout, const Acsl *value) {
  Entries *all = context;
  FoTerm *term = value ? translate_as(all->translator, value, (AcslType){.layout = layout}) : NULL;
  vec_push(all->translator->logic->arena, &all->entries, {{offset, layout->scalar}, term});
}

static int compare_entries(const void *a, const void *b) {
  int64_t left = ((const Entry *)a)->member.offset, right = ((const Entry *)b)->member.offset;
  return (left > right) - (left < right);
}

// Sets the values in the order of the members.
static const SepShape *translate_shape(Translator *translator, const Acsl *points_to,
                                       FoTerms *values) {
  Arena *arena = translator->logic->arena;
  Entries all = {.translator = translator};
  translate_members(translator, points_to, add_entry, &all);
  if (all.entries.count)
    qsort(all.entries.items, (size_t)all.entries.count, sizeof(Entry), compare_entries);
  SepShape *shape = arena_one(arena, SepShape);
  shape->size = translate_pointer(translator, part_of(points_to, 0)).type.layout->target->size;
  shape->is_heap = points_to->is_heap;
  int64_t end = 0;
  vec_each (entry, &all.entries) {
    if (entry->member.offset < end)
      translate_reject(translator, points_to, "two of these members overlap");
    end = entry->member.offset + scalar_bytes(entry->member.type, 0);
    vec_push(arena, &shape->members, entry->member);
    vec_push(arena, values, entry->value);
  }
  return shape;
}

static FoTerm *add_variable(FoLogic *logic, SepCase *made, const char *name, FoSort *sort) {
  vec_push(logic->arena, &made->variables, fo_variable(logic, name, sort));
  return *vec_last(&made->variables);
}

static FoTerm *for_all(FoLogic *logic, FoTerm *variable, FoTerm *condition, FoTerm *formula) {
  return fo_bind(logic, FO_FORALL, fo_terms(logic, variable),
                 fo_binary(logic, FO_IMPLIES, condition, formula));
}

const SepShape *translate_element(Translator *translator, const Acsl *where, const Layout *layout) {
  Entries all = {.translator = translator};
  walk_object(&(Walk){translator, add_entry, &all, 0}, 0, layout,
              &(Acsl){ACSL_NAME, where->position, .text = "_"});
  if (!all.entries.count) translate_reject(translator, where, "'%s' holds no values", layout->name);
  SepShape *shape = arena_one(translator->logic->arena, SepShape);
  shape->size = layout->size;
  vec_each (entry, &all.entries) vec_push(translator->logic->arena, &shape->members, entry->member);
  return shape;
}

// `qualifier` is "raw", "zeroed" or "".
static void add_member_maps(FoLogic *logic, SepCase *made, SepAtom *array, const char *qualifier) {
  FoTerm *contents =
      add_variable(logic, made, "contents", fo_sort_map(logic, logic->integer, logic->integer));
  FoTerm *initialised = strcmp(qualifier, "raw") == 0
                            ? add_variable(logic, made, "initialised",
                                           fo_sort_map(logic, logic->integer, logic->boolean))
                            : fo_map_constant(logic, logic->integer, logic->truth);
  vec_push(logic->arena, &array->terms, contents);
  vec_push(logic->arena, &array->terms, initialised);
  if (strcmp(qualifier, "zeroed") != 0) return;
  FoTerm *any = fo_variable(logic, "i", logic->integer);
  FoTerm *is_zero =
      sep_equal(logic, fo_select(logic, contents, any), integer_number(logic, num(0)));
  sep_claims_add(logic, &made->claims,
                 (SepClaim){for_all(logic, any,
                                    sep_is_index(logic, any, sep_term(array, SEP_LENGTH)), is_zero),
                            .origin = array->origin});
}

static SepCase translate_array(Translator *translator, const Acsl *points_to) {
  FoLogic *logic = translator->logic;
  const Acsl *array = part_of(points_to, 1);
  Typed address = translate_term(translator, part_of(points_to, 0), NULL);
  if (!type_is_pointer(address.type) || !array->type.layout || part_of(array, 1))
    translate_reject(translator, points_to, "this kind of array is not supported with data");
  SepCase made = {0};
  FoTerm *length = is_written(part_of(array, 0), ACSL_NAME, "_")
                       ? add_variable(logic, &made, "length", logic->integer)
                       : translate_as(translator, part_of(array, 0), integer_type);
  SepAtom atom = {SEP_ARRAY, fo_terms(logic, address.term, length),
                  .shape = translate_element(translator, array, array->type.layout),
                  .origin = translate_origin(translator, points_to)};
  for (int i = 0; i < atom.shape->members.count; i++)
    add_member_maps(logic, &made, &atom, array->text);
  sep_atoms_add(logic, &made.atoms, sep_atom(logic, atom));
  // Even an empty one is somewhere, as the checker of shapes takes it to be.
  sep_claims_add(logic, &made.claims,
                 (SepClaim){sep_less(logic, integer_number(logic, num(0)), address.term),
                            .origin = atom.origin});
  if (points_to->is_heap) {
    SepAtom block = {SEP_BLOCK, fo_terms(logic, address.term, sep_atom_size(logic, &atom)),
                     .origin = atom.origin};
    sep_atoms_add(logic, &made.atoms, sep_atom(logic, block));
  }
  bool is_known = array->type.layout->kind == LAYOUT_SCALAR;
  vec_each (shape, &translator->theory->shapes) is_known |= sep_shape_equal(*shape, atom.shape);
  if (!is_known) vec_push(logic->arena, &translator->theory->shapes, atom.shape);
  return made;
}

SepCase translate_string(Translator *translator, const Acsl *use) {
  FoLogic *logic = translator->logic;
  const Layout *character = translate_pointer(translator, part_of(use, 0)).type.layout->target;
  if (character->kind != LAYOUT_SCALAR || character->size != 1)
    translate_reject(translator, use, "this is no pointer to characters");
  Acsl any = {ACSL_NAME, use->position, .text = "_"};
  Acsl array = {ACSL_ARRAY, use->position, "", .parts = {(Acsl *[]){&any, NULL}, 2, 2},
                .type.layout = character};
  SepCase made =
      translate_array(translator, &(Acsl){ACSL_POINTS_TO, use->position, use->text,
                                          .parts = {(Acsl *[]){part_of(use, 0), &array}, 2, 2},
                                          .is_heap = *use->text == 'h'});
  const SepAtom *bytes = made.atoms.items[0];
  FoTerm *zero = integer_number(logic, num(0)), *index = fo_variable(logic, "i", logic->integer),
         *last = sep_shift(logic, sep_term(bytes, SEP_LENGTH), -1),
         *contents = sep_term(bytes, sep_contents(0));
  FoTerm *ends = sep_and(logic, sep_at_most(logic, zero, last),
                         sep_equal(logic, fo_select(logic, contents, last), zero));
  FoTerm *goes_on =
      for_all(logic, index, sep_is_index(logic, index, last),
              fo_not(logic, sep_equal(logic, fo_select(logic, contents, index), zero)));
  sep_claims_add(logic, &made.claims,
                 (SepClaim){sep_and(logic, ends, goes_on), .origin = bytes->origin});
  return made;
}

SepCase translate_points_to(Translator *translator, const Acsl *points_to) {
  FoLogic *logic = translator->logic;
  if (part_of(points_to, 1)->kind == ACSL_ARRAY) return translate_array(translator, points_to);
  SepCase made = {0};
  FoTerms values = {0};
  const SepShape *shape = translate_shape(translator, points_to, &values);
  vec_each (value, &values)
    if (!*value) *value = add_variable(logic, &made, "value", logic->integer);
  made.atoms =
      sep_shape_atoms(logic, shape, translate_pointer(translator, part_of(points_to, 0)).term,
                      values, translate_origin(translator, points_to));
  return made;
}

SepCase translate_family(Translator *translator, const Acsl *quantifier) {
  FoLogic *logic = translator->logic;
  const Acsl *body = part_of(quantifier, 0);
  const Acsl *points_to = is_written(body, ACSL_BINARY, "==>") ? part_of(body, 1) : NULL;
  if (quantifier->binders.count != 1 || !points_to || points_to->kind != ACSL_POINTS_TO ||
      !is_written(part_of(points_to, 0), ACSL_NAME, quantifier->binders.items[0].name) ||
      part_of(points_to, 1)->kind == ACSL_ARRAY)
    translate_reject(
        translator, quantifier,
        "a family of objects must be written as \\forall T *x; condition ==> x |-> {...}");
  FoTerm *object = translate_bind(translator, quantifier->binders.items[0], quantifier->position);
  FoTerm *is_member = translate_as(translator, part_of(body, 0), boolean_type);
  FoTerms values = {0};
  SepAtom family = {SEP_FAMILY, .shape = translate_shape(translator, points_to, &values),
                    .origin = translate_origin(translator, quantifier)};
  translator->bound.count--;
  FoTerm **parts = is_member->arguments.items;
  bool is_set =
      is_member->kind == FO_SELECT && parts[1] == object && !fo_mentions(parts[0], object);
  vec_push(logic->arena, &family.terms,
           is_set ? parts[0] : fo_bind(logic, FO_LAMBDA, fo_terms(logic, object), is_member));
  SepCase made = {0};
  vec_each (value, &values) {
    FoTerm *map =
        add_variable(logic, &made, "member", fo_sort_map(logic, logic->integer, logic->integer));
    vec_push(logic->arena, &family.terms, map);
    if (*value)
      sep_claims_add(logic, &made.claims,
                     (SepClaim){for_all(logic, object, is_member,
                                        sep_equal(logic, fo_select(logic, map, object), *value)),
                                .origin = family.origin});
  }
  sep_atoms_add(logic, &made.atoms, sep_atom(logic, family));
  return made;
}
