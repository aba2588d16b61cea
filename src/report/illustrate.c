#include "report/illustrate.h"

#include "ir/specification.h"
#include "ir/trace.h"
#include "report/describe.h"
#include "report/record.h"

#include <glib.h>

enum { MOST_CHANGES = 6, MOST_DRAWN_PARTS = 40 };

static json_t *picture_object(const Picture *picture) {
  static const char *const kinds[] = {[BOX_VARIABLES] = "variables",
                                      [BOX_BLOCK] = "block",
                                      [BOX_FREED] = "freed",
                                      [BOX_STRUCTURE] = "structure"};
  json_t *boxes = json_array();
  vec_each (box, &picture->boxes) {
    json_t *rows = json_array();
    vec_each (row, &box->rows)
      json_array_append_new(rows, json_pack("[ooi]", record_string(row->label),
                                            record_string(row->text), row->target));
    json_array_append_new(boxes, json_pack("{ss so so}", "kind", kinds[box->kind], "title",
                                           record_string(box->title), "rows", rows));
  }
  return json_pack("{so}", "boxes", boxes);
}

static const PictureBox *box_titled(const Picture *picture, const char *title) {
  for (int i = 1; i < picture->boxes.count; i++)
    if (strcmp(picture->boxes.items[i].title, title) == 0) return &picture->boxes.items[i];
  return NULL;
}

static void add_changed_rows(Arena *arena, Strings *changes, const PictureBox *before,
                             const PictureBox *after) {
  vec_each (row, &after->rows) {
    bool is_same = !*row->text;
    for (int i = 0; before && i < before->rows.count; i++)
      is_same |= strcmp(before->rows.items[i].label, row->label) == 0 &&
                 strcmp(before->rows.items[i].text, row->text) == 0;
    if (is_same || strcmp(row->text, "?") == 0) continue;
    vec_push(arena, changes,
             after->kind == BOX_VARIABLES ? arena_format(arena, "%s = %s", row->label, row->text)
             : *row->label
                 ? arena_format(arena, "%s of %s = %s", row->label, after->title, row->text)
                 : arena_format(arena, "%s holds %s", after->title, row->text));
  }
}

// What a step does, as the next one shows it.
static const char *step_message(Arena *arena, const TraceStep *step, const TraceStep *next) {
  if (!next || next->skipped) return "";
  Strings changes = {0};
  const PictureBox *boxes = next->picture.boxes.items;
  bool has_returned = next->depth < step->depth || !*boxes->title;
  if (has_returned)
    vec_push(arena, &changes, arena_format(arena, "%s returns", step->function->name));
  else if (next->depth > step->depth)
    vec_push(arena, &changes, arena_format(arena, "calls %s", next->function->name));
  if (!has_returned)
    add_changed_rows(arena, &changes, next->depth > step->depth ? NULL : step->picture.boxes.items,
                     boxes);
  for (int i = 1; i < next->picture.boxes.count; i++) {
    const PictureBox *before = box_titled(&step->picture, boxes[i].title);
    if (before && before->kind != boxes[i].kind)
      vec_push(arena, &changes, arena_format(arena, "%s is freed", boxes[i].title));
    else if (before && before->rows.count == boxes[i].rows.count)
      add_changed_rows(arena, &changes, before, &boxes[i]);
  }
  const char *text = "";
  for (int i = 0; i < MIN(changes.count, MOST_CHANGES); i++)
    text = arena_format(arena, "%s%s%s", text, i ? ", " : "", changes.items[i]);
  return changes.count > MOST_CHANGES ? arena_format(arena, "%s, ...", text) : text;
}

void illustrate_steps(const Program *program, const Judgement *judgement, bool has_pictures,
                      json_t *record) {
  if (judgement->verdict != VERDICT_REFUTED || !judgement->counterexample ||
      judgement->function->specification)
    return;
  const Finding *finding = &judgement->findings.items[0];
  Arena *arena = arena_new();
  TraceSteps steps = trace_steps(arena, program, judgement->counterexample, finding->property);
  bool is_endless = finding->property == PROPERTY_TERMINATION;
  json_t *objects = json_array();
  vec_each (step, &steps) {
    bool is_last = step == vec_last(&steps);
    const char *message = !is_last     ? step_message(arena, step, step + 1)
                          : is_endless ? "and so on, for ever"
                                       : finding->message;
    json_t *object = json_pack("{so si sI so}", "function", record_string(step->function->name),
                               "depth", step->depth, "skipped", (json_int_t)step->skipped,
                               "message", record_string(message));
    record_set_position(object, is_last && !is_endless ? finding->position : step->position);
    if (has_pictures) json_object_set_new(object, "picture", picture_object(&step->picture));
    json_array_append_new(objects, object);
  }
  json_object_set_new(json_array_get(json_object_get(record, "findings"), 0), "steps", objects);
  arena_free(arena);
}

// One symbolic heap, whose names are those of its text.
typedef struct {
  Naming *naming;
  const Heap *heap;
  Terms roots; // of each box
  Picture picture;
} Drawing;

static const char *known_name(void *context, Term variable) {
  const Naming *naming = context;
  const char *name = term_is_rigid(variable) ? naming->name_rigid(naming->context, variable)
                                             : naming_find(naming, variable);
  return name ? name : "_";
}

static PictureRow row_of(const Drawing *drawing, const char *label, Term term, bool is_pointer) {
  PictureRow row = {label, "_", NO_BOX};
  if (term == TERM_ZERO && is_pointer) row.text = "NULL";
  else if (term) row.text = term_text(drawing->naming->arena, term, known_name, drawing->naming);
  for (int i = drawing->roots.count - 1; term && i > 0; i--)
    if (term_root(term) && drawing->roots.items[i] == term_root(term)) row.target = i;
  return row;
}

// `text` is such as "p |-> heap {next: q}", "p |-> int[n]" or "string(p)".
static PictureBox chunk_box(const Drawing *drawing, const Chunk *chunk, const char *text) {
  Arena *arena = drawing->naming->arena;
  const char *arrow = strstr(text, " |-> ");
  if (!arrow)
    return (PictureBox){chunk->storage == STORAGE_ENDED ? BOX_FREED : BOX_STRUCTURE, .title = text};
  const char *contents = arrow + strlen(" |-> "), *brace = strchr(contents, '{');
  bool is_heap = chunk->storage == STORAGE_HEAP;
  if (is_heap) contents += strlen("heap ");
  PictureBox box = {BOX_BLOCK, .title = arena_format(arena, "%.*s%s", (int)(arrow - text), text,
                                                     is_heap ? " (heap)" : "")};
  if (brace != contents) {
    PictureRow whole = row_of(
        drawing, "", !brace && chunk->cells.count ? chunk->cells.items[0].value.term : 0, false);
    whole.text = arena_format(arena, "%.*s", (int)(brace ? brace - contents - 1 : -1), contents);
    vec_push(arena, &box.rows, whole);
  }
  for (const Cell *cell = chunk->cells.items;
       brace && cell < chunk->cells.items + chunk->cells.count; cell++) {
    const char *path =
        term_is_constant(cell->offset)
            ? layout_path(arena, chunk->layout, num_int64(term_constant(cell->offset)), cell->shift)
            : NULL;
    if (!path || !*path)
      path = arena_format(arena, "byte %s", row_of(drawing, "", cell->offset, false).text);
    vec_push(arena, &box.rows,
             cell->value.undefined
                 ? (PictureRow){path, "?", NO_BOX}
                 : row_of(drawing, path, cell->value.term, cell->type.kind == SCALAR_POINTER));
  }
  return box;
}

static PictureBox instance_box(const Drawing *drawing, const Instance *instance, const char *text) {
  PictureBox box = {BOX_STRUCTURE, .title = text};
  const Predicate *element = instance->head.predicate->element;
  if (element) box.title = arena_format(drawing->naming->arena, "each: %s", element->name);
  // A segment with no name of its own is long to write, and its row says where it ends.
  if (*text == '(')
    box.title = arena_format(drawing->naming->arena, "%s from %s", instance->head.predicate->name,
                             row_of(drawing, "", instance->head.arguments[0], true).text);
  if (instance->hole.predicate)
    vec_push(drawing->naming->arena, &box.rows,
             row_of(drawing, "up to", instance->hole.arguments[0], true));
  return box;
}

// What the elements of an array point to hangs from the array.
static void link_elements(Drawing *drawing, const Instance *instance) {
  int array = row_of(drawing, "", instance->head.arguments[0], true).target;
  int own = drawing->picture.boxes.count - 1;
  if (instance->head.predicate->element && array != NO_BOX && array < own)
    vec_push(drawing->naming->arena, &drawing->picture.boxes.items[array].rows,
             (PictureRow){"elements", "", own});
}

static void draw(Drawing *drawing, const char *const *slot_names) {
  const Heap *heap = drawing->heap;
  Naming *naming = drawing->naming;
  const char *const *parts = naming->parts.items;
  vec_push(naming->arena, &drawing->roots, TERM_NONE);
  for (int i = 0; i < heap->chunks.count; i++)
    if (parts[i])
      vec_push(naming->arena, &drawing->roots, term_root(heap->chunks.items[i].address));
  vec_each (instance, &heap->instances)
    vec_push(naming->arena, &drawing->roots, instance_root(instance));
  PictureBox variables = {BOX_VARIABLES, .title = ""};
  for (int i = 0; i < heap->slots.count; i++) {
    if (!slot_names[i] || !heap->slots.items[i].term) continue;
    PictureRow row =
        row_of(drawing, slot_names[i], heap->slots.items[i].term, naming->is_pointer[i]);
    bool is_plain = strcmp(row.label, row.text) == 0;
    if (is_plain) row.text = "";
    if (!is_plain || row.target != NO_BOX) vec_push(naming->arena, &variables.rows, row);
  }
  vec_push(naming->arena, &drawing->picture.boxes, variables);
  vec_each (chunk, &heap->chunks)
    if (*parts++)
      vec_push(naming->arena, &drawing->picture.boxes, chunk_box(drawing, chunk, parts[-1]));
  vec_each (instance, &heap->instances) {
    vec_push(naming->arena, &drawing->picture.boxes, instance_box(drawing, instance, *parts++));
    link_elements(drawing, instance);
  }
}

// The context is the array of one case's heaps.
static void see_heap(void *heaps, Naming *naming, const Heap *heap, const char *const *slot_names,
                     const char *text) {
  json_t *object = json_pack("{so}", "text", record_string(text));
  if (!heap_is_empty(heap) && naming->parts.count <= MOST_DRAWN_PARTS) {
    Drawing drawing = {naming, heap, .roots = {0}};
    draw(&drawing, slot_names);
    if (drawing.picture.boxes.count > 1)
      json_object_set_new(object, "picture", picture_object(&drawing.picture));
  }
  size_t index;
  json_t *known;
  json_array_foreach (heaps, index, known)
    if (index && json_equal(known, object)) break;
  if (index == json_array_size(heaps)) json_array_append(heaps, object);
  json_decref(object);
}

// A formula with conditionals has only its text.
static void see_written(Arena *arena, json_t *heaps, const Function *function,
                        const Assertion *assertion) {
  const WrittenFormula *formula = assertion->formula;
  Heap heap = formula->conditionals.count ? (Heap){0} : heap_copy(arena, &formula->heap);
  Strings names = {0};
  vec_each (link, &assertion->links) {
    vec_push(arena, &heap.slots, (Value){link->variable, false});
    vec_push(arena, &names, function->registers.items[link->index].name);
  }
  Naming naming = {arena, .is_pointer = arena_array(arena, bool, names.count + 1)};
  heap_text(&naming, &heap, names.items);
  see_heap(heaps, &naming, &heap, names.items, assertion->text);
}

// Takes over the array of a precondition and its postconditions.
static json_t *case_object(json_t *heaps) {
  json_t *before = json_incref(json_array_get(heaps, 0));
  json_array_remove(heaps, 0);
  return json_pack("{so so}", "before", before, "after", heaps);
}

void illustrate_contract(const Judgement *judgement, json_t *record) {
  const Specification *written = judgement->function->specification;
  if (!judgement->proof && !written) return;
  Arena *arena = arena_new();
  json_t *cases = json_array();
  for (int i = -1; i < judgement->further_cases.count; i++) {
    json_t *heaps = json_array();
    if (written) {
      see_written(arena, heaps, judgement->function, &written->pre);
      see_written(arena, heaps, judgement->function, &written->post);
    } else {
      describe_heaps(arena, i < 0 ? judgement->proof : judgement->further_cases.items[i],
                     &(HeapViewer){see_heap, heaps});
    }
    json_array_append_new(cases, case_object(heaps));
  }
  json_object_set_new(json_object_get(record, "function"), "heaps", cases);
  arena_free(arena);
}
