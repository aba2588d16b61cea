#include "report/describe.h"

#include "logic/heap_print.h"
#include "shape/inference.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  const Task *task;
  const Inference *inference;
  Judgement *judgement;
  int *numbers;       // of the unknown predicates that are shown, by unknown; from 1
  const char **names; // of their arguments
  int count;
  int conjuncts; // before normalisation
} Explainer;

static void say(Explainer *e, const char *step, const char *text) {
  vec_push(e->arena, &e->judgement->explanation, arena_format(e->arena, "%s: %s", step, text));
}

static void assume(Explainer *e, int conjuncts, const char *text) {
  say(e, "assumption", text);
  e->conjuncts += conjuncts;
}

static const char *call_text(const Explainer *e, const Unknown *predicate,
                             const Unknown *argument) {
  return arena_format(e->arena, "H%d(%s)", e->numbers[predicate->index], e->names[argument->index]);
}

static const char *member_name(const Explainer *e, const Unknown *holder, int64_t offset) {
  const char *path =
      layout_path(e->arena, holder->memory.layout, offset - holder->memory.layout_offset, 0);
  return path && *path ? path : arena_format(e->arena, "at%" G_GINT64_FORMAT, offset);
}

static void introduce(Explainer *e, const Unknown *unknown, const char *name) {
  e->numbers[unknown->index] = ++e->count;
  e->names[unknown->index] = name;
}

static const char *guard_text(const Explainer *e, const Unknown *unknown) {
  uint64_t guards = unknown->parent && !unknown->pointer.is_tested ? unknown->pointer.guards : 0;
  return guards ? arena_format(e->arena, " @ %s != 0",
                               member_name(e, unknown->parent, __builtin_ctzll(guards)))
                : "";
}

static void explain_node(Explainer *e, const Unknown *unknown, const char *premise) {
  g_autoptr(GString) cells = g_string_new(NULL);
  g_autoptr(GString) rest = g_string_new(NULL);
  vec_each (child, &unknown->children) {
    const char *name = member_name(e, unknown, (*child)->offset);
    introduce(e, *child, name);
    g_string_append_printf(cells, "%s%s: %s", cells->len ? ", " : "", name, name);
    g_string_append_printf(rest, " * %s", call_text(e, *child, *child));
  }
  const char *name = e->names[unknown->index];
  assume(
      e, 2 + unknown->pointer.is_tested + unknown->children.count,
      arena_format(e->arena, "%s%s => %s |-> %s{%s}%s", premise,
                   unknown->pointer.is_tested ? arena_format(e->arena, " && %s != NULL", name) : "",
                   name, unknown->memory.is_array ? "array of " : "", cells->str, rest->str));
}

static void explain_assumptions(Explainer *e, const Unknown *unknown) {
  const char *call = call_text(e, unknown, unknown), *name = e->names[unknown->index];
  const char *premise = arena_format(e->arena, "%s%s", call, guard_text(e, unknown));
  if (unknown->pointer.is_tested)
    assume(e, 2, arena_format(e->arena, "%s && %s == NULL => emp", call, name));
  vec_each (comparison, &unknown->comparisons)
    if (e->numbers[comparison->other->index] && unknown->memory.is_accessed && unknown->parent)
      assume(e, 2,
             arena_format(e->arena, "%s && %s == %s => emp", call, name,
                          e->names[comparison->other->index]));
  if (unknown->pointer.is_called)
    assume(e, 2, arena_format(e->arena, "%s => callback(%s)", call, name));
  if (unknown->repeats.count) {
    assume(e, 2,
           arena_format(e->arena, "%s => %s", premise,
                        call_text(e, *vec_last(&unknown->repeats), unknown)));
  } else if (unknown->memory.is_accessed) {
    explain_node(e, unknown, premise);
    vec_each (child, &unknown->children) explain_assumptions(e, *child);
  }
}

static void explain_derivation(Explainer *e) {
  vec_each (entry, &e->inference->assumptions->unknowns) {
    const Unknown *unknown = *entry;
    if (!e->numbers[unknown->index]) continue;
    const char *call = call_text(e, unknown, unknown);
    if (unknown->repeats.count)
      say(e, "merge",
          arena_format(e->arena, "%s is %s, which makes that recursive", call,
                       call_text(e, *vec_last(&unknown->repeats), unknown)));
    else if (unknown->pointer.back.leads_back)
      say(e, "back link", arena_format(e->arena, "%s leads back, and becomes a parameter", call));
    else if (!unknown->memory.is_accessed && !unknown->pointer.is_called)
      say(e, "dangling",
          arena_format(e->arena, "%s is never followed, and asks for nothing", call));
  }
  vec_each (predicate, &e->inference->derived->predicates)
    say(e, (*predicate)->is_standard ? "reuse" : "define",
        describe_predicate(e->arena, e->task->machine, *predicate));
}

static int count_conjuncts(const Heap *heap) {
  int count = heap->chunks.count + heap->instances.count + heap->facts.count;
  vec_each (slot, &heap->slots) {
    bool is_equation = slot->term && !term_is_variable(slot->term);
    for (const Value *earlier = heap->slots.items; earlier < slot && slot->term; earlier++)
      is_equation |= earlier->term == slot->term;
    count += is_equation;
  }
  return count;
}

// A standard predicate needs no definition.
static int count_with_definitions(Arena *arena, const Heap *heap, Predicates *defined) {
  int count = count_conjuncts(heap);
  vec_each (instance, &heap->instances)
    vec_each (member, &instance->head.predicate->family) {
      bool is_known = (*member)->is_standard;
      vec_each (known, defined) is_known |= *known == *member;
      if (is_known) continue;
      vec_push(arena, defined, *member);
      vec_each (rule, &(*member)->rules) count += count_conjuncts(rule);
    }
  return count;
}

static void explain_postcondition(Explainer *e, const Proof *proof) {
  const Contract *contract = proof->contracts.items;
  int returns = contract->posts.count;
  vec_each (post, &contract->posts) e->conjuncts += count_conjuncts(post);
  if (!e->inference->has_post_predicate) {
    say(e, "postcondition",
        arena_format(e->arena, "the ways to return, %d in all, fold into %d", returns,
                     proof->ensures.count));
    return;
  }
  const Predicate *post = contract->posts.items[0].instances.items[0].head.predicate;
  vec_each (rule, &post->rules) e->conjuncts += 1 + count_conjuncts(rule);
  say(e, "postcondition",
      arena_format(e->arena, "each way to return is a rule of %s",
                   describe_predicate(e->arena, e->task->machine, post)));
}

void describe_inference(Arena *arena, const Checked *checked, Judgement *judgement) {
  const Proof *proof = checked_proof(checked);
  const Task *task = checked_task(checked);
  if (!proof->inference) return;
  const Assumptions *assumptions = proof->inference->assumptions;
  Explainer e = {arena,
                 task,
                 proof->inference,
                 judgement,
                 arena_array(arena, int, assumptions->unknowns.count),
                 arena_array(arena, const char *, assumptions->unknowns.count),
                 0,
                 0};
  int arguments = task->function->parameter_count;
  for (int i = 0; i < arguments; i++)
    if (task->function->registers.items[i].layout->scalar.kind == SCALAR_POINTER)
      introduce(&e, assumptions->unknowns.items[i], task->function->registers.items[i].name);
  for (int i = 0; i < assumptions->globals.count; i++)
    introduce(&e, assumptions->unknowns.items[arguments + i],
              arena_format(arena, "&%s",
                           machine_global_at(task->machine, assumptions->globals.items[i])->name));
  for (int i = 0; i < arguments + assumptions->globals.count; i++)
    if (e.numbers[i]) explain_assumptions(&e, assumptions->unknowns.items[i]);
  explain_derivation(&e);

  const Heap *pre = &proof->contracts.items[0].pre;
  int added = 0;
  vec_each (fact, &pre->facts)
    added += !terms_contain(&proof->inference->derived->heap.facts, *fact);
  e.conjuncts += added;
  if (added)
    say(&e, "numbers",
        arena_format(arena,
                     "failing states are ruled out by the facts that follow the shape, %d in all",
                     added));
  explain_postcondition(&e, proof);

  Predicates defined = {0};
  int after = count_with_definitions(arena, pre, &defined);
  vec_each (post, &proof->ensures) after += count_with_definitions(arena, post, &defined);
  say(&e, "size",
      arena_format(arena, "%d conjuncts before normalisation, %d after", e.conjuncts, after));
}
