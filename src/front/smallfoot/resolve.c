// Names, and the rules that declarations must keep.
#include "front/smallfoot/syntax.h"

// Each table is by name.
typedef struct {
  Source *source;
  Procedure **procedures;
  const Resource **resources, **protectors;
  const Procedure **owners;   // the last to declare the name
  const Invocation **passers; // the last to pass it by reference
  const Name **global_at;     // the first use as a global
} Resolver;

static const char *text_of(const Resolver *resolver, Name name) {
  return source_text(resolver->source, name.index);
}

static void use_names(Resolver *resolver, const Procedure *procedure, Names names,
                      bool in_formula) {
  vec_each (name, &names)
    if (!resolver->global_at[name->index] &&
        !(procedure && resolver->owners[name->index] == procedure) &&
        !(in_formula && source_is_existential(resolver->source, name->index)))
      resolver->global_at[name->index] = arena_copy(resolver->source->arena, name, sizeof *name);
}

static void use_phrase(Resolver *resolver, const Procedure *procedure, const Phrase *phrase,
                       bool is_formula) {
  Names names = {0};
  phrase_names(resolver->source->arena, phrase, &names);
  use_names(resolver, procedure, names, is_formula);
}

static void check_count(const Resolver *resolver, const Invocation *call, const char *kind,
                        int wanted, int given) {
  if (wanted != given)
    reject(resolver->source->rejection, call->name.position, "%s takes %d %s argument%s, not %d",
           text_of(resolver, call->name), wanted, kind, wanted == 1 ? "" : "s", given);
}

static void resolve_call(Resolver *resolver, const Procedure *caller, Invocation *call) {
  Rejection *rejection = resolver->source->rejection;
  const Procedure *callee = call->callee = resolver->procedures[call->name.index];
  if (!callee)
    reject(rejection, call->name.position, "no procedure is named '%s'",
           text_of(resolver, call->name));
  check_count(resolver, call, "reference", callee->reference_count, call->references.count);
  check_count(resolver, call, "value", callee->parameter_count - callee->reference_count,
              call->values.count);
  vec_each (name, &call->references) {
    if (resolver->passers[name->index] == call)
      reject(rejection, name->position, "'%s' is passed by reference twice",
             text_of(resolver, *name));
    resolver->passers[name->index] = call;
  }
  use_names(resolver, caller, call->references, false);
  vec_each (value, &call->values) use_phrase(resolver, caller, *value, false);
}

static void resolve_command(Resolver *resolver, const Procedure *procedure, Command *command) {
  Rejection *rejection = resolver->source->rejection;
  if ((command->kind == COMMAND_WITH || command->kind == COMMAND_CALL) &&
      strcmp(text_of(resolver, procedure->name), "init") == 0)
    reject(rejection, command->position, "init can make no call and enter no critical region");
  if (command->kind == COMMAND_WITH) {
    command->resource = resolver->resources[command->name.index];
    if (!command->resource)
      reject(rejection, command->name.position, "no resource is named '%s'",
             text_of(resolver, command->name));
  }
  if (command_assigns(command))
    use_names(resolver, procedure, (Names){&command->name, 1, 1}, false);
  use_phrase(resolver, procedure, command->address, false);
  use_phrase(resolver, procedure, command->value, false);
  use_phrase(resolver, procedure, command->invariant.phrase, true);
  vec_each (call, &command->calls) resolve_call(resolver, procedure, call);
  vec_each (part, &command->parts) resolve_command(resolver, procedure, *part);
}

// A local may be declared again, but not a parameter.
static void resolve_procedure(Resolver *resolver, Procedure *procedure) {
  for (int i = procedure->variables.count - 1; i >= 0; i--) {
    Name name = procedure->variables.items[i];
    if (i < procedure->parameter_count && resolver->owners[name.index] == procedure) {
      do i++;
      while (procedure->variables.items[i].index != name.index);
      reject(resolver->source->rejection, procedure->variables.items[i].position,
             "'%s' is already a parameter of %s", text_of(resolver, name),
             text_of(resolver, procedure->name));
    }
    resolver->owners[name.index] = procedure;
  }
  use_phrase(resolver, procedure, procedure->pre.phrase, true);
  resolve_command(resolver, procedure, procedure->body);
  use_phrase(resolver, procedure, procedure->post.phrase, true);
}

static void declare_resource(Resolver *resolver, const Resource *resource) {
  Rejection *rejection = resolver->source->rejection;
  if (resolver->resources[resource->name.index])
    reject(rejection, resource->name.position, "there is already a resource named '%s'",
           text_of(resolver, resource->name));
  resolver->resources[resource->name.index] = resource;
  vec_each (name, &resource->protected) {
    const Resource *other = resolver->protectors[name->index];
    if (other && other != resource)
      reject(rejection, name->position, "'%s' is already protected by %s", text_of(resolver, *name),
             text_of(resolver, other->name));
    resolver->protectors[name->index] = resource;
  }
  use_names(resolver, NULL, resource->protected, false);
}

static void check_invariant(Resolver *resolver, const Resource *resource) {
  Names names = {0};
  phrase_names(resolver->source->arena, resource->invariant.phrase, &names);
  use_names(resolver, NULL, names, true);
  vec_each (name, &names) {
    const Resource *other = resolver->protectors[name->index];
    if (other && other != resource)
      reject(resolver->source->rejection, name->position,
             "'%s' is protected by %s, so the invariant of %s cannot mention it",
             text_of(resolver, *name), text_of(resolver, other->name),
             text_of(resolver, resource->name));
  }
}

// Of several procedures with one name, calls mean the first. All are checked.
static void declare_procedure(Resolver *resolver, Procedure *procedure) {
  const char *name = text_of(resolver, procedure->name);
  if (!resolver->procedures[procedure->name.index])
    resolver->procedures[procedure->name.index] = procedure;
  else if (strcmp(name, "init") == 0 || strcmp(name, "main") == 0)
    reject(resolver->source->rejection, procedure->name.position, "there is already one %s", name);
}

static void check_hiding(const Resolver *resolver, const Procedure *procedure) {
  vec_each (name, &procedure->variables) {
    const Name *use = resolver->global_at[name->index];
    if (use)
      reject(resolver->source->rejection, name->position,
             "'%s' cannot be a variable of %s, since line %d uses it as a global",
             text_of(resolver, *name), text_of(resolver, procedure->name), use->position.line);
  }
}

static Procedure *add_empty_procedure(Source *source, Name name) {
  Procedure *procedure = arena_one(source->arena, Procedure);
  procedure->name = name;
  procedure->pre = procedure->post = bracket_omitted(source, name.position);
  procedure->body = arena_one(source->arena, Command);
  *procedure->body = (Command){COMMAND_BLOCK, .position = name.position};
  vec_push(source->arena, &source->procedures, procedure);
  return procedure;
}

// Formulas that were written apart share no existential, whatever they call theirs.
static const Phrase *set_apart(Source *source, const Phrase *phrase, Name owner) {
  if (!phrase) return NULL;
  Phrase *copy = arena_copy(source->arena, phrase, sizeof *phrase);
  if (copy->kind == PHRASE_NAME && source_is_existential(source, copy->name))
    copy->name =
        source_name(source, arena_format(source->arena, "%s of %s", source_text(source, copy->name),
                                         source_text(source, owner.index)));
  if (copy->parts.count) vec_unshare(source->arena, &copy->parts);
  vec_each (part, &copy->parts) *part = set_apart(source, *part, owner);
  return copy;
}

static void establish_invariants(Source *source, Procedure *init) {
  Phrase *all = phrase_new(source, PHRASE_AND, init->post.position);
  g_autoptr(GString) text = g_string_new("");
  if (init->post.is_written) g_string_printf(text, "(%s)", init->post.text);
  vec_push(source->arena, &all->parts, init->post.phrase);
  vec_each (resource, &source->resources) {
    vec_push(source->arena, &all->parts,
             set_apart(source, (*resource)->invariant.phrase, (*resource)->name));
    g_string_append_printf(text, text->len ? " * (%s)" : "(%s)", (*resource)->invariant.text);
  }
  init->post.phrase = all;
  bool is_alone = !init->post.is_written && source->resources.count == 1;
  init->post.text = is_alone ? source->resources.items[0]->invariant.text
                             : arena_string(source->arena, text->str);
}

static void compose(Source *source, Procedure *init, int init_name, const Procedure *main) {
  if (main && (main->pre.is_written || (init && init->post.is_written))) {
    Name name = {source_name(source, "(start of main)"), main->name.position};
    Procedure *start = add_empty_procedure(source, name);
    if (init) start->pre = init->post;
    start->post = main->pre;
    start->post.phrase = set_apart(source, main->pre.phrase, main->name);
    start->is_implied = true;
  }
  if (source->resources.count == 0) return;
  if (!init)
    init =
        add_empty_procedure(source, (Name){init_name, source->resources.items[0]->name.position});
  establish_invariants(source, init);
}

void source_resolve(Source *source) {
  int init = source_name(source, "init"), main = source_name(source, "main");
  Arena *arena = source->arena;
  int count = source->names.count;
  Resolver resolver = {source,
                       arena_array(arena, Procedure *, count),
                       arena_array(arena, const Resource *, count),
                       arena_array(arena, const Resource *, count),
                       arena_array(arena, const Procedure *, count),
                       arena_array(arena, const Invocation *, count),
                       arena_array(arena, const Name *, count)};
  vec_each (resource, &source->resources) declare_resource(&resolver, *resource);
  vec_each (resource, &source->resources) check_invariant(&resolver, *resource);
  vec_each (procedure, &source->procedures) declare_procedure(&resolver, *procedure);
  vec_each (procedure, &source->procedures) resolve_procedure(&resolver, *procedure);
  vec_each (procedure, &source->procedures) check_hiding(&resolver, *procedure);
  compose(source, resolver.procedures[init], init, resolver.procedures[main]);
  source->protectors = resolver.protectors;
  source->is_global = arena_array(arena, bool, source->names.count);
  for (int i = 0; i < count; i++) source->is_global[i] = resolver.global_at[i];
  for (int i = 0; i < source->procedures.count; i++) source->procedures.items[i]->index = i;
}
