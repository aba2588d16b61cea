#include "ml/analysis.h"

enum { MOST_REGIONS = 4096 };

MlAnalysis *ml_analysis_new(FoLogic *logic, Rejection *failure) {
  MlAnalysis *analysis = arena_one(logic->arena, MlAnalysis);
  *analysis = (MlAnalysis){logic->arena, logic, .failure = failure};
  return analysis;
}

bool ml_region_is_record(const MlRegion *region) { return region && !region->is_generic; }

static MlRegion *region_new(MlAnalysis *analysis, FoSort *sort, bool is_generic, int *count) {
  MlRegion region = {.sort = fo_sort_head(sort), .is_generic = !fo_sort_head(sort)->type};
  const MlSymbol *type = ml_type_of(sort);
  bool is_needed = region.is_generic ? is_generic : type && type->flags & ML_IS_MUTABLE;
  MlSymbols fields = type && !(type->flags & ML_IS_RECURSIVE) ? ml_fields_of(sort) : (MlSymbols){0};
  if (fields.count && ++*count > MOST_REGIONS)
    ml_refuse(analysis, type, "a value of this type holds more than %d records", MOST_REGIONS);
  vec_each (field, &fields) {
    vec_push(analysis->arena, &region.parts,
             region_new(analysis, ml_field_sort(analysis->logic, *field, sort), is_generic, count));
    is_needed |= *vec_last(&region.parts) != NULL;
  }
  return is_needed ? arena_copy(analysis->arena, &region, sizeof region) : NULL;
}

MlRegion *ml_region_new(MlAnalysis *analysis, FoSort *sort, bool is_generic) {
  return region_new(analysis, sort, is_generic, &(int){0});
}

MlRegion *ml_region_part(const MlRegion *region, int field) {
  return region && field >= 0 && field < region->parts.count ? region->parts.items[field] : NULL;
}

bool ml_region_is_mutable(const MlRegion *region) {
  return ml_region_is_record(region) && ml_type_of(region->sort)->flags & ML_IS_MUTABLE;
}

bool ml_region_is_object(const MlRegion *region) {
  if (ml_region_is_mutable(region)) return true;
  for (int i = 0; region && i < region->parts.count; i++)
    if (ml_region_is_object(region->parts.items[i])) return true;
  return false;
}

bool ml_region_reaches(const MlRegion *from, const MlRegion *to) {
  if (!from) return false;
  vec_each (part, &from->parts)
    if (ml_region_reaches(*part, to)) return true;
  return from == to;
}

void ml_regions_gather(MlAnalysis *analysis, MlRegion *region, MlRegions *all) {
  if (!region) return;
  vec_push(analysis->arena, all, region);
  if (all->count > MOST_REGIONS * 16)
    ml_refuse(analysis, ml_type_of(all->items[0]->sort),
              "a value of this type holds too many records");
  vec_each (part, &region->parts) ml_regions_gather(analysis, *part, all);
}

int ml_regions_count(const MlRegions *regions, const MlRegion *region) {
  int count = 0;
  vec_each (item, regions) count += *item == region;
  return count;
}

void ml_freeze(MlAnalysis *analysis, MlRegion *region, Position position) {
  if (!region || analysis->in_ghost) return;
  if (!region->frozen.line) region->frozen = position;
  vec_each (part, &region->parts) ml_freeze(analysis, *part, position);
}

static bool is_ghost_field(const MlRegion *region, int field) {
  return field >= 0 && ml_fields_of(region->sort).items[field]->flags & ML_IS_GHOST;
}

static void reveal(MlRegion *region) {
  if (!region) return;
  region->is_visible = true;
  for (int i = 0; i < region->parts.count; i++)
    if (!is_ghost_field(region, i)) reveal(region->parts.items[i]);
}

void ml_bind_variable(MlAnalysis *analysis, MlSymbol *variable, MlRegion *region, bool is_ghost) {
  variable->region = region;
  variable->bound_at = ++analysis->clock;
  variable->mask =
      is_ghost || analysis->in_ghost || variable->flags & ML_IS_GHOST ? ML_ALL_GHOST : 0;
  if (!variable->mask) reveal(region);
}

static bool has_write(const MlWrites *writes, const MlRegion *region, int field) {
  vec_each (write, writes)
    if (write->region == region && write->field == field) return true;
  return false;
}

static bool is_moved(const MlRegion *region, const MlMove *move) {
  if (!region) return false;
  for (int i = 0; i < region->parts.count; i++)
    if (!has_write(&move->covers, region, i) && is_moved(region->parts.items[i], move)) return true;
  return ml_region_is_mutable(region) && ml_regions_count(&move->regions, region);
}

void ml_check_fresh(MlAnalysis *analysis, const MlRegion *region, int since, const char *name,
                    Position use) {
  for (int i = analysis->moves.count - 1; i >= 0 && analysis->moves.items[i].time > since; i--) {
    const MlMove *move = &analysis->moves.items[i];
    if (!move->is_hidden && is_moved(region, move))
      reject(analysis->failure, use,
             "'%s' cannot be used here: at line %d its contents were moved or replaced",
             name ? name : "this value", move->position.line);
  }
}

static void add_symbol(MlAnalysis *analysis, MlSymbols *symbols, MlSymbol *symbol) {
  if (!ml_symbols_have(symbols, symbol)) vec_push(analysis->arena, symbols, symbol);
}

void ml_use(MlAnalysis *analysis, MlSymbol *variable, Position position, bool must_be_fresh) {
  if (!variable->region) return;
  if (must_be_fresh)
    ml_check_fresh(analysis, variable->region, variable->bound_at, variable->name, position);
  if (variable->bound_at && variable->bound_at <= analysis->effect->start)
    add_symbol(analysis, &analysis->effect->uses, variable);
}

static void add_write(MlAnalysis *analysis, MlWrite write) {
  vec_each (known, &analysis->effect->writes)
    if (known->region == write.region && known->field == write.field) {
      known->is_ghost |= write.is_ghost;
      return;
    }
  vec_push(analysis->arena, &analysis->effect->writes, write);
}

void ml_write(MlAnalysis *analysis, MlWrite write) {
  write.is_ghost =
      (write.is_ghost || analysis->in_ghost) && !is_ghost_field(write.region, write.field);
  if (write.is_ghost && write.region->is_visible)
    ml_refuse(analysis, &write, "ghost code changes data that is not ghost");
  add_write(analysis, write);
}

void ml_move(MlAnalysis *analysis, MlMove move) {
  move.time = ++analysis->clock;
  if (move.regions.count) vec_push(analysis->arena, &analysis->moves, move);
}

void ml_raise(MlAnalysis *analysis, MlSymbol *exception, bool is_ghost) {
  add_symbol(analysis, &analysis->effect->raises, exception);
  if (is_ghost) add_symbol(analysis, &analysis->effect->ghost_raises, exception);
}

MlEffect *ml_effect_begin(MlAnalysis *analysis) {
  MlEffect *outer = analysis->effect;
  analysis->effect = arena_one(analysis->arena, MlEffect);
  analysis->effect->start = analysis->clock;
  return outer;
}

MlEffect *ml_effect_end(MlAnalysis *analysis, MlEffect *outer, bool is_run) {
  MlEffect *effect = analysis->effect;
  analysis->effect = outer;
  vec_each (write, &effect->writes)
    if (write->region->frozen.line)
      ml_refuse(analysis, write,
                "this changes a value that has an unknown alias since line %d, where it was stored "
                "or chosen",
                write->region->frozen.line);
  if (!outer) return effect;
  vec_each (variable, &effect->uses) ml_use(analysis, *variable, (*variable)->position, false);
  if (!is_run) return effect;
  vec_each (write, &effect->writes) add_write(analysis, *write);
  vec_each (exception, &effect->raises)
    ml_raise(analysis, *exception, ml_symbols_have(&effect->ghost_raises, *exception));
  outer->is_partial |= effect->is_partial;
  return effect;
}

static MlRegion *join_regions(MlAnalysis *analysis, MlRegions regions, MlMove *move, bool is_new) {
  MlRegion *first = regions.items[0];
  bool are_records = true;
  vec_each (region, &regions) are_records &= ml_region_is_record(*region);
  if (!is_new && ml_regions_count(&regions, first) == regions.count) return first;
  if (!are_records) {
    vec_each (region, &regions) ml_freeze(analysis, *region, move->position);
    return NULL;
  }
  MlRegion *joined = arena_one(analysis->arena, MlRegion);
  joined->sort = first->sort;
  vec_each (region, &regions) {
    vec_push(analysis->arena, &move->regions, *region);
    if ((*region)->frozen.line) joined->frozen = (*region)->frozen;
  }
  for (int i = 0; i < first->parts.count; i++) {
    MlRegions parts = {0};
    vec_each (region, &regions) vec_push(analysis->arena, &parts, (*region)->parts.items[i]);
    vec_push(analysis->arena, &joined->parts, join_regions(analysis, parts, move, is_new));
  }
  return joined;
}

MlValue ml_join(MlAnalysis *analysis, MlValues values, Position position, bool is_new) {
  MlValue joined = {0};
  MlRegions regions = {0};
  vec_each (value, &values) {
    if (!value->is_absent) vec_push(analysis->arena, &regions, value->region);
    joined.mask |= value->mask;
  }
  if (!regions.count) return (MlValue){.is_absent = true};
  MlMove move = {.position = position};
  joined.region = join_regions(analysis, regions, &move, is_new);
  for (int i = 0; move.regions.count && i < regions.count; i++) {
    MlRegions all = {0};
    ml_regions_gather(analysis, regions.items[i], &all);
    vec_each (region, &all)
      if (ml_region_is_mutable(*region) && ml_regions_count(&move.regions, *region) &&
          ml_regions_count(&all, *region) > 1)
        ml_refuse(analysis, &move, "two parts of this value may or may not be aliases");
  }
  ml_move(analysis, move);
  return joined;
}
