// The search for a proof. A part is proved by a prover, or by a tactic all of whose parts are. Most
// goals are easy and most failures slow, so each round of attempts goes over the whole tree before
// the next and longer one starts.
#include "prove/solvers.h"
#include "prove/transform.h"

enum { DEEPEST_UNFOLDING = 4, DEEPEST_CASES = 6, MIXER = 1000003 };

// How many inductions each round tries.
static const int inductions_in_round[PROVE_LAST_ROUND + 1] = {8, 8, 3, 1};

typedef struct Node Node;

typedef struct {
  const char *name;
  int first_round, last_round;
  VEC(Node *) parts;
} Tactic;

struct Node {
  ProvePart part;
  uint64_t key;          // in a session
  int unfoldings, cases; // the tactics that led to it
  int next_round;
  const ProveAttempt *early; // that was made out of its turn
  bool is_proved, is_hopeless, has_tactics;
  bool is_passed_over; // by all but the first rounds of attempts, in favour of its parts
  VEC(Tactic) tactics;
};

typedef struct {
  FoLogic *logic;
  ProveSolvers *solvers;
  ProveAxioms axioms;
} Search;

static ProveParts split(const Search *search, const ProveFacts *facts, FoTerm *formula) {
  ProveParts parts = {0};
  prove_split(search->logic, facts, formula, &parts);
  return parts;
}

// `like` has the depths of the new parts.
static void add_tactic(const Search *search, Node *node, const char *name, ProveParts parts,
                       Node like) {
  Arena *arena = search->logic->arena;
  Tactic tactic = {name, .last_round = PROVE_LAST_ROUND};
  like.key = node->key * MIXER + g_str_hash(name);
  vec_each (part, &parts) {
    like.part = *part, like.key++;
    vec_push(arena, &tactic.parts, arena_copy(arena, &like, sizeof like));
  }
  vec_push(arena, &node->tactics, tactic);
}

static void find_tactics(const Search *search, Node *node) {
  if (node->has_tactics) return;
  node->has_tactics = true;
  FoLogic *logic = search->logic;
  ProvePart part = node->part;
  Node deeper = {.unfoldings = node->unfoldings + 1, .cases = node->cases};
  bool may_unfold = !node->cases && node->unfoldings < DEEPEST_UNFOLDING;
  FoTerm *computed = may_unfold && !node->unfoldings ? prove_compute(logic, part.formula) : NULL;
  FoTerm *unfolded = may_unfold && !computed ? prove_unfold(logic, part.formula) : NULL;
  if (computed || unfolded) {
    add_tactic(search, node, computed ? "compute" : "unfold",
               split(search, part.facts, computed ? computed : unfolded), deeper);
    node->is_passed_over = node->unfoldings;
    return;
  }
  ProveParts cases =
      node->cases < DEEPEST_CASES ? prove_cases(logic, part, false) : (ProveParts){0};
  if (cases.count) add_tactic(search, node, "cases", cases, (Node){.cases = node->cases + 1});
  node->is_passed_over = cases.count && node->cases;
}

static bool succeed(const Search *search, Node *node, const char *step) {
  if (search->solvers->session) prove_session_record(search->solvers->session, node->key, step);
  return node->is_proved = true;
}

static bool try_attempt(const Search *search, Node *node, const ProveAttempt *attempt) {
  if (node->is_hopeless) return false;
  ProveAnswer answer =
      prove_attempt(search->logic, search->solvers, attempt, search->axioms, node->part);
  node->is_hopeless = answer == PROVE_HOPELESS;
  return answer == PROVE_PROVED && succeed(search, node, attempt->name);
}

// The goals of one declaration are alike, so what won last goes first in round 1.
static bool try_round(const Search *search, Node *node, int round) {
  ProveSolvers *solvers = search->solvers;
  if (round > 1) find_tactics(search, node);
  if (round > 1 && node->is_passed_over) return false;
  if (round == 1) node->early = solvers->favourite;
  if (round == 1 && node->early && try_attempt(search, node, node->early)) return true;
  vec_each (attempt, &solvers->attempts) {
    if ((*attempt)->round != round || *attempt == node->early ||
        !try_attempt(search, node, *attempt))
      continue;
    if (round > 0 && round < PROVE_LAST_ROUND) solvers->favourite = *attempt;
    return true;
  }
  return false;
}

static bool solve(const Search *search, Node *node, int round) {
  while (!node->is_proved && node->next_round <= round) try_round(search, node, node->next_round++);
  if (node->is_proved || node->is_hopeless) return node->is_proved;
  find_tactics(search, node);
  vec_each (tactic, &node->tactics) {
    bool has_held = tactic->first_round <= round && round <= tactic->last_round;
    for (int i = 0; has_held && i < tactic->parts.count; i++) {
      // A part that was not reached before starts with the short rounds too.
      Node *part = tactic->parts.items[i];
      for (int own = MIN(part->next_round, round); !solve(search, part, own) && own < round;) own++;
      has_held = part->is_proved;
    }
    if (has_held) return succeed(search, node, tactic->name);
  }
  return false;
}

static bool replay(const Search *search, Node *node) {
  const char *step = prove_session_hint(search->solvers->session, node->key);
  if (!step) return false;
  vec_each (attempt, &search->solvers->attempts)
    if (strcmp((*attempt)->name, step) == 0) return try_attempt(search, node, *attempt);
  find_tactics(search, node);
  vec_each (tactic, &node->tactics) {
    bool has_held = strcmp(tactic->name, step) == 0;
    if (!has_held) continue;
    vec_each (part, &tactic->parts) has_held &= replay(search, *part);
    return has_held && succeed(search, node, tactic->name);
  }
  return false;
}

// Goals that read the same are told apart by their order.
static uint64_t key_of(ProveSolvers *solvers, const FoTerm *formula) {
  uint64_t key = fo_hash(formula);
  while (!g_hash_table_add(solvers->goals, GSIZE_TO_POINTER(key))) key = key * MIXER + 1;
  return key;
}

static Node root_of(const Search *search, const ProveGoal *goal) {
  Node root = {.key = key_of(search->solvers, goal->formula),
               .next_round = PROVE_LAST_ROUND + 1,
               .has_tactics = true};
  add_tactic(search, &root, "split", split(search, goal->facts, goal->formula), (Node){0});
  return root;
}

static void add_inductions(const Search *search, Node *root, const ProveGoal *goal) {
  FoTerms inductions = prove_inductions(search->logic, goal->formula, goal->is_lemma);
  for (int i = 0; i < MIN(inductions.count, inductions_in_round[0]); i++) {
    add_tactic(search, root, arena_format(search->logic->arena, "induction %d", i + 1),
               split(search, goal->facts, inductions.items[i]), (Node){0});
    vec_last(&root->tactics)->first_round = !goal->is_lemma;
    while (i >= inductions_in_round[vec_last(&root->tactics)->last_round])
      vec_last(&root->tactics)->last_round--;
  }
}

bool prove_goal(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms, const ProveGoal *goal,
                const char **values) {
  Search search = {logic, solvers, axioms};
  Node root = root_of(&search, goal);
  add_inductions(&search, &root, goal);
  if (solvers->session && replay(&search, &root)) return true;
  for (int round = 0; round <= solvers->last_round; round++)
    if (solve(&search, &root, round)) return true;
  Node **failed = root.tactics.items[0].parts.items;
  while ((*failed)->is_proved) failed++;
  if (values) *values = prove_values(logic, solvers, axioms, goal, (*failed)->part);
  return false;
}

static bool is_plain(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms, ProvePart part) {
  vec_each (attempt, &solvers->attempts)
    if (!(*attempt)->round && !(*attempt)->driver->command.count &&
        prove_attempt(logic, solvers, *attempt, axioms, part) == PROVE_PROVED)
      return true;
  return false;
}

bool prove_briefly(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                   const ProveGoal *goal) {
  ProveParts parts = {0};
  prove_split(logic, goal->facts, goal->formula, &parts);
  vec_each (part, &parts)
    if (!is_plain(logic, solvers, axioms, *part)) return false;
  return true;
}

bool prove_is_contradictory(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                            const ProveFacts *facts) {
  return is_plain(logic, solvers, axioms, (ProvePart){facts, logic->falsity});
}
