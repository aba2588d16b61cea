#include "certify/execution.h"

#include "certify/formula_tree.h"
#include "certify/program_tree.h"
#include "certify/symbolic.h"

// A script nests two levels of JSON deep for each instruction, and a reader allows 2048.
enum { MOST_DEPTH = 900 };

typedef struct Marks Marks;

// A loop that a state is in, and the state's terms for the variables that the loop was entered
// with.
typedef struct {
  Marks *marks;
  Terms frame;
} Round;

typedef VEC(Round) Rounds;

// Annotations at one place. Each goes into the proof when it is first reached.
struct Marks {
  int pc;
  Clauses cases;
  int *numbers;  // one more than its index in the proof, or 0
  Rounds rounds; // of a state that starts from one
};

// The proof of one outline.
typedef struct {
  const Outline *outline;
  int number; // in the proof
  json_t *entries, *annotations;
  Marks **marks; // by checkpoint, of those that have no frame
} Sheet;

typedef struct {
  Sheet *sheet;
  int pc;
  bool has_moved;
  Symbolic state;
  Rounds rounds;
  Gap gap;
} Path;

typedef struct {
  const HeapProgram *program;
  Theory *theory;
  Arena *arena;
  Weakener weakener;
  Sheet *sheets; // by outline
  VEC(Sheet *) used;
  VEC(Path) pending;
} Runner;

static Terms terms_join(Arena *arena, Terms first, const Terms *second) {
  vec_unshare(arena, &first);
  vec_each (term, second) vec_push(arena, &first, *term);
  return first;
}

static const Routine *routine_of(const Runner *runner, const Sheet *sheet) {
  return &runner->program->routines.items[sheet->outline->routine];
}

// As Coq's `blank`. At an entry, the first registers are the arguments.
static Symbolic blank(Runner *runner, const Sheet *sheet, bool is_entry) {
  const Routine *routine = routine_of(runner, sheet);
  Symbolic state = {0};
  vec_each (holder, &sheet->outline->given)
    vec_push(runner->arena, &state.initial, symbolic_fresh(runner->theory, &state, holder->sort));
  for (int i = 0; i < routine->registers.count; i++)
    vec_push(runner->arena, &state.registers,
             is_entry && i < routine->argument_count
                 ? state.initial.items[i]
                 : symbolic_fresh(runner->theory, &state, routine->registers.items[i].sort));
  return state;
}

static Marks *marks_new(Arena *arena, int pc, Clauses cases) {
  Marks marks = {pc, cases, .numbers = arena_array(arena, int, cases.count)};
  return arena_copy(arena, &marks, sizeof marks);
}

static const Sheet *use_outline(Runner *runner, int index) {
  Sheet *sheet = &runner->sheets[index];
  if (sheet->outline) return sheet;
  const Outline *outline = &runner->program->outlines.items[index];
  *sheet = (Sheet){outline, runner->used.count, json_array(), json_array(),
                   arena_array(runner->arena, Marks *, outline->checkpoints.count)};
  vec_push(runner->arena, &runner->used, sheet);
  vec_each (pre, &outline->requires) {
    Path path = {sheet, 0, true, blank(runner, sheet, true),
                 .gap = {sheet->entries, json_array_size(sheet->entries), 0}};
    json_array_append_new(sheet->entries, json_null());
    symbolic_conjoin(runner->theory, &path.state, pre, &path.state.initial);
    vec_push(runner->arena, &runner->pending, path);
  }
  return sheet;
}

static int use_annotation(Runner *runner, Sheet *sheet, Marks *marks, int index) {
  if (marks->numbers[index]) return marks->numbers[index] - 1;
  const Clause *invariant = &marks->cases.items[index];
  Path path = {sheet, marks->pc, false, blank(runner, sheet, false), .rounds = marks->rounds};
  Terms about = terms_join(runner->arena, path.state.initial, &path.state.registers);
  symbolic_conjoin(runner->theory, &path.state, invariant, &about);
  json_t *annotation =
      tree_make("Annotation", "itt", marks->pc, clause_tree(invariant, about.count), json_null());
  json_array_append_new(sheet->annotations, annotation);
  path.gap = (Gap){annotation, 3, 0};
  vec_push(runner->arena, &runner->pending, path);
  marks->numbers[index] = (int)json_array_size(sheet->annotations);
  return marks->numbers[index] - 1;
}

static Wishes wishes_for(Arena *arena, const Clauses *cases, Terms about) {
  Wishes wishes = {0};
  vec_each (clause, cases) vec_push(arena, &wishes, (Wanted){clause, about, {0}});
  return wishes;
}

static json_t *witnesses_tree(Runner *runner, const Terms *known, const Granted *grant) {
  Terms all = terms_join(runner->arena, (Terms){0}, known);
  for (int i = grant->first_witness; i < grant->end_witness; i++)
    vec_push(runner->arena, &all, theory_variable(runner->theory, SORT_INTEGER, i, false));
  return flat_sums_tree(all.items, all.count, 0);
}

static bool close_at(Runner *runner, const Path *path, Round round) {
  Terms about = terms_join(runner->arena, path->state.initial, &path->state.registers);
  Wishes wishes = wishes_for(runner->arena, &round.marks->cases,
                             terms_join(runner->arena, about, &round.frame));
  Grants grants = {0};
  if (!symbolic_cover(&runner->weakener, &path->state, path->gap, &wishes, false, &grants))
    return false;
  vec_each (grant, &grants) {
    int number = use_annotation(runner, path->sheet, round.marks, grant->wish);
    json_array_set_new(
        grant->gap.list, grant->gap.index,
        tree_make("Closes", "it", number, witnesses_tree(runner, &round.frame, grant)));
  }
  return true;
}

static Terms shifted(Arena *arena, Terms terms, const Instantiation *shift) {
  vec_unshare(arena, &terms);
  vec_each (term, &terms) *term = term_instantiate(*term, shift);
  return terms;
}

// The annotations for a loop that is entered with a frame. The variables of the state are their
// first existentials.
static Round frame_loop(Runner *runner, const Path *path, const Checkpoint *loop,
                        const Symbolic *frame) {
  Arena *arena = runner->arena;
  Symbolic start = blank(runner, path->sheet, false);
  Terms parameters = terms_join(arena, start.initial, &start.registers);
  Terms values = terms_join(arena, frame->initial, &frame->registers);
  Instantiation shift = {runner->theory, .shift = parameters.count};
  formula_conjoin(arena, &start.formula, &frame->formula, &shift);
  start.count += frame->count;
  for (int i = 0; i < parameters.count; i++)
    if (i < start.initial.count || loop->is_kept[i - start.initial.count])
      vec_push(arena, &start.formula.facts,
               term_eq(parameters.items[i], term_instantiate(values.items[i], &shift)));
  Clauses cases = {0};
  vec_each (invariant, &loop->cases) {
    Symbolic both = start;
    symbolic_conjoin(runner->theory, &both, invariant, &parameters);
    vec_push(arena, &cases, (Clause){both.formula, both.count});
  }
  Round round = {marks_new(arena, loop->pc, cases),
                 sequent_universals(arena, &(Sequent){frame->formula, .slots = values,
                                                      .variable_count = frame->count})};
  vec_each (outer, &path->rounds)
    vec_push(arena, &round.marks->rounds,
             (Round){outer->marks, shifted(arena, outer->frame, &shift)});
  vec_push(arena, &round.marks->rounds, (Round){round.marks, shifted(arena, round.frame, &shift)});
  return round;
}

static Symbolic without_first(Symbolic state, const Clause *clause) {
  state.formula.atoms.items += clause->body.atoms.count;
  state.formula.atoms.count = state.formula.atoms.capacity =
      state.formula.atoms.count - clause->body.atoms.count;
  return state;
}

static bool enter_loop(Runner *runner, const Path *path, const Checkpoint *loop) {
  Wishes wishes =
      wishes_for(runner->arena, &loop->cases,
                 terms_join(runner->arena, path->state.initial, &path->state.registers));
  Grants grants = {0};
  if (!symbolic_cover(&runner->weakener, &path->state, path->gap, &wishes, true, &grants))
    return false;
  vec_each (grant, &grants) {
    Symbolic frame = without_first(grant->state, &loop->cases.items[grant->wish]);
    Round round = frame_loop(runner, path, loop, &frame);
    int number = use_annotation(runner, path->sheet, round.marks, grant->wish);
    json_array_set_new(
        grant->gap.list, grant->gap.index,
        tree_make("Closes", "it", number, witnesses_tree(runner, &round.frame, grant)));
  }
  return true;
}

static bool reach_checkpoint(Runner *runner, const Path *path, int index) {
  const Checkpoint *checkpoint = &path->sheet->outline->checkpoints.items[index];
  vec_each (round, &path->rounds)
    if (round->marks->pc == path->pc) return close_at(runner, path, *round);
  if (checkpoint->is_kept) return enter_loop(runner, path, checkpoint);
  Marks **marks = &path->sheet->marks[index];
  if (!*marks) *marks = marks_new(runner->arena, path->pc, checkpoint->cases);
  return close_at(runner, path, (Round){.marks = *marks});
}

static Term value_of(const Symbolic *state, Term term) {
  return term_instantiate(
      term, &(Instantiation){.values = state->registers.items, .count = state->registers.count});
}

static Terms values_of(Arena *arena, const Symbolic *state, Terms terms) {
  vec_unshare(arena, &terms);
  vec_each (term, &terms) *term = value_of(state, *term);
  return terms;
}

static void set_register(Arena *arena, Symbolic *state, int index, Term value) {
  vec_unshare(arena, &state->registers);
  state->registers.items[index] = value;
}

typedef VEC(Path) Successors;

static Path *add_successor(Runner *runner, Successors *successors, const Path *path, int pc) {
  vec_push(runner->arena, successors, *path);
  vec_last(successors)->pc = pc;
  return vec_last(successors);
}

static void execute(Runner *runner, Gap gap, json_t *hint, Successors *successors) {
  gap = gap_fill(gap, tree_make("Executes", "t", hint), successors->count);
  vec_each (next, successors) {
    next->gap = gap;
    next->has_moved = true;
    gap.index++;
    if (successors->count == 1 || !symbolic_refute(&runner->weakener, &next->state, next->gap))
      vec_push(runner->arena, &runner->pending, *next);
  }
}

static void access_at(Runner *runner, const Path *path, const Action *action, int position) {
  Successors successors = {0};
  Symbolic *state = &add_successor(runner, &successors, path, path->pc + 1)->state;
  Atom cell = state->formula.atoms.items[position];
  if (action->kind == ACTION_LOAD) {
    set_register(runner->arena, state, action->results.items[0], cell.arguments[action->field + 1]);
  } else {
    vec_unshare(runner->arena, &state->formula.atoms);
    vec_remove(&state->formula.atoms, position);
  }
  if (action->kind == ACTION_STORE) {
    Term *arguments =
        arena_copy(runner->arena, cell.arguments, sizeof(Term) * (size_t)cell.symbol->arity);
    arguments[0] = value_of(state, action->pointer);
    arguments[action->field + 1] = value_of(state, action->value);
    Clause stored = cell_clause(runner->theory, action->record);
    symbolic_conjoin(runner->theory, state, &stored, &(Terms){arguments, cell.symbol->arity, 0});
  }
  execute(runner, path->gap, tree_make("At", "i", position), &successors);
}

static bool run_access(Runner *runner, const Path *path, const Action *action) {
  Grants grants = {0};
  if (!symbolic_expose(&runner->weakener, &path->state, path->gap, action->record,
                       value_of(&path->state, action->pointer), &grants))
    return false;
  vec_each (grant, &grants)
    access_at(runner, &(Path){path->sheet, path->pc, false, grant->state, path->rounds, grant->gap},
              action, grant->position);
  return true;
}

// As Coq's `receive`.
static void receive(Runner *runner, Symbolic *state, const Holders *results, const Ints *targets,
                    const Clause *clause, Terms about) {
  vec_unshare(runner->arena, &about);
  for (int i = 0; i < results->count; i++) {
    vec_push(runner->arena, &about, symbolic_fresh(runner->theory, state, results->items[i].sort));
    if (i < targets->count)
      set_register(runner->arena, state, targets->items[i], *vec_last(&about));
  }
  symbolic_conjoin(runner->theory, state, clause, &about);
}

static bool run_invoke(Runner *runner, const Path *path, const Action *action) {
  Arena *arena = runner->arena;
  Wishes wishes = {0};
  Ints outlines = {0};
  Terms actuals = values_of(arena, &path->state, action->values);
  for (int i = runner->program->first_callable; i < runner->program->outlines.count; i++) {
    const Outline *outline = &runner->program->outlines.items[i];
    if (outline->routine != action->callee) continue;
    int count = outline->given.count - actuals.count;
    vec_each (pre, &outline->requires) {
      vec_push(arena, &wishes,
               (Wanted){pre, actuals, {outline->given.items + actuals.count, count, count}});
      vec_push(arena, &outlines, i);
    }
  }
  Grants grants = {0};
  if (!symbolic_cover(&runner->weakener, &path->state, path->gap, &wishes, true, &grants))
    return false;
  vec_each (grant, &grants) {
    const Wanted *wish = &wishes.items[grant->wish];
    const Sheet *callee = use_outline(runner, outlines.items[grant->wish]);
    Terms ghosts = {0};
    vec_each (ghost, &wish->ghosts)
      vec_push(
          arena, &ghosts,
          theory_variable(runner->theory, ghost->sort, grant->first_ghost + ghosts.count, false));
    Successors successors = {0};
    vec_each (post, &callee->outline->ensures) {
      Symbolic *state = &add_successor(runner, &successors, path, path->pc + 1)->state;
      *state = without_first(grant->state, wish->clause);
      receive(runner, state, &callee->outline->results, &action->results, post,
              terms_join(arena, actuals, &ghosts));
    }
    execute(runner, grant->gap,
            tree_make("Calling", "iitt", callee->number,
                      (int)(wish->clause - callee->outline->requires.items),
                      flat_sums_tree(ghosts.items, ghosts.count, 0),
                      witnesses_tree(runner, &(Terms){0}, grant)),
            &successors);
  }
  return true;
}

static bool run_return(Runner *runner, const Path *path, const Action *action) {
  Terms results = values_of(runner->arena, &path->state, action->values);
  Wishes wishes = wishes_for(runner->arena, &path->sheet->outline->ensures,
                             terms_join(runner->arena, path->state.initial, &results));
  Grants grants = {0};
  if (!symbolic_cover(&runner->weakener, &path->state, path->gap, &wishes, false, &grants))
    return false;
  vec_each (grant, &grants)
    execute(runner, grant->gap,
            tree_make("Meeting", "it", grant->wish, witnesses_tree(runner, &(Terms){0}, grant)),
            &(Successors){0});
  return true;
}

static void suppose(Runner *runner, Successors *successors, const Path *path, Term fact, int pc) {
  if (symbolic_knows(&path->state, term_not(fact))) return;
  Symbolic *state = &add_successor(runner, successors, path, pc)->state;
  if (!symbolic_knows(state, fact))
    state->formula.facts = terms_join(runner->arena, state->formula.facts, &(Terms){&fact, 1, 1});
}

// The instructions that need no hint.
static void run_plain(Runner *runner, const Path *path, const Action *action) {
  Successors successors = {0};
  if (action->kind == ACTION_BRANCH) {
    Term condition = value_of(&path->state, action->value);
    suppose(runner, &successors, path, condition, action->targets[0]);
    suppose(runner, &successors, path, term_not(condition), action->targets[1]);
  } else if (action->kind == ACTION_JUMP) {
    add_successor(runner, &successors, path, action->targets[0]);
  } else if (action->kind != ACTION_STOP) {
    int result = action->results.items[0];
    Symbolic *state = &add_successor(runner, &successors, path, path->pc + 1)->state;
    Holders holder = {&routine_of(runner, path->sheet)->registers.items[result], 1, 1};
    Clause given = action->kind == ACTION_ALLOCATE ? cell_clause(runner->theory, action->record)
                                                   : (Clause){.variable_count = 1};
    if (action->kind == ACTION_ASSIGN)
      set_register(runner->arena, state, result, value_of(state, action->value));
    else receive(runner, state, &holder, &action->results, &given, (Terms){0});
    if (action->may_fail)
      set_register(runner->arena, &add_successor(runner, &successors, path, path->pc + 1)->state,
                   result, TERM_ZERO);
  }
  execute(runner, path->gap, tree_make("Plain", ""), &successors);
}

static bool run(Runner *runner, const Path *path, const Action *action) {
  if (path->gap.depth > MOST_DEPTH ||
      !budget_spend(runner->weakener.budget, symbolic_cost(&path->state)))
    return false;
  for (int i = 0; path->has_moved && i < path->sheet->outline->checkpoints.count; i++)
    if (path->sheet->outline->checkpoints.items[i].pc == path->pc)
      return reach_checkpoint(runner, path, i);
  switch (action->kind) {
  case ACTION_LOAD:
  case ACTION_STORE:
  case ACTION_FREE: return run_access(runner, path, action);
  case ACTION_INVOKE: return run_invoke(runner, path, action);
  case ACTION_RETURN: return run_return(runner, path, action);
  default: run_plain(runner, path, action); return true;
  }
}

json_t *execution_prove(const HeapProgram *program, Budget *budget, const Action **stuck) {
  Arena *arena = program->theory->arena;
  Runner runner = {program,
                   program->theory,
                   arena,
                   {program->theory, budget, program->loses_nothing},
                   .sheets = arena_array(arena, Sheet, program->outlines.count)};
  const Sheet *own = use_outline(&runner, 0);
  *stuck = NULL;
  while (runner.pending.count && !*stuck) {
    Path path = runner.pending.items[--runner.pending.count];
    const Action *action = &routine_of(&runner, path.sheet)->code.items[path.pc];
    if (!run(&runner, &path, action)) *stuck = action;
  }
  json_t *helpers = json_array();
  vec_each (sheet, &runner.used)
    if (*sheet != own)
      json_array_append_new(helpers,
                            tree_make("Outline", "ttt", contract_tree(program, (*sheet)->outline),
                                      (*sheet)->entries, (*sheet)->annotations));
  json_t *proof =
      tree_make("ProgramProof", "ittt", 2 * MOST_DEPTH, own->entries, own->annotations, helpers);
  if (*stuck) g_clear_pointer(&proof, json_decref);
  return proof;
}
