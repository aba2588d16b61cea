// C's macros, expanded in annotations.
#include "front/acsl/scan.h"

enum { DEEPEST_EXPANSION = 200, MOST_EXPANDED_TOKENS = 200000 };

// The macros that are being expanded, and so are not expanded again.
typedef struct Active {
  const char *name;
  const struct Active *outer;
} Active;

typedef struct {
  Rejection *rejection;
  AcslMacros macros;
  int depth, work;
} Expander;

typedef struct {
  Strings parameters;
  bool is_variadic;
  AcslTokens body;
  VEC(AcslTokens) arguments;
} Use;

static void expand(Expander *expander, AcslTokens tokens, const Active *active, AcslTokens *out);

static bool is_sign(AcslTokens tokens, int index, const char *text) {
  return index >= 0 && index < tokens.count && tokens.items[index].kind == ACSL_SIGN &&
         !strcmp(tokens.items[index].text, text);
}

static void add(Expander *expander, AcslTokens *out, AcslToken token) {
  if (++expander->work > MOST_EXPANDED_TOKENS)
    reject(expander->rejection, token.position, "macros expand to more than %d tokens",
           MOST_EXPANDED_TOKENS);
  vec_push(expander->rejection->arena, out, token);
}

static void take_parameters(Expander *expander, Use *use) {
  int i = 1;
  for (; !is_sign(use->body, i, ")"); i++) {
    bool is_rest = is_sign(use->body, i, "...");
    use->is_variadic |= is_rest;
    if (use->body.items[i].kind == ACSL_WORD ||
        (is_rest && use->body.items[i - 1].kind != ACSL_WORD))
      vec_push(expander->rejection->arena, &use->parameters,
               is_rest ? "__VA_ARGS__" : use->body.items[i].text);
  }
  use->body.items += i + 1;
  use->body.count -= i + 1;
}

// Returns the index of the parenthesis that closes the one at `open`.
static int take_arguments(Expander *expander, Use *use, AcslTokens tokens, int open) {
  Arena *arena = expander->rejection->arena;
  const AcslToken *name = &tokens.items[open - 1];
  vec_push(arena, &use->arguments, (AcslTokens){0});
  int i = open + 1;
  for (int depth = 0; depth || !is_sign(tokens, i, ")"); i++) {
    if (i == tokens.count)
      reject(expander->rejection, name->position, "the arguments of '%s' have no end", name->text);
    depth += is_sign(tokens, i, "(") - is_sign(tokens, i, ")");
    bool is_last = use->is_variadic && use->arguments.count == use->parameters.count;
    if (!depth && !is_last && is_sign(tokens, i, ","))
      vec_push(arena, &use->arguments, (AcslTokens){0});
    else add(expander, vec_last(&use->arguments), tokens.items[i]);
  }
  if (use->is_variadic && use->arguments.count < use->parameters.count)
    vec_push(arena, &use->arguments, (AcslTokens){0});
  if (use->arguments.count - (!use->parameters.count && i == open + 1) != use->parameters.count)
    reject(expander->rejection, name->position, "the macro '%s' takes %d arguments", name->text,
           use->parameters.count);
  return i;
}

static AcslTokens substitute(Expander *expander, const Use *use, const Active *active) {
  AcslTokens out = {0};
  bool had_tokens = false;
  for (int i = 0; i < use->body.count; i++) {
    if (is_sign(use->body, i, "##")) continue;
    bool is_pasted = is_sign(use->body, i - 1, "##");
    AcslTokens piece = {&use->body.items[i], 1, 1};
    for (int j = 0; j < use->parameters.count; j++) {
      if (strcmp(use->parameters.items[j], use->body.items[i].text) != 0) continue;
      piece = (AcslTokens){0};
      if (is_pasted || is_sign(use->body, i + 1, "##")) piece = use->arguments.items[j];
      else expand(expander, use->arguments.items[j], active, &piece);
    }
    bool joins = is_pasted && had_tokens && piece.count && out.count;
    if (joins) {
      AcslToken left = out.items[--out.count];
      const char *text =
          arena_format(expander->rejection->arena, "%s%s", left.text, piece.items->text);
      acsl_scan(expander->rejection, text, text + strlen(text), left.position, &out);
    }
    for (int j = joins; j < piece.count; j++) add(expander, &out, piece.items[j]);
    had_tokens = piece.count || (is_pasted && had_tokens);
  }
  return out;
}

static const char *find_macro(const Expander *expander, const AcslToken *token,
                              const Active *active) {
  if (token->kind != ACSL_WORD || !strcmp(token->text, "assert")) return NULL;
  for (; active; active = active->outer)
    if (!strcmp(active->name, token->text)) return NULL;
  return expander->macros.find(expander->macros.context, token->text);
}

static void expand(Expander *expander, AcslTokens tokens, const Active *active, AcslTokens *out) {
  if (++expander->depth > DEEPEST_EXPANSION && tokens.count)
    reject(expander->rejection, tokens.items->position, "macros are nested more than %d deep",
           DEEPEST_EXPANSION);
  for (int i = 0; i < tokens.count; i++) {
    AcslToken name = tokens.items[i];
    const char *text = find_macro(expander, &name, active);
    if (!text || (*text == '(' && !is_sign(tokens, i + 1, "("))) {
      add(expander, out, name);
      continue;
    }
    Use use = {0};
    acsl_scan(expander->rejection, text, text + strlen(text), name.position, &use.body);
    vec_each (token, &use.body) token->position = name.position;
    if (*text == '(') {
      take_parameters(expander, &use);
      i = take_arguments(expander, &use, tokens, i + 1);
    }
    int first = out->count;
    expand(expander, substitute(expander, &use, active), &(Active){name.text, active}, out);
    for (int j = first; j < out->count; j++) {
      out->items[j].start = name.start;
      out->items[j].end = tokens.items[i].end;
    }
  }
  expander->depth--;
}

void acsl_expand(Rejection *rejection, AcslMacros macros, AcslTokens tokens, AcslTokens *expanded) {
  expand(&(Expander){rejection, macros, .work = -2 * tokens.count}, tokens, NULL, expanded);
}
