// Cuts a lowered unit into pieces: first its functions, then its globals, aliases and layouts.
#include "driver/project/codec.h"
#include "driver/project/object.h"
#include "driver/project/paths.h"
#include "ir/allocators.h"
#include "ir/annotation.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
  Codec codec; // first, so that its callbacks can find the rest
  Arena *arena;
  const Program *program;
  Object *object;
  GHashTable *files;   // one more than the index of each of the front end's names of files
  GHashTable *layouts; // one more than the piece of each
  GHashTable *names;   // how many pieces so far that only this unit sees have each name
  VEC(Layout *) pending;
  Piece piece;         // being encoded
  GHashTable *indexes; // one more than the place of each piece among its references
  bool has_lines;      // they have been collected and sorted
} Compiler;

static int lookup(GHashTable *table, const void *key) {
  return GPOINTER_TO_INT(g_hash_table_lookup(table, key)) - 1;
}

static int insert(GHashTable *table, const void *key, int index) {
  g_hash_table_insert(table, (void *)key, GINT_TO_POINTER(index + 1));
  return index;
}

static int piece_of_address(const Compiler *compiler, const Operand *address) {
  return address->index +
         (address->kind == OPERAND_GLOBAL ? compiler->program->functions.count : 0);
}

static void write_reference(Compiler *compiler, int piece) {
  Ints *references = &compiler->piece.references;
  int index = lookup(compiler->indexes, GINT_TO_POINTER(piece));
  if (index < 0) {
    index = insert(compiler->indexes, GINT_TO_POINTER(piece), references->count);
    vec_push(compiler->arena, references, piece);
  }
  stream_number(&compiler->codec.stream, index);
}

static void write_address(Codec *codec, Operand *operand) {
  write_reference((Compiler *)codec, piece_of_address((Compiler *)codec, operand));
}

static void write_layout(Codec *codec, const Layout **layout) {
  Compiler *compiler = (Compiler *)codec;
  int piece = lookup(compiler->layouts, *layout);
  if (piece < 0) {
    piece = insert(compiler->layouts, *layout, compiler->object->pieces.count);
    vec_push(compiler->arena, &compiler->object->pieces, (Piece){0});
    vec_push(compiler->arena, &compiler->pending, (Layout *)*layout);
  }
  write_reference(compiler, piece);
}

static int compare_lines(const void *left, const void *right, void *files) {
  const Line *a = left, *b = right;
  const char *const *names = ((const Strings *)files)->items;
  return a->file == b->file ? a->number - b->number : strcmp(names[a->file], names[b->file]);
}

static Line line_of(Compiler *compiler, const Position *position) {
  Strings *files = &compiler->object->files;
  int file = lookup(compiler->files, position->file);
  if (file < 0) {
    file = insert(compiler->files, position->file, files->count);
    vec_push(compiler->arena, files, path_real(compiler->arena, position->file));
  }
  return (Line){file, position->line};
}

static int line_index(Compiler *compiler, const Position *position) {
  Line line = line_of(compiler, position);
  int low = 0;
  for (int high = compiler->piece.lines.count - 1; low < high;) {
    int middle = (low + high) / 2;
    if (compare_lines(&compiler->piece.lines.items[middle], &line, &compiler->object->files) < 0)
      low = middle + 1;
    else high = middle;
  }
  return low;
}

static void write_line(Codec *codec, Position *position) {
  Compiler *compiler = (Compiler *)codec;
  if (compiler->has_lines) stream_number(&codec->stream, line_index(compiler, position));
  else vec_push(compiler->arena, &compiler->piece.lines, line_of(compiler, position));
}

static void sort_lines(Compiler *compiler) {
  Line *lines = compiler->piece.lines.items;
  int count = compiler->piece.lines.count, kept = 0;
  Strings *files = &compiler->object->files;
  if (count) qsort_r(lines, (size_t)count, sizeof(Line), compare_lines, files);
  for (int i = 0; i < count; i++)
    if (!kept || compare_lines(&lines[kept - 1], &lines[i], files)) lines[kept++] = lines[i];
  compiler->piece.lines.count = kept;
}

static void encode(Compiler *compiler, void *content) {
  g_byte_array_set_size(compiler->codec.stream.output, 0);
  if (compiler->piece.kind == PIECE_FUNCTION) codec_function(&compiler->codec, content);
  else if (compiler->piece.kind == PIECE_GLOBAL) codec_global(&compiler->codec, content);
  else if (content) codec_layout(&compiler->codec, content);
}

static Digest identify(Compiler *compiler, const Layout *layout) {
  const Piece *piece = &compiler->piece;
  const Object *object = compiler->object;
  GChecksum *sum = digest_start();
  digest_add_text(sum, object->target);
  digest_add_number(sum, piece->kind);
  digest_add_bytes(sum, piece->body, (size_t)piece->body_size);
  for (int i = 0; i < piece->lines.count; i++) {
    if (i && piece->lines.items[i].file == piece->lines.items[i - 1].file) continue;
    digest_add_number(sum, i);
    digest_add_text(sum, object->files.items[piece->lines.items[i].file]);
  }
  if (layout) {
    vec_each (field, &layout->fields) {
      digest_add_text(sum, field->layout->name);
      digest_add_number(sum, field->layout->scalar.bits);
    }
  } else if (piece->visibility == VISIBLE_IN_MODELS) {
    digest_add_number(sum, piece->lines.items[piece->line].number);
  } else if (piece->visibility == VISIBLE_IN_UNIT) {
    digest_add_text(sum, object->compilation->real_file);
    digest_add_number(
        sum, insert(compiler->names, piece->name, lookup(compiler->names, piece->name) + 1));
  } else if (piece->strength > STRENGTH_MODEL && piece->strength != STRENGTH_ELSEWHERE) {
    digest_add_text(sum, object->compilation->real_file);
  }
  return digest_finish(sum);
}

static void finish_piece(Compiler *compiler, int index, void *content, Position position) {
  Piece *piece = &compiler->piece;
  g_hash_table_remove_all(compiler->indexes);
  compiler->has_lines = false;
  encode(compiler, content);
  sort_lines(compiler);
  compiler->has_lines = true;
  encode(compiler, content);
  const GByteArray *output = compiler->codec.stream.output;
  piece->body = arena_copy(compiler->arena, output->data, output->len);
  piece->body_size = (int)output->len;
  if (position.file) piece->line = line_index(compiler, &position);
  piece->column = position.column;
  piece->identity = identify(compiler, piece->kind >= PIECE_LAYOUT ? content : NULL);
  compiler->object->pieces.items[index] = *piece;
}

static const char *describe_aggregates(Arena *arena, const Function *function) {
  const char *text = "";
  for (int i = 0; i < function->parameter_count; i++) {
    const Register *parameter = &function->registers.items[i];
    const Layout *target = parameter->layout->target;
    if (parameter->is_object_address && target && target->kind != LAYOUT_SCALAR)
      text = arena_format(arena, "%s%d:%" PRId64 " ", text, i, target->size);
  }
  return text;
}

static const char *describe_type(Arena *arena, const Function *function) {
  const char *text = function->result ? function->result->name : "";
  for (int i = 0; i < function->parameter_count; i++)
    text = arena_format(arena, "%s,%s", text, function->registers.items[i].layout->name);
  return text;
}

static const char *describe_contract(Arena *arena, const Annotations *annotations) {
  g_autoptr(GString) text = g_string_new(annotations->error.message);
  vec_each (clause, &annotations->contract) g_string_append_printf(text, "\n%s\n", clause->text);
  return arena_string(arena, text->str);
}

// What `assert` passes on is never read, and its line would change the body whenever it moved.
static void forget_asserted_lines(const Program *program, Function *function) {
  vec_each (call, &function->code)
    if (instruction_intrinsic(program, call) == INTRINSIC_FAIL)
      vec_each (argument, &call->arguments)
        if (argument->kind == OPERAND_CONSTANT) argument->value = num(0);
}

static void compile_function(Compiler *compiler, Function *function) {
  Piece *piece = &compiler->piece;
  *piece = compiler->object->pieces.items[function->index];
  piece->kind = PIECE_FUNCTION;
  if (!piece->name) piece->name = function->name;
  piece->is_listed = function->is_listed;
  piece->is_intrinsic = function->intrinsic != INTRINSIC_NONE;
  piece->has_code = function->code.count > 0;
  const AcslTheory *theory = compiler->program->theory;
  piece->is_annotated = function->annotations ||
                        (theory && theory->error.message && piece->has_code && !function->is_model);
  if (function->annotations)
    piece->contract = describe_contract(compiler->arena, function->annotations);
  vec_each (call, &function->code)
    piece->calls_pointer |= call->opcode == IR_CALL && call->a.kind != OPERAND_FUNCTION;
  if (allocators_may_be_presumed(compiler->program, function))
    piece->allocator_type = describe_type(compiler->arena, function);
  piece->parameter_count = function->parameter_count;
  piece->aggregates = describe_aggregates(compiler->arena, function);
  compiler->object->has_main |= piece->visibility == VISIBLE_BY_NAME && piece->has_code &&
                                piece->strength != STRENGTH_WEAK &&
                                g_str_equal(piece->name, "main");
  forget_asserted_lines(compiler->program, function);
  finish_piece(compiler, function->index, function, function->position);
}

static void compile_global(Compiler *compiler, int index, Global *global) {
  Piece *piece = &compiler->piece;
  *piece = compiler->object->pieces.items[index];
  piece->kind = PIECE_GLOBAL;
  piece->name = piece->visibility == VISIBLE_BY_CONTENT ? "" : global->name;
  piece->size = global->size;
  if (piece->visibility == VISIBLE_BY_CONTENT) global->position = (Position){0};
  finish_piece(compiler, index, global, global->position);
}

static void compile_layout(Compiler *compiler, Layout *layout) {
  compiler->piece = (Piece){.kind = layout->target                  ? PIECE_DERIVED_TYPE
                                    : layout->kind == LAYOUT_OPAQUE ? PIECE_OPAQUE_LAYOUT
                                                                    : PIECE_LAYOUT,
                            .name = layout->name,
                            .visibility = VISIBLE_BY_CONTENT};
  finish_piece(compiler, lookup(compiler->layouts, layout), layout, (Position){0});
}

static void enter_linkage(Compiler *compiler, const Linkage *linkage) {
  Object *object = compiler->object;
  Piece piece = {.name = linkage->name,
                 .visibility = linkage->visibility,
                 .strength = linkage->strength,
                 .takes_pack = linkage->takes_pack,
                 .is_in_header = linkage->is_in_header};
  int index = piece_of_address(compiler, &linkage->address);
  if (linkage->is_alias) {
    piece.kind = PIECE_ALIAS;
    vec_push(compiler->arena, &piece.references, index);
    vec_push(compiler->arena, &object->pieces, piece);
  } else {
    object->pieces.items[index] = piece;
  }
}

void object_compile(Arena *arena, const Separate *separate, Object *object) {
  const Program *program = separate->program;
  g_autoptr(GByteArray) output = g_byte_array_new();
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) layouts = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
  Compiler compiler = {{{output, .arena = arena}, write_address, write_layout, write_line},
                       arena,
                       program,
                       object,
                       files,
                       layouts,
                       names,
                       .indexes = indexes};
  object->elsewhere = separate->elsewhere;
  object->assumed = separate->assumed;
  object->target = separate->target;
  object->pointer_bits = program->pointer_bits;
  object->has_constructor = separate->has_constructor;
  object->at_exit = program->at_exit ? program->at_exit->index : -1;
  for (int i = 0; i < program->functions.count + program->globals.count; i++)
    vec_push(arena, &object->pieces, (Piece){0});
  vec_each (linkage, &separate->linkages) enter_linkage(&compiler, linkage);
  const bool *is_taken = allocators_find_taken(arena, program);
  for (int i = 0; i < program->functions.count; i++) object->pieces.items[i].is_taken = is_taken[i];
  vec_each (function, &program->functions) compile_function(&compiler, *function);
  for (int i = 0; i < program->globals.count; i++)
    compile_global(&compiler, program->functions.count + i, &program->globals.items[i]);
  for (int i = 0; i < compiler.pending.count; i++)
    compile_layout(&compiler, compiler.pending.items[i]);
}
