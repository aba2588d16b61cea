// Nodes whose links depend on a tag.
#include <stdlib.h>
#include <string.h>

enum kind { NAME, NUMBER, NEGATION, SUM, PRODUCT };

struct expression {
  enum kind kind;
  union {
    char *name;
    unsigned number;
    struct expression *operand;
    struct {
      struct expression *left, *right;
    };
  };
};

// proved
unsigned evaluate(const struct expression *e) {
  switch (e->kind) {
  case NAME: return (unsigned)strlen(e->name);
  case NUMBER: return e->number;
  case NEGATION: return -evaluate(e->operand);
  case SUM: return evaluate(e->left) + evaluate(e->right);
  default: return evaluate(e->left) * evaluate(e->right);
  }
}

// proved
void destroy(struct expression *e) {
  if (e->kind == NAME) free(e->name);
  if (e->kind == NEGATION) destroy(e->operand);
  if (e->kind == SUM || e->kind == PRODUCT) {
    destroy(e->left);
    destroy(e->right);
  }
  free(e);
}

// proved
const struct expression *leftmost(const struct expression *e) {
  while (e->kind == SUM || e->kind == PRODUCT) e = e->left;
  return e;
}

// proved
size_t width(const struct expression *e) { return e->kind == NAME ? strlen(e->name) : 1; }

// refuted memory: after it was freed
void destroy_too_early(struct expression *e) {
  free(e);
  if (e->kind == NEGATION) destroy_too_early(e->operand);
}
