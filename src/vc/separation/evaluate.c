// A quantified integer stands for a whole range of values. While every comparison of it comes out
// the same over that range, one evaluation covers it; otherwise the range is split where they
// differ.
#include "vc/separation/evaluate.h"

enum { MOST_STEPS = 60000, DEEPEST_CALL = 400, SMALL_RANGE = 8, LARGEST_SHOWN = 64 };

typedef struct {
  Num ends[2];
  bool has_end[2];
  bool has_split;
  Num split;
} Range;

typedef struct Frame Frame;

typedef struct Value {
  enum { VALUE_UNKNOWN, VALUE_NUMBER, VALUE_DATA, VALUE_MAP } kind;
  Num number;         // 0 or 1 for a truth value
  Range *range;       // if not NULL, some value of it is added to the number
  const FoTerm *term; // the constructor's call, or the lambda
  const struct Value *parts;
  const Frame *frame;
} Value;

struct Frame {
  const FoTerm *variable;
  Value value;
  const Frame *outer;
};

typedef struct {
  const SepWorld *world;
  Arena *arena;
  Budget budget;
  int depth;
} Evaluator;

// The body of a quantifier, for one value of a variable.
typedef struct Question {
  Truth (*ask)(Evaluator *evaluator, const struct Question *question, Value value);
  const FoTerm *quantifier;
  int index;
  const Frame *frame;
  Value maps[2];
} Question;

static Value evaluate(Evaluator *evaluator, const Frame *frame, const FoTerm *term);

static Value number_value(Num number) { return (Value){VALUE_NUMBER, .number = number}; }
static bool is_exact(Value value) { return value.kind == VALUE_NUMBER && !value.range; }
static Truth negate(Truth truth) { return TRUTH_YES - truth; }

static Truth truth_of(Value value) {
  return !is_exact(value) ? TRUTH_UNKNOWN : num_is(value.number, 0) ? TRUTH_NO : TRUTH_YES;
}

static Value truth_value(Truth truth) {
  return truth == TRUTH_UNKNOWN ? (Value){0} : number_value(num(truth == TRUTH_YES));
}

static Truth least(Truth a, Truth b) { return a < b ? a : b; }

static const Frame *extend(Evaluator *evaluator, const Frame *frame, const FoTerm *variable,
                           Value value) {
  return arena_copy(evaluator->arena, &(Frame){variable, value, frame}, sizeof *frame);
}

// The lowest value for side 0, and the highest for side 1, if there is one.
static bool find_end(Value value, int side, Num *end) {
  *end = value.range ? num_add(value.number, value.range->ends[side]) : value.number;
  return !value.range || value.range->has_end[side];
}

static void suggest_split(Value value, Value other) {
  Range *range = value.range;
  Num at;
  for (int side = 0; range && !range->has_split && side < 2; side++) {
    if (!find_end(other, side, &at)) continue;
    range->split = num_subtract(at, value.number);
    range->has_split = (!range->has_end[0] || num_compare(range->ends[0], range->split) <= 0) &&
                       (!range->has_end[1] || num_compare(range->split, range->ends[1]) <= 0);
  }
}

static Truth is_less(Value a, Value b) {
  if (a.kind != VALUE_NUMBER || b.kind != VALUE_NUMBER) return TRUTH_UNKNOWN;
  if (a.range == b.range) return num_compare(a.number, b.number) < 0 ? TRUTH_YES : TRUTH_NO;
  Num x, y;
  if (find_end(a, 1, &x) && find_end(b, 0, &y) && num_compare(x, y) < 0) return TRUTH_YES;
  if (find_end(a, 0, &x) && find_end(b, 1, &y) && num_compare(x, y) >= 0) return TRUTH_NO;
  suggest_split(a, b);
  suggest_split(b, a);
  return TRUTH_UNKNOWN;
}

static Truth for_all_in(Evaluator *evaluator, const Question *question, Range range) {
  if (!budget_spend(&evaluator->budget, 1)) return TRUTH_UNKNOWN;
  Truth all = TRUTH_YES;
  if (range.has_end[0] && range.has_end[1] &&
      num_compare(num_subtract(range.ends[1], range.ends[0]), num(SMALL_RANGE)) <= 0) {
    for (Num at = range.ends[0]; all && num_compare(at, range.ends[1]) <= 0;
         at = num_add(at, num(1)))
      all = least(all, question->ask(evaluator, question, number_value(at)));
    return all;
  }
  Range *tried = arena_copy(evaluator->arena, &range, sizeof range);
  Truth whole = question->ask(evaluator, question, (Value){VALUE_NUMBER, .range = tried});
  if (whole != TRUTH_UNKNOWN || !tried->has_split || ++evaluator->depth > DEEPEST_CALL) {
    evaluator->depth -= whole == TRUTH_UNKNOWN && tried->has_split;
    return whole;
  }
  all = question->ask(evaluator, question, number_value(tried->split));
  for (int side = 0; all && side < 2; side++) {
    Range part = range;
    part.has_end[side] = true;
    part.ends[side] = num_add(tried->split, num(side ? -1 : 1));
    all = least(all, for_all_in(evaluator, question, part));
  }
  evaluator->depth--;
  return all;
}

static Truth for_all(Evaluator *evaluator, const Question *question, FoSort *sort) {
  const FoLogic *logic = evaluator->world->logic;
  if (fo_sort_equal(sort, logic->integer)) return for_all_in(evaluator, question, (Range){0});
  if (!fo_sort_equal(sort, logic->boolean)) return question->ask(evaluator, question, (Value){0});
  return for_all_in(evaluator, question, (Range){{num(0), num(1)}, .has_end = {true, true}});
}

static Value apply(Evaluator *evaluator, Value map, Value key) {
  if (map.kind != VALUE_MAP) return (Value){0};
  return evaluate(evaluator, extend(evaluator, map.frame, map.term->bound.items[0], key),
                  map.term->arguments.items[0]);
}

static Truth is_equal(Evaluator *evaluator, Value a, Value b);

static Truth ask_maps(Evaluator *evaluator, const Question *question, Value key) {
  return is_equal(evaluator, apply(evaluator, question->maps[0], key),
                  apply(evaluator, question->maps[1], key));
}

static Truth is_equal(Evaluator *evaluator, Value a, Value b) {
  if (a.kind == VALUE_UNKNOWN || b.kind == VALUE_UNKNOWN) return TRUTH_UNKNOWN;
  if (a.kind == VALUE_NUMBER) return least(negate(is_less(a, b)), negate(is_less(b, a)));
  if (a.kind == VALUE_MAP)
    return for_all(evaluator, &(Question){ask_maps, .maps = {a, b}}, a.term->bound.items[0]->sort);
  Truth all = a.term->symbol == b.term->symbol ? TRUTH_YES : TRUTH_NO;
  for (int i = 0; all && i < a.term->arguments.count; i++)
    all = least(all, is_equal(evaluator, a.parts[i], b.parts[i]));
  return all;
}

// That the body holds, or for an existential fails, whatever the variables from `index` on are.
static Truth ask_body(Evaluator *evaluator, const Question *question, Value value) {
  const FoTerm *quantifier = question->quantifier;
  Question next = *question;
  next.frame = extend(evaluator, question->frame, quantifier->bound.items[next.index++], value);
  if (next.index < quantifier->bound.count)
    return for_all(evaluator, &next, quantifier->bound.items[next.index]->sort);
  Truth body = truth_of(evaluate(evaluator, next.frame, quantifier->arguments.items[0]));
  return quantifier->kind == FO_FORALL ? body : negate(body);
}

static Value calculate(const char *name, Value a, Value b) {
  if (a.kind != VALUE_NUMBER || b.kind != VALUE_NUMBER) return (Value){0};
  if (*name == '<' || *name == '>') {
    bool is_strict = !name[1], is_reversed = (*name == '>') == is_strict;
    Truth truth = is_reversed ? is_less(b, a) : is_less(a, b);
    return truth_value(is_strict ? truth : negate(truth));
  }
  if (strcmp(name, "+") == 0 && !(a.range && b.range))
    return (Value){VALUE_NUMBER, num_add(a.number, b.number), .range = a.range ? a.range : b.range};
  if (strcmp(name, "-") == 0 && !b.range)
    return (Value){VALUE_NUMBER, num_subtract(a.number, b.number), .range = a.range};
  if (a.range || b.range) return (Value){0};
  if (strcmp(name, "*") == 0) return number_value(num_multiply(a.number, b.number));
  bool is_quotient = strcmp(name, "div") == 0;
  if ((!is_quotient && strcmp(name, "mod") != 0) || num_is(b.number, 0)) return (Value){0};
  Num quotient = num_floor_divide(a.number, num_abs(b.number));
  if (num_sign(b.number) < 0) quotient = num_negate(quotient);
  return number_value(is_quotient ? quotient
                                  : num_subtract(a.number, num_multiply(quotient, b.number)));
}

static Value read_memory(const Evaluator *evaluator, const SepRead *read, Value address) {
  const Image *image = read->is_old ? evaluator->world->old : evaluator->world->now;
  Num value;
  ImageLoad load = image && is_exact(address)
                       ? image_load(image, address.number, read->type, &value)
                       : IMAGE_OBSCURE;
  if (load == IMAGE_LOADED) return number_value(read->asks_initialised ? num(1) : value);
  return load == IMAGE_UNINITIALISED && read->asks_initialised ? number_value(num(0)) : (Value){0};
}

static Value evaluate_data(const FoTerm *call, const Value *parts) {
  vec_each (constructor, &call->symbol->data->constructors)
    if (*constructor == call->symbol) return (Value){VALUE_DATA, .term = call, .parts = parts};
  for (int i = 0; parts->kind == VALUE_DATA && i < parts->term->symbol->selectors.count; i++)
    if (parts->term->symbol->selectors.items[i] == call->symbol) return parts->parts[i];
  return (Value){0};
}

static Value evaluate_call(Evaluator *evaluator, const Frame *frame, const FoTerm *call) {
  int count = call->arguments.count;
  Value *parts = arena_array(evaluator->arena, Value, count + 1);
  for (int i = 0; i < count; i++) parts[i] = evaluate(evaluator, frame, call->arguments.items[i]);
  if (*sep_operator(call))
    return count == 2 ? calculate(sep_operator(call), parts[0], parts[1]) : (Value){0};
  if (sep_as_read(call)) return read_memory(evaluator, sep_as_read(call), parts[0]);
  if (call->symbol->data) return evaluate_data(call, parts);
  if (!call->symbol->definition || evaluator->depth >= DEEPEST_CALL) return (Value){0};
  const Frame *inner = NULL;
  for (int i = 0; i < count; i++)
    inner = extend(evaluator, inner, call->symbol->parameters.items[i], parts[i]);
  evaluator->depth++;
  Value result = evaluate(evaluator, inner, call->symbol->definition);
  evaluator->depth--;
  return result;
}

// Each is a conjunction, with some of its parts or itself negated.
static Value evaluate_connective(Evaluator *evaluator, const Frame *frame, const FoTerm *term) {
  Truth all = TRUTH_YES;
  for (int i = 0; all && i < term->arguments.count; i++) {
    Truth part = truth_of(evaluate(evaluator, frame, term->arguments.items[i]));
    all = least(all, term->kind == FO_OR || (term->kind == FO_IMPLIES && i) ? negate(part) : part);
  }
  return truth_value(term->kind == FO_AND ? all : negate(all));
}

static Value evaluate_variable(Evaluator *evaluator, const Frame *frame, const FoTerm *variable) {
  for (; frame; frame = frame->outer)
    if (frame->variable == variable) return frame->value;
  const FoTerm *value = sep_lookup(evaluator->world->bindings, variable);
  return value ? evaluate(evaluator, NULL, value) : (Value){0};
}

static Value evaluate(Evaluator *evaluator, const Frame *frame, const FoTerm *term) {
  const FoLogic *logic = evaluator->world->logic;
  FoTerm *const *parts = term->arguments.items;
  Value value;
  Truth truth;
  if (!budget_spend(&evaluator->budget, 1)) return (Value){0};
  switch (term->kind) {
  case FO_VARIABLE: return evaluate_variable(evaluator, frame, term);
  case FO_LITERAL:
    if (term == logic->truth || term == logic->falsity)
      return number_value(num(term == logic->truth));
    return integer_is_number(term, &value.number) ? number_value(value.number) : (Value){0};
  case FO_CALL:
  case FO_BUILTIN: return evaluate_call(evaluator, frame, term);
  case FO_IS:
    value = evaluate(evaluator, frame, parts[0]);
    return value.kind == VALUE_DATA ? number_value(num(value.term->symbol == term->symbol))
                                    : (Value){0};
  case FO_NOT:
  case FO_AND:
  case FO_OR:
  case FO_IMPLIES: return evaluate_connective(evaluator, frame, term);
  case FO_EQUAL:
    value = evaluate(evaluator, frame, parts[0]);
    return truth_value(is_equal(evaluator, value, evaluate(evaluator, frame, parts[1])));
  case FO_IF:
    truth = truth_of(evaluate(evaluator, frame, parts[0]));
    return truth == TRUTH_UNKNOWN ? (Value){0} : evaluate(evaluator, frame, parts[truth ? 1 : 2]);
  case FO_SELECT:
    value = evaluate(evaluator, frame, parts[0]);
    return apply(evaluator, value, evaluate(evaluator, frame, parts[1]));
  case FO_LAMBDA: return (Value){VALUE_MAP, .term = term, .frame = frame};
  case FO_FORALL:
  case FO_EXISTS:
    truth =
        for_all(evaluator, &(Question){ask_body, term, .frame = frame}, term->bound.items[0]->sort);
    return truth_value(term->kind == FO_FORALL ? truth : negate(truth));
  default: return (Value){0};
  }
}

static Evaluator start(const SepWorld *world) {
  return (Evaluator){world, world->logic->arena, {MOST_STEPS}, 0};
}

Truth sep_evaluate_truth(const SepWorld *world, FoTerm *formula) {
  Evaluator evaluator = start(world);
  return truth_of(evaluate(&evaluator, NULL, formula));
}

bool sep_evaluate_number(const SepWorld *world, FoTerm *term, Num *number) {
  Evaluator evaluator = start(world);
  Value value = evaluate(&evaluator, NULL, term);
  *number = value.number;
  return is_exact(value);
}

static const char *number_text(Arena *arena, Value value) {
  return is_exact(value) && image_value(value.number).kind == INPUT_NUMBER
             ? num_text(arena, value.number)
             : NULL;
}

static Truth ask_small(Evaluator *evaluator, const Question *question, Value key) {
  Truth is_small = least(is_less(number_value(num(-LARGEST_SHOWN)), key),
                         is_less(key, number_value(num(LARGEST_SHOWN))));
  return negate(least(negate(is_small), truth_of(apply(evaluator, question->maps[0], key))));
}

static const char *set_text(Evaluator *evaluator, Value set) {
  const FoLogic *logic = evaluator->world->logic;
  if (!fo_sort_equal(set.term->arguments.items[0]->sort, logic->boolean) ||
      !fo_sort_equal(set.term->bound.items[0]->sort, logic->integer) ||
      for_all_in(evaluator, &(Question){ask_small, .maps = {set}}, (Range){0}) != TRUTH_YES)
    return NULL;
  const char *text = "";
  for (int key = -LARGEST_SHOWN; key < LARGEST_SHOWN; key++) {
    Truth is_in = truth_of(apply(evaluator, set, number_value(num(key))));
    if (is_in == TRUTH_UNKNOWN) return NULL;
    if (is_in) text = arena_format(evaluator->arena, "%s%s%d", text, *text ? ", " : "", key);
  }
  return arena_format(evaluator->arena, "{%s}", text);
}

const char *sep_evaluate_text(const SepWorld *world, FoTerm *term) {
  Evaluator evaluator = start(world);
  Value value = evaluate(&evaluator, NULL, term);
  if (value.kind == VALUE_MAP) return set_text(&evaluator, value);
  if (value.kind != VALUE_DATA) return number_text(evaluator.arena, value);
  const char *text = NULL;
  for (; value.kind == VALUE_DATA && value.term->arguments.count; value = value.parts[1]) {
    const char *head = number_text(evaluator.arena, value.parts[0]);
    if (!head) return NULL;
    text = text ? arena_format(evaluator.arena, "%s, %s", text, head) : head;
  }
  if (value.kind != VALUE_DATA) return NULL;
  return text ? arena_format(evaluator.arena, "[| %s |]", text) : "\\Nil";
}
