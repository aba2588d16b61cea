#include "front/smallfoot/syntax.h"

int source_name(Source *source, const char *text) {
  int index = GPOINTER_TO_INT(g_hash_table_lookup(source->indexes, text));
  if (index) return index - 1;
  char *kept = arena_string(source->arena, text);
  vec_push(source->arena, &source->names, kept);
  g_hash_table_insert(source->indexes, kept, GINT_TO_POINTER(source->names.count));
  return source->names.count - 1;
}

Phrase *phrase_new(Source *source, PhraseKind kind, Position position) {
  return arena_copy(source->arena, &(Phrase){kind, .position = position}, sizeof(Phrase));
}

void phrase_names(Arena *arena, const Phrase *phrase, Names *names) {
  if (!phrase) return;
  if (phrase->kind == PHRASE_NAME) vec_push(arena, names, (Name){phrase->name, phrase->position});
  vec_each (part, &phrase->parts) phrase_names(arena, *part, names);
}

Bracket bracket_omitted(Source *source, Position position) {
  return (Bracket){phrase_new(source, PHRASE_AND, position), "emp", position, false};
}
