// The precondition is unfolded at random until no predicate is left. Equations then eliminate
// variables, objects get addresses, and sequences, sets and maps become tables of scalar slots. A
// random walk over the slots looks for values that satisfy the rest.
#include "bugs/heap_sample.h"

#include "ir/evaluate.h"
#include "ir/flow.h"
#include "vc/separation/evaluate.h"

#include <glib.h>

enum { MOST_UNFOLDINGS = 64, MOST_MOVES = 60, LONGEST_TABLE = 8, LARGEST_OBJECT = 4096 };

typedef struct {
  FoLogic *logic;
  const SepTheory *theory;
  GRand *random;
  int size;
  SepCase flat;         // its variables have no value yet
  SepBindings bindings; // of the parameters and the names
  SepBindings slots;    // each scalar that is chosen, and its value
  VEC(Scalar) types;    // of each slot; void for an integer of the logic
  FoTerms pool;         // slots that a sequence and an array may both hold
  FoTerms objects;      // the address of each block
} Sampler;

static int below(Sampler *sampler, int limit) {
  return g_rand_int_range(sampler->random, 0, limit);
}

static void add_case(Sampler *sampler, const SepCase *rule, SepBindings *bindings) {
  FoLogic *logic = sampler->logic;
  SepCase made = sep_case_instantiate(logic, rule, bindings, NULL);
  sampler->flat =
      sep_formula_star(logic, sep_formula_of(logic, sampler->flat), sep_formula_of(logic, made))
          .cases.items[0];
}

static bool has_instance(const SepCase *rule) {
  vec_each (atom, &rule->atoms)
    if ((*atom)->kind == SEP_INSTANCE) return true;
  return false;
}

static bool unfold_all(Sampler *sampler) {
  int fuel = sampler->size;
  for (int i = 0, count = 0; i < sampler->flat.atoms.count; i++) {
    const SepAtom *atom = sampler->flat.atoms.items[i];
    if (atom->kind != SEP_INSTANCE) continue;
    const SepFormula *body = &atom->predicate->body;
    if (++count > MOST_UNFOLDINGS || !body->cases.count) return false;
    bool grows = fuel > 0 && below(sampler, 4);
    int index = below(sampler, body->cases.count);
    for (int tries = body->cases.count; tries && has_instance(&body->cases.items[index]) != grows;
         tries--)
      index = (index + 1) % body->cases.count;
    fuel -= grows;
    sep_atoms_remove(sampler->logic, &sampler->flat.atoms, atom);
    add_case(sampler, &body->cases.items[index],
             &(SepBindings){atom->predicate->parameters, atom->terms});
    i--;
  }
  return true;
}

static void assign(Sampler *sampler, FoTerm *variable, FoTerm *value) {
  FoLogic *logic = sampler->logic;
  SepCase *flat = &sampler->flat;
  SepBindings one = {{&variable, 1, 1}, {&value, 1, 1}};
  vec_remove(&flat->variables, sep_index_of(flat->variables, variable));
  vec_each (atom, &flat->atoms) *atom = sep_atom_substitute(logic, *atom, one);
  vec_each (claim, &flat->claims) claim->formula = sep_substitute(logic, claim->formula, one);
  vec_each (term, &sampler->bindings.to) *term = sep_substitute(logic, *term, one);
}

static bool is_open(const Sampler *sampler, const FoTerm *term) {
  return sep_index_of(sampler->flat.variables, term) >= 0;
}

static void eliminate(Sampler *sampler) {
  vec_each (claim, &sampler->flat.claims)
    for (int side = 0; claim->formula->kind == FO_EQUAL && side < 2; side++) {
      FoTerm *variable = claim->formula->arguments.items[side],
             *value = claim->formula->arguments.items[!side];
      if (!is_open(sampler, variable) || fo_mentions(value, variable) || sep_has_read(value))
        continue;
      claim->formula = sampler->logic->truth;
      assign(sampler, variable, value);
    }
}

static FoTerm *new_object(Sampler *sampler) {
  Num address = image_address((InputValue){.kind = INPUT_BLOCK, .index = sampler->objects.count});
  vec_push(sampler->logic->arena, &sampler->objects, integer_number(sampler->logic, address));
  return *vec_last(&sampler->objects);
}

static FoTerm *roll(Sampler *sampler, Scalar type) {
  FoLogic *logic = sampler->logic;
  if (type.kind == SCALAR_POINTER)
    return sampler->objects.count && below(sampler, 6)
               ? sampler->objects.items[below(sampler, sampler->objects.count)]
               : integer_number(logic, num(0));
  if (type.kind && sampler->size > 1 && !below(sampler, 24))
    return integer_number(logic, below(sampler, 2) ? scalar_max(type) : scalar_min(type));
  Num value =
      num(below(sampler, sampler->size + 2) - (scalar_is_signed(type) && !below(sampler, 4)));
  return integer_number(logic, type.kind ? ir_wrap(type, value) : value);
}

static FoTerm *new_slot(Sampler *sampler, Scalar type) {
  FoTerm *slot = fo_variable(sampler->logic, "slot", sampler->logic->integer);
  sep_bind(sampler->logic, &sampler->slots, slot, NULL);
  vec_push(sampler->logic->arena, &sampler->types, type);
  return slot;
}

static FoTerm *new_element(Sampler *sampler, int index, Scalar type) {
  return index < sampler->pool.count && type.kind != SCALAR_POINTER ? sampler->pool.items[index]
                                                                    : new_slot(sampler, type);
}

// A table on the objects, or on the small numbers.
static FoTerm *new_table(Sampler *sampler, FoTerms objects, Scalar type) {
  FoLogic *logic = sampler->logic;
  FoTerm *table = fo_map_constant(logic, logic->integer, integer_number(logic, num(0)));
  for (int i = 0; i < (objects.count ? objects.count : LONGEST_TABLE); i++)
    table = objects.count ? fo_map_store(logic, table, objects.items[i], new_slot(sampler, type))
                          : fo_map_store(logic, table, integer_number(logic, num(i)),
                                         new_element(sampler, i, type));
  return table;
}

static void place_family(Sampler *sampler, int index) {
  FoLogic *logic = sampler->logic;
  const SepAtom *family = sampler->flat.atoms.items[index];
  FoTerm *set = fo_map_constant(logic, logic->integer, logic->falsity);
  FoTerms objects = {0};
  for (int count = is_open(sampler, sep_term(family, 0)) ? below(sampler, sampler->size + 1) : 0;
       count; count--) {
    vec_push(logic->arena, &objects, new_object(sampler));
    set = fo_map_store(logic, set, *vec_last(&objects), logic->truth);
  }
  if (is_open(sampler, sep_term(family, 0))) assign(sampler, sep_term(family, 0), set);
  FoTerms maps = {0};
  for (int i = 1; i < family->terms.count; i++) {
    vec_push(logic->arena, &maps,
             new_table(sampler, objects, family->shape->members.items[i - 1].type));
    assign(sampler, sep_term(family, i), *vec_last(&maps));
  }
  vec_each (object, &objects) {
    FoTerms values = {0};
    vec_each (map, &maps) vec_push(logic->arena, &values, fo_select(logic, *map, *object));
    SepAtoms parts = sep_shape_atoms(logic, family->shape, *object, values, NULL);
    vec_each (part, &parts) sep_atoms_add(logic, &sampler->flat.atoms, *part);
  }
}

static void place_memory(Sampler *sampler) {
  FoLogic *logic = sampler->logic;
  for (int i = 0; i < sampler->flat.atoms.count; i++) {
    const SepAtom *atom = sampler->flat.atoms.items[i];
    if (atom->kind == SEP_FAMILY) place_family(sampler, i);
    if (atom->kind > SEP_BLOCK) continue;
    SepSum address = sep_difference(logic, NULL, sep_atom_root(atom), NULL);
    if (address.summands.count && num_is(address.summands.items->factor, 1) &&
        image_value(address.constant).kind == INPUT_NUMBER &&
        is_open(sampler, address.summands.items->term))
      assign(sampler, address.summands.items->term, new_object(sampler));
  }
  for (int i = 0; i < sampler->flat.atoms.count; i++) {
    const SepAtom *atom = sampler->flat.atoms.items[i];
    if (atom->kind == SEP_CELL && is_open(sampler, sep_term(atom, SEP_VALUE)))
      assign(sampler, sep_term(atom, SEP_VALUE), new_slot(sampler, atom->type));
    for (int j = 0; atom->kind == SEP_ARRAY && j < atom->shape->members.count; j++) {
      assign(sampler, sep_term(atom, sep_contents(j)),
             new_table(sampler, (FoTerms){0}, atom->shape->members.items[j].type));
      if (is_open(sampler, sep_term(atom, sep_initialised(j))))
        assign(sampler, sep_term(atom, sep_initialised(j)),
               fo_map_constant(logic, logic->integer, logic->truth));
    }
  }
}

// A sort does not tell whether it holds pointers, so that is guessed. NULL for one that has no
// tables.
static FoTerm *new_value(Sampler *sampler, FoSort *sort) {
  FoLogic *logic = sampler->logic;
  FoLists lists = *sampler->theory->lists;
  lists.logic = logic;
  bool holds_pointers = sampler->objects.count && below(sampler, 2);
  Scalar type = {.kind = holds_pointers ? SCALAR_POINTER : SCALAR_VOID};
  FoTerms keys = holds_pointers ? sampler->objects : (FoTerms){0};
  if (fo_sort_equal(sort, logic->integer))
    return new_slot(sampler, below(sampler, 4) ? (Scalar){0} : type);
  if (fo_sort_equal(sort, logic->boolean)) return below(sampler, 2) ? logic->truth : logic->falsity;
  if (fo_sort_equal(sort, fo_sort_map(logic, logic->integer, logic->integer)))
    return new_table(sampler, keys, type);
  bool is_set = fo_sort_equal(sort, fo_sort_map(logic, logic->integer, logic->boolean));
  if (!is_set && !fo_sort_equal(sort, fo_list_sort(&lists, logic->integer))) return NULL;
  FoTerm *all = is_set ? fo_map_constant(logic, logic->integer, logic->falsity)
                       : fo_list_nil(&lists, logic->integer);
  for (int i = below(sampler, sampler->size + 1) - 1; i >= 0; i--) {
    FoTerm *element = new_element(sampler, i, below(sampler, 4) ? (Scalar){0} : type);
    all = is_set ? fo_map_store(logic, all, element, logic->truth)
                 : fo_list_cons(&lists, element, all);
  }
  return all;
}

static SepWorld world_of(const Sampler *sampler) {
  return (SepWorld){sampler->logic, .bindings = sampler->slots};
}

// Claims that read memory are left to the replay.
static bool walk(Sampler *sampler) {
  FoTerms slots = sampler->slots.from;
  for (int i = 0; i < slots.count; i++)
    sampler->slots.to.items[i] = roll(sampler, sampler->types.items[i]);
  for (int move = 0; move < MOST_MOVES; move++) {
    SepWorld world = world_of(sampler);
    const FoTerm *broken = NULL;
    vec_each (claim, &sampler->flat.claims)
      if (!broken && !claim->is_only_checked && !sep_evaluate_truth(&world, claim->formula))
        broken = claim->formula;
    if (!broken) return true;
    Ints involved = {0};
    for (int i = 0; i < slots.count; i++)
      if (fo_mentions(broken, slots.items[i])) vec_push(sampler->logic->arena, &involved, i);
    if (!involved.count) return false;
    for (int count = 1 + below(sampler, involved.count); count; count--) {
      int index = involved.items[below(sampler, involved.count)];
      sampler->slots.to.items[index] = roll(sampler, sampler->types.items[index]);
    }
  }
  return false;
}

static bool input_value(const Sampler *sampler, FoTerm *term, Scalar type, InputValue *value) {
  SepWorld world = world_of(sampler);
  Num number;
  if (!sep_evaluate_number(&world, term, &number)) return false;
  *value = type.kind == SCALAR_POINTER ? image_value(number) : (InputValue){.number = number};
  return true;
}

static InputBlock *block_at(const Sampler *sampler, Input *input, InputValue place) {
  if (place.kind == INPUT_BLOCK)
    return place.index < sampler->objects.count ? &input->blocks.items[place.index] : NULL;
  if (place.kind != INPUT_GLOBAL || place.index >= sampler->theory->globals.count) return NULL;
  vec_each (block, &input->blocks)
    if (block->global == place.index) return block;
  vec_push(sampler->logic->arena, &input->blocks, {.global = place.index});
  return vec_last(&input->blocks);
}

static bool write_atom(const Sampler *sampler, const SepAtom *atom, Input *input) {
  FoLogic *logic = sampler->logic;
  InputValue place, size;
  if (!input_value(sampler, sep_atom_root(atom), (Scalar){.kind = SCALAR_POINTER}, &place) ||
      !input_value(sampler, sep_atom_size(logic, atom), (Scalar){0}, &size) ||
      num_sign(size.number) < 0)
    return false;
  InputBlock *block = block_at(sampler, input, place);
  Num end = num_add(place.number, size.number);
  if (!block || num_compare(end, num(LARGEST_OBJECT)) > 0) return num_is(size.number, 0);
  block->size = MAX(block->size, num_int64(end));
  if (atom->kind == SEP_BYTES) return true;
  const SepShape *shape =
      atom->kind == SEP_CELL ? sep_scalar_shape(logic, atom->type) : atom->shape;
  for (int64_t i = 0; i < num_int64(size.number) / shape->size; i++)
    for (int j = 0; j < shape->members.count; j++) {
      const SepMember *member = &shape->members.items[j];
      InputCell cell = {num_int64(place.number) + i * shape->size + member->offset,
                        .type = member->type};
      FoTerm *value = atom->kind == SEP_CELL ? sep_term(atom, SEP_VALUE)
                                             : fo_select(logic, sep_term(atom, sep_contents(j)),
                                                         integer_number(logic, num(i)));
      if (!input_value(sampler, value, member->type, &cell.value)) return false;
      vec_push(logic->arena, &block->cells, cell);
    }
  return true;
}

// Now and then, one call of malloc fails.
static void choose_failure(Sampler *sampler, Input *input) {
  const Program *program = sampler->theory->program;
  Arena *arena = sampler->logic->arena;
  VEC(const Instruction *) sites = {0};
  vec_each (index, &flow_reach(program, input->function)->functions)
    vec_each (call, &program->functions.items[*index]->code)
      if (instruction_intrinsic(program, call) == INTRINSIC_MALLOC) vec_push(arena, &sites, call);
  if (!sites.count || program->malloc_never_fails || below(sampler, 3)) return;
  Choices choices = {.site = sites.items[below(sampler, sites.count)]};
  for (int successes = below(sampler, sampler->size + 1); successes >= 0; successes--)
    vec_push(arena, &choices.values, num(!successes));
  vec_push(arena, &input->choices, choices);
}

static bool build(Sampler *sampler, const SepContract *contract, SeparationInput *sample) {
  FoLogic *logic = sampler->logic;
  Input *input = &sample->input;
  for (int i = 0; i < sampler->objects.count; i++)
    vec_push(logic->arena, &input->blocks, {.global = -1});
  vec_each (atom, &sampler->flat.atoms)
    if ((*atom)->kind <= SEP_ARRAY && !write_atom(sampler, *atom, input)) return false;
  for (int i = 0; i < contract->entry.count; i++) {
    vec_push(logic->arena, &input->arguments, {.index = 0});
    if (!input_value(sampler, sep_lookup(sampler->bindings, contract->entry.items[i]),
                     sep_register_type(sampler->theory->program, input->function, i),
                     vec_last(&input->arguments)))
      return false;
  }
  vec_each (name, &contract->pre.formula.names)
    sep_bind(logic, &sample->names, *name,
             sep_substitute(logic, sep_lookup(sampler->bindings, *name), sampler->slots));
  choose_failure(sampler, input);
  return true;
}

static void start(Sampler *sampler, const SepContract *contract) {
  FoLogic *logic = sampler->logic;
  const SepFormula *pre = &contract->pre.formula;
  sampler->flat.variables = sep_bind_fresh(logic, &sampler->bindings, contract->entry);
  FoTerms names = sep_bind_fresh(logic, &sampler->bindings, pre->names);
  vec_each (name, &names) vec_push(logic->arena, &sampler->flat.variables, *name);
  for (int i = 0; i < sampler->theory->globals.count; i++) {
    vec_push(logic->arena, &sampler->bindings.from, sampler->theory->globals.items[i]);
    vec_push(logic->arena, &sampler->bindings.to,
             integer_number(logic, image_address((InputValue){.kind = INPUT_GLOBAL, .index = i})));
  }
  add_case(sampler, &pre->cases.items[below(sampler, pre->cases.count)], &sampler->bindings);
  for (int i = below(sampler, 2) * LONGEST_TABLE; i; i--)
    vec_push(logic->arena, &sampler->pool, new_slot(sampler, (Scalar){0}));
}

bool heap_sample(FoLogic *logic, const SepTheory *theory, const SepContract *contract,
                 const Function *function, uint32_t seed, int size, SeparationInput *sample) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Sampler sampler = {logic, theory, random, .size = size};
  *sample = (SeparationInput){.input.function = function};
  if (!contract->pre.formula.cases.count) return false;
  start(&sampler, contract);
  if (!unfold_all(&sampler)) return false;
  eliminate(&sampler);
  place_memory(&sampler);
  for (int i = 0; i < contract->entry.count; i++) {
    FoTerm *parameter = sep_lookup(sampler.bindings, contract->entry.items[i]);
    if (is_open(&sampler, parameter))
      assign(&sampler, parameter,
             new_slot(&sampler, sep_register_type(theory->program, function, i)));
  }
  while (sampler.flat.variables.count) {
    FoTerm *variable = *vec_last(&sampler.flat.variables),
           *value = new_value(&sampler, variable->sort);
    if (!value) return false;
    assign(&sampler, variable, value);
  }
  return walk(&sampler) && build(&sampler, contract, sample);
}
