#include "kernel/visited.h"

#include "ir/flow.h"

#include <stdlib.h>

// A state in variables that are numbered as they appear.
typedef struct {
  Visited *visited;
  TermMap renaming;
  Terms words;
} Key;

Visited visited_new(Arena *arena, const Program *program, bool keeps_named) {
  GHashTable *keys =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  return (Visited){arena, program, keys, keeps_named, {0}};
}

void visited_free(Visited *visited) { g_hash_table_unref(visited->keys); }

static Term number_variable(void *context, Term variable) {
  Key *key = context;
  Visited *visited = key->visited;
  if (term_map_get(&key->renaming, variable)) return term_map_get(&key->renaming, variable);
  if (key->renaming.count == visited->variables.count)
    vec_push(visited->arena, &visited->variables, term_fresh(SORT_POINTER));
  Term numbered = visited->variables.items[key->renaming.count];
  term_map_set(visited->arena, &key->renaming, variable, numbered);
  return numbered;
}

static void add_word(Key *key, Term word) { vec_push(key->visited->arena, &key->words, word); }

static void add_term(void *key, Term *term) {
  add_word(key, term_rewrite(*term, number_variable, key));
}

static void add_predicate(Key *key, const Predicate *predicate) {
  add_word(key, (Term)(uintptr_t)predicate);
  add_word(key, (Term)((uint64_t)(uintptr_t)predicate >> 32));
}

static int compare_words(const void *a, const void *b) {
  return (*(const Term *)a > *(const Term *)b) - (*(const Term *)a < *(const Term *)b);
}

// A disequation can always be met by a variable that nothing else has.
static void add_facts(Key *key, const Terms *facts) {
  vec_each (fact, facts)
    if (term_kind(*fact) != TERM_DISEQUATION) add_term(key, fact);
  int first = key->words.count;
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    bool matters = node->kind == TERM_DISEQUATION;
    for (int i = 0; i < node->count; i++)
      matters = matters && term_map_get(&key->renaming, node->monomials[i].variable);
    if (matters) add_term(key, fact);
  }
  qsort(key->words.items + first, (size_t)(key->words.count - first), sizeof(Term), compare_words);
}

bool visited_add(Visited *visited, const State *state) {
  const Frame *frame = state_frame(state);
  const Heap *heap = &state->heap;
  const bool *live = flow_live_registers(visited->program, frame->function, frame->pc);
  Key key = {.visited = visited};
  add_word(&key, (Term)frame->pc);
  add_word(&key, (Term)state->warm_up);
  for (int i = 0; i < frame->function->registers.count; i++)
    if (live[i] || (visited->keeps_named && frame->function->registers.items[i].name))
      add_term(&key, &state_register(state, i)->term);
  vec_each (chunk, &heap->chunks) {
    add_word(&key, chunk->storage + 1);
    chunk_visit(chunk, add_term, &key);
    add_word(&key, TERM_NONE);
  }
  add_word(&key, TERM_NONE);
  add_word(&key, (Term)heap->instances.count);
  vec_each (instance, &heap->instances) {
    add_predicate(&key, instance->head.predicate);
    add_predicate(&key, instance->hole.predicate);
    instance_visit(instance, add_term, &key);
  }
  add_facts(&key, &heap->facts);
  return g_hash_table_add(
      visited->keys, g_bytes_new_static(key.words.items, sizeof(Term) * (size_t)key.words.count));
}
