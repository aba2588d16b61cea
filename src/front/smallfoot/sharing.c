// Each effect is passed along the call graph once, so the work is the size of the answer.
#include "front/smallfoot/sharing.h"

enum { MOST_PASSED_EFFECTS = 1000000 };

// The critical regions around a statement, innermost first.
typedef struct Held {
  const Resource *resource;
  const struct Held *outer;
} Held;

typedef struct {
  const Procedure *caller;
  const Invocation *call, *beside;
  const Held *held;
} Site;

typedef VEC(Site) Sites;
typedef VEC(const Resource *) Resources;

typedef struct {
  const Procedure *procedure;
  Effect effect;
} News;

typedef struct {
  Source *source;
  Arena *arena;
  Conduct *conducts;
  Sites *calls_of, *calls_in; // by procedure
  Resources *mentioners;      // by name: those whose invariants mention it
  VEC(News) news;
  int passed;
} Sharing;

static Term effect_key(EffectKind kind, int subject) { return 4 * (Term)subject + kind + 1; }

bool conduct_has(const Conduct *conduct, EffectKind kind, int subject) {
  return term_map_get(&conduct->known, effect_key(kind, subject));
}

static bool conduct_add(Arena *arena, Conduct *conduct, Effect effect) {
  if (conduct_has(conduct, effect.kind, effect.subject)) return false;
  term_map_set(arena, &conduct->known, effect_key(effect.kind, effect.subject), 1);
  vec_push(arena, &conduct->effects, effect);
  return true;
}

static void add_effect(Sharing *sharing, const Procedure *procedure, Effect effect) {
  if (conduct_add(sharing->arena, &sharing->conducts[procedure->index], effect) &&
      sharing->source->is_global[effect.cause.index])
    vec_push(sharing->arena, &sharing->news, (News){procedure, effect});
}

static bool holds(const Held *held, const Resource *resource) {
  while (held && held->resource != resource) held = held->outer;
  return held;
}

static void require(Sharing *sharing, const Site *site, const Resource *resource, Name cause) {
  if (resource && !holds(site->held, resource))
    add_effect(sharing, site->caller, (Effect){EFFECT_REQUIRES, resource->name.index, cause});
}

// A write needs every resource whose invariant mentions the variable, so a read needs only one.
static void note_use(Sharing *sharing, const Site *site, Name name, EffectKind kind) {
  const Resource *protector = sharing->source->protectors[name.index];
  require(sharing, site, protector, name);
  bool is_guarded = kind == EFFECT_WRITES && holds(site->held, protector);
  vec_each (resource, &sharing->mentioners[name.index])
    if (kind == EFFECT_WRITES) require(sharing, site, *resource, name);
    else is_guarded |= holds(site->held, *resource);
  if (!is_guarded) add_effect(sharing, site->caller, (Effect){kind, name.index, name});
}

static void note_reads(Sharing *sharing, const Site *site, const Phrase *phrase, bool is_formula) {
  Names names = {0};
  phrase_names(sharing->arena, phrase, &names);
  vec_each (name, &names)
    if (!is_formula || !source_is_existential(sharing->source, name->index))
      note_use(sharing, site, *name, EFFECT_READS);
}

static void note_command(Sharing *sharing, Site site, const Command *command) {
  if (command->resource)
    site.held = arena_copy(sharing->arena, &(Held){command->resource, site.held}, sizeof(Held));
  if (command_assigns(command)) note_use(sharing, &site, command->name, EFFECT_WRITES);
  note_reads(sharing, &site, command->address, false);
  note_reads(sharing, &site, command->value, false);
  note_reads(sharing, &site, command->invariant.phrase, true);
  for (int i = 0; i < command->calls.count; i++) {
    site.call = &command->calls.items[i];
    site.beside = command->calls.count == 2 ? &command->calls.items[1 - i] : NULL;
    vec_each (name, &site.call->references) note_use(sharing, &site, *name, EFFECT_WRITES);
    vec_each (value, &site.call->values) note_reads(sharing, &site, *value, false);
    vec_push(sharing->arena, &sharing->calls_of[site.call->callee->index], site);
    vec_push(sharing->arena, &sharing->calls_in[site.caller->index], site);
  }
  vec_each (part, &command->parts) note_command(sharing, site, *part);
}

static bool reaches_caller(const Sharing *sharing, const Site *site, const Effect *effect) {
  for (const Held *held = site->held; held; held = held->outer)
    if (effect->kind == EFFECT_REQUIRES
            ? held->resource->name.index == effect->subject
            : held->resource == sharing->source->protectors[effect->subject])
      return false;
  return true;
}

static void spread_news(Sharing *sharing) {
  while (sharing->news.count) {
    News news = sharing->news.items[--sharing->news.count];
    if (++sharing->passed > MOST_PASSED_EFFECTS)
      reject(sharing->source->rejection, news.procedure->name.position,
             "the procedures use globals more than %d times, counting those of their callees",
             MOST_PASSED_EFFECTS);
    if (news.effect.kind == EFFECT_SUFFERS) {
      vec_each (site, &sharing->calls_in[news.procedure->index])
        add_effect(sharing, site->call->callee, news.effect);
      continue;
    }
    vec_each (site, &sharing->calls_of[news.procedure->index])
      if (reaches_caller(sharing, site, &news.effect))
        add_effect(sharing, site->caller, news.effect);
  }
}

// What one call does to its caller's variables.
static Conduct call_conduct(const Sharing *sharing, const Invocation *call) {
  Conduct conduct = {0};
  Names read = {0};
  vec_each (name, &call->references)
    conduct_add(sharing->arena, &conduct, (Effect){EFFECT_WRITES, name->index, *name});
  vec_each (value, &call->values) phrase_names(sharing->arena, *value, &read);
  vec_each (name, &read)
    conduct_add(sharing->arena, &conduct, (Effect){EFFECT_READS, name->index, *name});
  vec_each (effect, &sharing->conducts[call->callee->index].effects)
    if (effect->kind <= EFFECT_READS && sharing->source->is_global[effect->subject])
      conduct_add(sharing->arena, &conduct, *effect);
  return conduct;
}

static const char *text_of(const Sharing *sharing, int name) {
  return source_text(sharing->source, name);
}

static void check_parallel(Sharing *sharing, const Site *site) {
  Conduct writer = call_conduct(sharing, site->call), other = call_conduct(sharing, site->beside);
  vec_each (effect, &writer.effects) {
    if (effect->kind != EFFECT_WRITES) continue;
    if (sharing->mentioners[effect->subject].count)
      add_effect(sharing, site->beside->callee,
                 (Effect){EFFECT_SUFFERS, effect->subject, effect->cause});
    bool both_write = conduct_has(&other, EFFECT_WRITES, effect->subject);
    if (both_write ? site->call > site->beside
                   : !conduct_has(&other, EFFECT_READS, effect->subject))
      continue;
    const char *message =
        arena_format(sharing->arena, "race on '%s': %s writes it (line %d) while %s %s it",
                     text_of(sharing, effect->subject), text_of(sharing, site->call->name.index),
                     effect->cause.position.line, text_of(sharing, site->beside->name.index),
                     both_write ? "also writes" : "uses");
    vec_push(sharing->arena, &sharing->conducts[site->caller->index].races,
             (Diagnostic){site->call->name.position, message});
  }
}

static void check_aliasing(const Sharing *sharing, const Invocation *call) {
  const Conduct *conduct = &sharing->conducts[call->callee->index];
  vec_each (name, &call->references)
    if (sharing->source->is_global[name->index] &&
        (conduct_has(conduct, EFFECT_READS, name->index) ||
         conduct_has(conduct, EFFECT_WRITES, name->index)))
      reject(sharing->source->rejection, name->position,
             "the global '%s' cannot be passed by reference to %s, which uses it",
             text_of(sharing, name->index), text_of(sharing, call->name.index));
}

static void check_main(const Sharing *sharing, Conduct *conduct) {
  vec_each (effect, &conduct->effects)
    if (effect->kind == EFFECT_REQUIRES)
      vec_push(sharing->arena, &conduct->races,
               (Diagnostic){effect->cause.position,
                            arena_format(sharing->arena,
                                         "race on '%s': main comes to use it outside 'with %s'",
                                         text_of(sharing, effect->cause.index),
                                         text_of(sharing, effect->subject))});
}

static void find_mentioners(Sharing *sharing) {
  vec_each (resource, &sharing->source->resources) {
    Names names = {0};
    phrase_names(sharing->arena, (*resource)->invariant.phrase, &names);
    vec_each (name, &names) {
      Resources *known = &sharing->mentioners[name->index];
      if (!source_is_existential(sharing->source, name->index) &&
          (!known->count || *vec_last(known) != *resource))
        vec_push(sharing->arena, known, *resource);
    }
  }
}

const Conduct *sharing_analyse(Source *source) {
  Arena *arena = source->arena;
  int count = source->procedures.count;
  Sharing sharing = {source,
                     arena,
                     arena_array(arena, Conduct, count),
                     arena_array(arena, Sites, count),
                     arena_array(arena, Sites, count),
                     .mentioners = arena_array(arena, Resources, source->names.count)};
  find_mentioners(&sharing);
  vec_each (procedure, &source->procedures) {
    Site site = {.caller = *procedure};
    note_command(&sharing, site, (*procedure)->body);
    note_reads(&sharing, &site, (*procedure)->pre.phrase, true);
    note_reads(&sharing, &site, (*procedure)->post.phrase, true);
  }
  spread_news(&sharing);
  for (int i = 0; i < count; i++) {
    vec_each (site, &sharing.calls_in[i]) {
      check_aliasing(&sharing, site->call);
      if (site->beside) check_parallel(&sharing, site);
    }
    if (strcmp(text_of(&sharing, source->procedures.items[i]->name.index), "main") == 0)
      check_main(&sharing, &sharing.conducts[i]);
  }
  spread_news(&sharing);
  return sharing.conducts;
}
