#include <setjmp.h>
#include <stdlib.h>

struct parser {
  jmp_buf escape;
  int *buffer;
};

// proved
static void fail(struct parser *parser) { longjmp(parser->escape, 1); }

// proved
int divides(struct parser *parser, unsigned a, unsigned b) {
  if (!b) fail(parser);
  return a / b > 1;
}

// proved
void leaves_its_block_with_the_caller(struct parser *parser) {
  parser->buffer = malloc(4);
  fail(parser);
}

// unknown leaks
void jumps_past_free(struct parser *parser, int is_bad) {
  int *block = malloc(4);
  if (is_bad) fail(parser);
  free(block);
}

// unknown memory: may have no setjmp
void jumps_nowhere(void) {
  jmp_buf target;
  longjmp(target, 1);
}

// unknown memory: _setjmp
void catches(struct parser *parser) {
  if (!setjmp(parser->escape)) fail(parser);
}

static jmp_buf outermost;

// proved
void gives_up(void) { longjmp(outermost, 1); }

// unknown memory: may have no setjmp
int main(void) { gives_up(); }
