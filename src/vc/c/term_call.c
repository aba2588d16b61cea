#include "vc/c/term.h"

#include <glib.h>

static Moment moment_of_call(Meaning meaning, const Acsl *term, int index) {
  Moment moment = term->labels.count
                      ? term_moment(meaning, term->labels.items[index], term->position)
                      : meaning.here;
  if (!moment.contents)
    reject(meaning.theory->rejection, term->position, "'%s' needs a label here", term->text);
  return moment;
}

static Typed call_at(Meaning meaning, const Acsl *term) {
  meaning.here =
      term_moment(meaning, term->labels.count ? term->labels.items[0] : "Old", term->position);
  return term_translate(meaning, term->parts.items[0]);
}

static Typed call_valid(Meaning meaning, const Acsl *term) {
  const CTheory *theory = meaning.theory;
  bool for_writing = !strcmp(term->text, "\\valid");
  FoTerm *all = theory->logic->truth, *extents = moment_of_call(meaning, term, 0).extents;
  Regions regions = {0};
  term_add_targets(meaning, term->parts.items[0], &regions);
  vec_each (region, &regions) {
    all = fo_binary(theory->logic, FO_AND, all,
                    cmemory_is_valid(theory->memory, extents, *region, for_writing));
    if (meaning.valid && for_writing) vec_push(theory->logic->arena, meaning.valid, *region);
  }
  return typed_truth(all);
}

static Typed call_initialized(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  Moment moment = moment_of_call(meaning, term, 0);
  if (moment.is_abstract)
    reject(meaning.theory->rejection, term->position,
           "'\\initialized' is not supported in a definition or a lemma");
  FoTerm *all = call_valid(meaning, term).value.number;
  Regions regions = {0};
  if (moment.blank) term_add_targets(meaning, term->parts.items[0], &regions);
  vec_each (region, &regions) {
    if (!region->low || !region->high) continue; // it is not valid
    FoTerm *offset = fo_variable(logic, "offset", logic->integer);
    FoTerm *is_inside = fo_binary(
        logic, FO_AND,
        integer_relate(logic, RELATION_LE, integer_times(logic, region->low, region->unit), offset),
        integer_relate(logic, RELATION_LT, offset,
                       integer_times(logic, region->high, region->unit)));
    FoTerm *is_set = fo_not(
        logic, fo_call(logic, moment.blank, (FoSorts){0}, fo_terms(logic, region->block, offset)));
    is_set = fo_bind(logic, FO_FORALL, fo_terms(logic, offset),
                     fo_binary(logic, FO_IMPLIES, is_inside, is_set));
    all = fo_binary(logic, FO_AND, all,
                    fo_bind(logic, FO_FORALL, region->variables,
                            fo_binary(logic, FO_IMPLIES, region->condition, is_set)));
  }
  return typed_truth(all);
}

static Typed call_separated(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  FoTerm *all = logic->truth;
  Regions regions = {0};
  vec_each (part, &term->parts) {
    int earlier = regions.count;
    term_add_targets(meaning, *part, &regions);
    for (int i = 0; i < earlier; i++)
      for (int j = earlier; j < regions.count; j++)
        all = fo_binary(logic, FO_AND, all,
                        fo_not(logic, region_overlaps(logic, regions.items[i], regions.items[j])));
  }
  return typed_truth(all);
}

static Typed call_on_block(Meaning meaning, const Acsl *term) {
  const CTheory *theory = meaning.theory;
  Typed pointer = typed_decay(term_translate(meaning, term->parts.items[0]));
  if (pointer.kind != TYPED_POINTER)
    reject(theory->rejection, term->position, "expected a pointer");
  CValue start = pointer_null(theory->logic);
  start.block = pointer.value.block;
  if (!strcmp(term->text, "\\base_addr")) return (Typed){TYPED_POINTER, .value = start};
  if (!strcmp(term->text, "\\offset"))
    return typed_number(pointer_distance(theory->logic, pointer.value, start, 1));
  return typed_number(
      cmemory_extent(theory->memory, moment_of_call(meaning, term, 0).extents, start.block));
}

static Typed call_extreme(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  FoTerm *a = term_integer(meaning, term->parts.items[0]);
  FoTerm *b = term->parts.count == 2 ? term_integer(meaning, term->parts.items[1])
                                     : integer_times(logic, a, -1);
  bool is_least = !strcmp(term->text, "\\min");
  return typed_number(
      fo_if(logic, integer_relate(logic, RELATION_LE, a, b), is_least ? a : b, is_least ? b : a));
}

static Typed call_constant(Meaning meaning, const Acsl *term) {
  FoLogic *logic = meaning.theory->logic;
  if (term->text[1] == 'n') return (Typed){TYPED_POINTER, .value = pointer_null(logic)};
  return typed_truth(term->text[1] == 't' ? logic->truth : logic->falsity);
}

enum { ANY_NUMBER = -1 };

static const struct {
  const char *name;
  int arguments, labels;
  Typed (*translate)(Meaning meaning, const Acsl *term);
} builtins[] = {{"\\true", 0, 0, call_constant},
                {"\\false", 0, 0, call_constant},
                {"\\null", 0, 0, call_constant},
                {"\\at", 1, 1, call_at},
                {"\\old", 1, 0, call_at},
                {"\\valid", 1, 1, call_valid},
                {"\\valid_read", 1, 1, call_valid},
                {"\\initialized", 1, 1, call_initialized},
                {"\\separated", ANY_NUMBER, 0, call_separated},
                {"\\base_addr", 1, 1, call_on_block},
                {"\\offset", 1, 1, call_on_block},
                {"\\block_length", 1, 1, call_on_block},
                {"\\abs", 1, 0, call_extreme},
                {"\\min", 2, 0, call_extreme},
                {"\\max", 2, 0, call_extreme},
                {"\\sum", 3, 0, term_fold},
                {"\\product", 3, 0, term_fold},
                {"\\numof", 3, 0, term_fold}};

static const char *type_name(AcslType type) { return type.layout ? type.layout->name : type.name; }

static bool have_same_parameters(const AcslDefinition *a, const AcslDefinition *b) {
  bool is_same = true;
  for (int i = 0; i < a->parameters.count; i++)
    is_same &=
        !strcmp(type_name(a->parameters.items[i].type), type_name(b->parameters.items[i].type));
  return is_same;
}

static const LogicItem *choose_overload(const CTheory *theory, const Acsl *term,
                                        const Typed *arguments) {
  const LogicItem *best = NULL;
  int best_score = -1;
  bool is_known = false;
  vec_each (item, &theory->items) {
    const AcslDefinition *source = item->source;
    if (source->kind > DEFINITION_INDUCTIVE || strcmp(source->name, term->text) != 0) continue;
    is_known = true;
    int score = source->parameters.count == term->parts.count ? 0 : -1;
    for (int i = 0; score >= 0 && i < term->parts.count; i++) {
      int fit = typed_fit(theory, arguments[i], source->parameters.items[i].type);
      score = fit ? score + fit : -1;
    }
    if (best && score == best_score && have_same_parameters(best->source, source))
      reject(theory->rejection, source->position, "'%s' is defined twice", source->name);
    if (score > best_score) best = item, best_score = score;
  }
  if (!best)
    reject(theory->rejection, term->position,
           is_known ? "no '%s' takes arguments of these types" : "'%s' is not declared",
           term->text);
  if (best->error.message)
    reject(theory->rejection, best->error.position, "%s", best->error.message);
  return best;
}

static Typed call_item(Meaning meaning, const Acsl *term) {
  const CTheory *theory = meaning.theory;
  FoLogic *logic = theory->logic;
  Typed *values = arena_array(logic->arena, Typed, term->parts.count);
  for (int i = 0; i < term->parts.count; i++)
    values[i] = term_translate(meaning, term->parts.items[i]);
  const LogicItem *item = choose_overload(theory, term, values);
  const AcslDefinition *source = item->source;
  if (term->labels.count ? term->labels.count != item->moments : item->moments > 1)
    reject(theory->rejection, term->position, "'%s' takes %d labels", term->text, item->moments);
  FoTerms arguments = {0};
  for (int i = 0; i < item->moments; i++) {
    if (item->takes_contents)
      vec_push(logic->arena, &arguments, moment_of_call(meaning, term, i).contents);
    if (item->takes_extents)
      vec_push(logic->arena, &arguments, moment_of_call(meaning, term, i).extents);
  }
  for (int i = 0; i < term->parts.count; i++)
    typed_pass(meaning, values[i], source->parameters.items[i].type, term->position, &arguments);
  Typed result = item->result;
  result.value.number = fo_call(logic, item->symbol, (FoSorts){0}, arguments);
  if (item->block) result.value.block = fo_call(logic, item->block, (FoSorts){0}, arguments);
  return result;
}

Typed term_call(Meaning meaning, const Acsl *term) {
  if (*term->text != '\\') return call_item(meaning, term);
  for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
    if (!strcmp(builtins[i].name, term->text) && term->labels.count <= builtins[i].labels &&
        (builtins[i].arguments == term->parts.count || builtins[i].arguments == ANY_NUMBER))
      return builtins[i].translate(meaning, term);
  reject(meaning.theory->rejection, term->position,
         strcmp(term->text, "\\result") == 0 ? "'%s' has no value here" : "'%s' is not supported",
         term->text);
}
