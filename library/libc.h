// What the models of the C library share. Each libc*.c is parsed only if it defines a function that
// is used; such a function's heading starts its line. Names that begin with __model_ are the
// library's own, and __model_NAME also stands for __builtin_NAME.
//
// A model must allow all that glibc can do, or a proof is wrong, and only that, or a refutation is.
// Where one text cannot do both, it tests IS_EXACT, which is true in a replay and false in a proof.
// The search for bugs reads a model as proofs do, so both readings should share their choices.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ssize_t;
typedef __builtin_va_list va_list;
typedef struct _IO_FILE FILE;

#define NULL ((void *)0)
enum { EOF = -1 };
enum { ENOENT = 2, EIO = 5, EBADF = 9, ENOMEM = 12, EINVAL = 22, ESPIPE = 29, ERANGE = 34 };

// Intrinsics.
void *malloc(size_t size);
void free(void *block);
void _Exit(int status);
size_t __model_block_size(void *block);
// For success or failure: it splits the path, as malloc does.
_Bool __model_any_bool(void);
// The front end asks this whether operands are evaluated in the reverse order.
_Bool __model_any_order(void);
int __model_any_int(void);
long long __model_any_long(void);
size_t __model_any_size(void);
// Faults if two ranges overlap. The caller must access both.
void __model_apart(const void *first, size_t first_size, const void *second, size_t second_size);
void __model_assume(_Bool condition);
size_t __model_known_size(const char *string);
int __model_is_known_string(const char *string);
// Takes an integer of any type, and a base.
size_t __model_known_digits();
void __model_leave(long saved);
void __model_in_outermost(void);
int __model_is_exact(void);
int __model_swap_error(int error);
void __model_unmodelled(const char *what);
// A replay repeats `byte`, and to a proof the bytes are arbitrary.
void __model_any_bytes(void *to, unsigned char byte, size_t size);

#define IS_EXACT __model_is_exact()

// Sets errno and yields the result.
#define FAIL(error, result) (__model_swap_error(error), (result))

// A choice, which is `low` by default. Each use is a site of its own, and splits no path of a
// proof.
#define ANY_BETWEEN(low, high)                                                                     \
  ({                                                                                               \
    size_t choice = __model_any_size();                                                            \
    if (choice < (low) || choice > (high)) __model_assume(IS_EXACT), choice = (low);               \
    choice;                                                                                        \
  })

// A choice that is `high` by default.
#define ANY_UP_TO(high) ((high)-ANY_BETWEEN(0, high))

// What a replay fills text with: a character that is neither a space nor a NUL.
#define ANY_LETTER (IS_EXACT ? ANY_BETWEEN('a', 'z') : 0)

// Input is finite: each read that succeeds calls the first, and opening or seeking the second.
void __model_consume_input(void);
void __model_renew_input(void);

// 0, or -1 if writing `length` bytes fails.
int __model_put(FILE *stream, size_t length);

extern FILE __model_stdout;

// A proof needs no invariant for a literal, or for another string whose end it knows.
#define RETURN_LENGTH(string)                                                                      \
  size_t length = __model_known_size(string);                                                      \
  if (length) return length - 1;                                                                   \
  while (string[length]) length++;                                                                 \
  return length

static size_t __model_length(const char *string) { RETURN_LENGTH(string); }

static size_t __model_length_within(const char *string, size_t limit) {
  size_t length = __model_known_size(string);
  if (length) return length - 1 < limit ? length - 1 : limit;
  while (length < limit && string[length]) length++;
  return length;
}

// An index that has not passed the NUL of a string, whose `__model_known_size` is given. Saying so
// spares a proof the invariant.
#define IN_STRING(index, size) ((size) ? __model_assume((index) < (size)) : (void)0, (index))

static int __model_folded(unsigned char byte) {
  return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte;
}

// Has a proof ask for all of a buffer that input may fill, as the caller cannot limit the input.
static void __model_demand(void *buffer, size_t size) {
  if (IS_EXACT || !__model_any_bool()) return;
  __model_any_bytes(buffer, 0, size);
  __model_assume(0);
}
