#include "front/c/lower.h"

// The value, if lowering it folds it to a constant with nothing left to do but jump.
static bool fold(Emitter *emitter, const Node *node, Operand *value) {
  emitter->code.count = 0;
  *value = lower_value(emitter, node);
  emitter_release(emitter, 0);
  vec_each (instruction, &emitter->code)
    if (instruction->opcode != IR_JUMP) return false;
  return type_is_scalar(node->type) && value->kind != OPERAND_REGISTER;
}

void lower_global(Linker *linker, const Symbol *symbol) {
  int index = symbol->address.index;
  Function frame = {.position = linker->program->globals.items[index].position};
  const Node *declaration = tree_of_global(linker, symbol, &frame);
  if (linker->clang.errors->count) return;
  Global *global = &linker->program->globals.items[index];
  global->size = MAX(global->size, declaration->offset);
  Emitter emitter;
  emitter_init(&emitter, linker, &frame);
  emitter.is_static = true;
  for (int i = 0; i < declaration->list.count; i++) {
    const Node *part = declaration->list.items[i];
    Operand value;
    if (!fold(&emitter, part->parts[0], &value)) {
      global->is_external = true;
      global->initializers.count = 0;
      break;
    }
    if (value.kind != OPERAND_CONSTANT || !num_is(value.value, 0))
      vec_push(linker->arena, &global->initializers,
               (Initializer){part->offset, part->shift, value});
  }
  emitter_dispose(&emitter);
}
