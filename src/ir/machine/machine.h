// The state of one run of the interpreter, and the ways in which the run stops.
#pragma once

#include "ir/interpret.h"

#include <glib.h>
#include <setjmp.h>

// Every block has a concrete address, so a pointer is a number too, and `block` is its provenance.
typedef struct {
  Num number;
  uint64_t undefined; // a mask over the type's bits; those past the 64th count as defined
  int block;          // or NO_BLOCK
  bool is_cast;       // it has been an integer, so its address matters more than `block`
} Value;

enum { NO_BLOCK = 0 };

typedef struct Block Block;
typedef struct Watches Watches;

typedef struct {
  const Function *function;
  const Instruction *instruction; // being executed; in a caller, the call
  int first_register, first_local;
} Frame;

typedef struct {
  VEC(Block *) blocks;   // by id
  Ints unused_ids;       // of dead blocks that nothing points to
  int dead_count;        // since dead blocks were last recycled
  int dead_limit;        // at which that is worth doing again
  int walk_count;        // tells one walk's marks from the last one's
  Ints permanent;        // blocks that exist outside the run: globals, and those of the input
  int *globals;          // the block of each, once it is named
  int *functions;        // likewise
  uint64_t next_address; // never used yet
  GHashTable *vacancies; // for each size, the addresses of dead blocks
  GTree *exposed;        // live blocks whose address the program has seen, by address
  int64_t page_bytes;
  uint64_t hash;       // of the contents of live blocks
  uint64_t young_hash; // the part due to locals of frames from `young_depth` on
  int young_depth;
} Memory;

// See ir/pairs.h.
typedef struct {
  const Pairing *pair;
  Num object;        // its address, or the number that names it
  Position position; // of the call that acquired it
  int64_t serial;    // how many were acquired before it
} Held;

typedef struct {
  const Program *program;
  const Input *input;
  Properties properties;
  Budget *budget;
  Arena *messages; // outlives the run
  Arena *arena;    // does not

  VEC(Frame) frames;
  Value *registers; // of all frames
  int register_count, register_capacity;
  Ints locals; // live blocks of all frames, oldest first

  Memory memory;
  bool is_full; // past the limit on memory; the run stops before the next instruction
  int64_t large_number_bytes;
  GHashTable *choices;
  Num pending_error; // see INTRINSIC_SWAP_ERROR
  Watches *watches;  // NULL unless termination or a pair is asked about
  VEC(Held) held;    // oldest first
  int64_t acquisitions;

  const struct Observer *observer; // may be NULL

  Run run;
  bool may_have_leaked; // the run stopped in a state in which leaks can be judged
  jmp_buf stop;
} Machine;

// Looks at a run, and changes nothing in it.
typedef struct Observer {
  void (*before)(void *context, Machine *machine); // each instruction
  void (*after)(void *context, Machine *machine);  // the run
  void *context;
} Observer;

// As ir_interpret.
Run machine_run(Arena *arena, const Program *program, const Input *input, Properties properties,
                Budget *budget, const Observer *observer);

enum { MACHINE_MEMORY_LIMIT = 128 << 20, MACHINE_NUMBER_BITS_LIMIT = 8192 };

static inline Value value_number(Num number) { return (Value){.number = number}; }

// A vector read of what narrower writes have just stored stalls the processor, so this copies field
// by field, and the empty asm keeps the number in general registers.
static inline void value_assign(Value *target, const Value *source) {
  __int128 word = source->number.word;
  __asm__("" : "+r"(word));
  target->number.word = word;
  target->undefined = source->undefined;
  target->block = source->block;
  target->is_cast = source->is_cast;
}

// The number modulo 2^64.
static inline uint64_t low_bits(Num number) {
  return (uint64_t)(num_is_inline(number) ? number : num_wrap(number, 64, false)).word;
}

// The bits of a type that can be undefined.
static inline uint64_t scalar_mask(Scalar type) {
  if (type.kind == SCALAR_BOOL) return 1;
  return type.bits >= 64 ? UINT64_MAX : (UINT64_C(1) << type.bits) - 1;
}

static inline Scalar machine_pointer_type(const Machine *machine) {
  return (Scalar){SCALAR_POINTER, (uint8_t)machine->program->pointer_bits};
}

static inline Frame *machine_frame(const Machine *machine) { return vec_last(&machine->frames); }

// The type of the values in a register.
Scalar machine_register_type(const Machine *machine, const Function *function, int index);

// A place in the user's code.
typedef struct {
  const Function *function;
  Position position;
} Place;

// The current instruction or, inside a model, the call that led there.
Place machine_place(const Machine *machine);

// The model that the user's code called, or NULL if the user's code is running.
const Function *machine_model(const Machine *machine);

// Sets `is_full` if need be.
void machine_check_memory(Machine *machine);

// Stops the run if the number, or all the large numbers so far, take too much room.
void machine_check_number(Machine *machine, Num number);

// These end the run at the current place. A fault is a violation if its property was asked for.
_Noreturn void machine_stop(Machine *machine, RunEnd end, const char *message);
_Noreturn void machine_fault(Machine *machine, Property property, const char *detail,
                             const char *format, ...) __attribute__((format(printf, 4, 5)));
_Noreturn void machine_unmodelled(Machine *machine, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void machine_out_of_memory(Machine *machine);
