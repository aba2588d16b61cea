#include "vc/generator.h"

enum { MOST_SHOWN = 24 };

VcState vc_fork(Vc *vc) {
  VcState copy = vc->state;
  if (copy.store.count) vec_unshare(vc->arena, &copy.store);
  else copy.store = (VcStore){0};
  return copy;
}

void vc_assume(Vc *vc, FoTerm *formula) {
  vc->state.facts = prove_assume(vc->logic, vc->state.facts, formula);
}

VcCell *vc_find_cell(const VcStore *store, const MlRegion *region) {
  vec_each (cell, store)
    if (cell->region == region) return cell;
  return NULL;
}

// A reference is shown under its own name, and a record by its fields.
static void show(Vc *vc, ProveShown *shown, const char *name, VcValue value) {
  const MlSymbol *type = ml_type_of(value.region ? value.region->sort : value.term->sort);
  if (!value.region) {
    FoTerm *term =
        type && type->literal ? fo_project(vc->logic, type->logical, value.term) : value.term;
    vec_push(vc->arena, shown, (ProveValue){name, term});
    return;
  }
  const VcCell *cell = vc_find_cell(&vc->state.store, value.region);
  MlSymbols fields = ml_fields_of(value.region->sort);
  for (int i = 0; cell && i < fields.count && shown->count < MOST_SHOWN; i++) {
    const char *field = fields.items[i]->name;
    if (field)
      show(vc, shown,
           strcmp(field, "contents") == 0 ? name : arena_format(vc->arena, "%s.%s", name, field),
           vc_field(vc, (VcFrame){0}, value, fields.items[i]));
  }
}

static ProveShown values_in_scope(Vc *vc) {
  ProveShown shown = {0};
  const VcBinding *binding = vc->scope;
  for (int i = 0; binding && i < MOST_SHOWN; i++, binding = binding->next) {
    const char *name = binding->symbol ? binding->symbol->name : NULL;
    if (name && *name != '\'' && (binding->value.term || binding->value.region))
      show(vc, &shown, name, binding->value);
  }
  return shown;
}

void vc_require(Vc *vc, FoTerm *formula, Position position, const char *failure) {
  if (!vc->state.is_dead && formula != vc->logic->truth)
    vec_push(vc->arena, &vc->unit.goals,
             (ProveGoal){vc->state.facts, formula, position, .failure = failure,
                         .shown = values_in_scope(vc)});
  vc_assume(vc, formula);
}

void vc_trust(Vc *vc, const char *what, const char *name, Position position) {
  if (vc->is_checked)
    vec_push(vc->arena, &vc->tasks.assumptions,
             arena_format(vc->arena, "%s%s at %s:%d", what, name ? name : "", position.file,
                          position.line));
}

VcFrame vc_bind(Vc *vc, VcFrame frame, VcBinding binding) {
  binding.next = frame.bindings;
  frame.bindings = arena_copy(vc->arena, &binding, sizeof binding);
  return frame;
}

const VcBinding *vc_lookup(VcFrame frame, const MlSymbol *symbol) {
  const VcBinding *binding = frame.bindings;
  while (binding && binding->symbol != symbol) binding = binding->next;
  return binding;
}

// An object that an earlier store lacks was made since, and is read as it is now.
static VcCell read_cell(Vc *vc, const VcStore *store, const MlRegion *region) {
  const VcCell *cell = store ? vc_find_cell(store, region) : NULL;
  if (!cell) vc_arbitrary(vc, "value", region->sort, region);
  return cell ? *cell : *vc_find_cell(&vc->state.store, region);
}

void vc_put_cell(Vc *vc, VcCell cell) {
  VcCell *known = vc_find_cell(&vc->state.store, cell.region);
  if (known) *known = cell;
  else vec_push(vc->arena, &vc->state.store, cell);
}

VcCell vc_new_cell(Vc *vc, const MlRegion *region) {
  return (VcCell){region, .fields = arena_array(vc->arena, FoTerm *, region->parts.count + 1)};
}

const MlRegion *vc_object_at(const MlRegion *region, int field) {
  const MlRegion *part = ml_region_part(region, field);
  return ml_region_is_object(part) ? part : NULL;
}

VcValue vc_field(Vc *vc, VcFrame frame, VcValue record, const MlSymbol *field) {
  if (!record.region && field->owner)
    return (VcValue){.term = fo_project(vc->logic, field->logical, record.term)};
  if (!record.region)
    return (VcValue){.term = fo_call(vc->logic, field->logical, record.term->sort->arguments,
                                     fo_terms(vc->logic, record.term))};
  const MlRegion *part = vc_object_at(record.region, field->index);
  return (VcValue){part ? NULL : read_cell(vc, frame.store, record.region).fields[field->index],
                   part};
}

void vc_set_field(Vc *vc, const MlRegion *region, int field, FoTerm *term) {
  VcCell cell = vc_new_cell(vc, region);
  const VcCell *known = vc_find_cell(&vc->state.store, region);
  if (known) memcpy(cell.fields, known->fields, sizeof(FoTerm *) * (size_t)region->parts.count);
  if (field >= 0) cell.fields[field] = term;
  vc_put_cell(vc, cell);
}

FoTerm *vc_whole_of(const VcStore *store, const MlRegion *region) {
  const VcCell *cell = vc_find_cell(store, region);
  for (int i = 0; cell && cell->whole && i < region->parts.count; i++)
    if (vc_object_at(region, i) && vc_whole_of(store, vc_object_at(region, i)) != cell->fields[i])
      return NULL;
  return cell ? cell->whole : NULL;
}

bool vc_is_packed(Vc *vc, const MlRegion *region) { return vc_whole_of(&vc->state.store, region); }

FoTerm *vc_pack(Vc *vc, VcFrame frame, VcValue value) {
  const MlRegion *region = value.region;
  if (!region) return value.term;
  if (frame.store && !vc_find_cell(frame.store, region)) frame.store = NULL;
  FoTerm *whole = vc_whole_of(frame.store ? frame.store : &vc->state.store, region);
  if (whole) return whole;
  const MlSymbol *type = ml_type_of(region->sort);
  MlSymbols fields = ml_fields_of(region->sort);
  VcCell cell = vc_new_cell(vc, region);
  for (int i = 0; i < fields.count; i++)
    cell.fields[i] = vc_pack(vc, frame, vc_field(vc, frame, value, fields.items[i]));
  FoTerm *built = fo_call(vc->logic, type->constructors.items[0]->logical, region->sort->arguments,
                          (FoTerms){cell.fields, fields.count, fields.count});
  if (type->flags & ML_IS_OPAQUE) {
    if (!frame.is_trusted)
      vc_require(vc, vc_invariant(vc, frame, type->definition, region->sort, value), vc->position,
                 arena_format(vc->arena, "the invariant of the type %s may not hold", type->name));
    cell.whole = fo_variable(vc->logic, type->name, region->sort);
    if (!(type->flags & ML_IS_PRIVATE))
      vc_assume(vc, fo_binary(vc->logic, FO_EQUAL, cell.whole, built));
    for (int i = 0; i < fields.count; i++)
      vc_assume(vc, fo_binary(vc->logic, FO_EQUAL,
                              fo_project(vc->logic, fields.items[i]->logical, cell.whole),
                              cell.fields[i]));
  } else {
    cell.whole = built;
  }
  if (!frame.store) vc_put_cell(vc, cell);
  return cell.whole;
}

static FoTerm *arbitrary_field(Vc *vc, const MlRegion *region, int index) {
  const MlSymbol *field = ml_fields_of(region->sort).items[index];
  return fo_variable(vc->logic, field->name, ml_field_sort(vc->logic, field, region->sort));
}

VcValue vc_arbitrary(Vc *vc, const char *name, FoSort *sort, const MlRegion *region) {
  if (!ml_region_is_object(region)) {
    FoTerm *unit = vc_unit(vc, sort);
    return (VcValue){.term = unit ? unit : fo_variable(vc->logic, name, sort)};
  }
  if (!vc_find_cell(&vc->state.store, region)) {
    VcCell cell = vc_new_cell(vc, region);
    for (int i = 0; i < region->parts.count; i++) {
      if (vc_object_at(region, i)) vc_arbitrary(vc, name, NULL, vc_object_at(region, i));
      else cell.fields[i] = arbitrary_field(vc, region, i);
    }
    vc_put_cell(vc, cell);
  }
  return (VcValue){.region = region};
}

void vc_havoc(Vc *vc, const MlRegion *region, int field) {
  if (!vc_find_cell(&vc->state.store, region)) return;
  const MlRegion *part = vc_object_at(region, field);
  for (int i = -1; part && i < part->parts.count; i++) vc_havoc(vc, part, i);
  vc_set_field(vc, region, field, field < 0 || part ? NULL : arbitrary_field(vc, region, field));
}

VcValue vc_pour(Vc *vc, VcFrame frame, VcValue value, const MlRegion *target) {
  if (!ml_region_is_object(target)) return (VcValue){.term = vc_pack(vc, frame, value)};
  if (value.region == target && !frame.store) return value;
  VcCell cell = vc_new_cell(vc, target);
  cell.whole = value.region
                   ? vc_whole_of(frame.store ? frame.store : &vc->state.store, value.region)
                   : value.term;
  MlSymbols fields = ml_fields_of(target->sort);
  for (int i = 0; i < fields.count; i++) {
    VcValue part =
        vc_pour(vc, frame, vc_field(vc, frame, value, fields.items[i]), target->parts.items[i]);
    cell.fields[i] = part.region ? vc_whole_of(&vc->state.store, part.region) : part.term;
  }
  vc_put_cell(vc, cell);
  return (VcValue){.region = target};
}

void vc_add_outcome(Vc *vc, VcOutcomes *outcomes, VcValue value, const MlRegion *target) {
  if (vc->state.is_dead) return;
  value = vc_pour(vc, (VcFrame){0}, value, target);
  vec_push(vc->arena, outcomes, (VcOutcome){NULL, vc->state, value});
}
