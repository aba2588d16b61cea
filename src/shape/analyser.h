// What the parts of an analysis share.
#pragma once

#include "shape/analysis.h"

enum {
  DEEPEST_CALL_SPLIT = 3,
  MOST_FAILURES_PER_NODE = 24,
  MOST_FIRST_FAILURES = 6,
  MOST_RETURNS_PER_NODE = 200
};

typedef struct Context Context;

// A contract's precondition, one of its postconditions, or an invariant.
typedef struct {
  Disjunct disjunct; // first, so that a pointer to it is a pointer to the node
  Context *context;
  Frames frames;      // none in a precondition or a postcondition
  int disjunct_index; // one more than that of a written invariant which it restates, or 0
  bool is_queued;
  States failures;
  States returns; // where they are merged only at the end
} Node;

typedef VEC(Node *) Nodes;

// The calls of one function that start in one precondition.
struct Context {
  Contract contract;
  Node *entry; // the precondition without its extra ghosts
  Nodes exits, callers;
  bool has_fixed_posts;
  bool is_retired; // replaced by a weaker one
  int index;
};

typedef struct {
  Arena *arena, *scratch;
  const Request *request;
  Merger merger;
  Paths paths;
  VEC(Context *) contexts;
  Nodes nodes, queue;
  TermMap bucket_indexes; // from the hash of a place
  VEC(Nodes) buckets;
  Analysis result;
  bool has_failed, has_too_many_returns;
} Analyser;

bool analyser_fail(Analyser *a, const State *state, const char *reason);

void analyser_fail_for_lack(Analyser *a, const State *state, const char *reason);

void analyser_enqueue(Analyser *a, Node *node);

Node *analyser_new_node(Analyser *a, Context *context, const Disjunct *disjunct,
                        const Frames *frames);

Context *analyser_new_context(Analyser *a, const Function *function, const Disjunct *core,
                              const Heap *pre);

void analyser_fix_contract(Context *context, const WrittenCase *written, const Heaps *posts);

// Returns the node that grew or was added, or NULL.
Node *analyser_merge_into(Analyser *a, Context *context, Nodes *nodes, State *state);

void analyser_arrive_at_cut(Analyser *a, Context *context, State *state);

void analyser_arrive_at_return(Analyser *a, Node *node, State *state);

void analyser_arrive_at_call(Analyser *a, Node *caller, const State *state, int depth);

void analyser_meet_obstacle(Analyser *a, Node *node, const State *state);

void analyser_arrive_at_written_call(Analyser *a, Node *node, const State *state);
