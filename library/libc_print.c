// The printf family. For a constant format, the front end gives proofs a summary that is built from
// the last functions here.
#include "libc.h"

typedef struct {
  char *to;
  size_t size, length;
} Output;

typedef struct {
  _Bool is_left, is_zero_padded, is_alternate;
  char sign, letter;
  int bytes; // of an integer
  size_t width;
  int precision; // negative if there is none
} Conversion;

// How many of `count` more characters have room.
static size_t __model_room(const Output *output, size_t count) {
  if (output->size == 0 || output->length >= output->size - 1) return 0;
  size_t room = output->size - 1 - output->length;
  return count < room ? count : room;
}

static void __model_repeat(Output *output, char character, size_t count) {
  size_t room = __model_room(output, count);
  if (room) __builtin_memset(output->to + output->length, character, room);
  output->length += count;
}

static void __model_append(Output *output, const char *text, size_t count) {
  size_t room = __model_room(output, count);
  if (room) __builtin_memmove(output->to + output->length, text, room);
  output->length += count;
}

static void __model_field(Output *output, const Conversion *conversion, const char *prefix,
                          size_t zeros, const char *text, size_t length) {
  size_t prefix_length = !prefix[0] ? 0 : !prefix[1] ? 1 : 2;
  size_t used = prefix_length + zeros + length;
  size_t padding = conversion->width > used ? conversion->width - used : 0;
  if (!conversion->is_left && conversion->is_zero_padded) zeros += padding, padding = 0;
  if (!conversion->is_left) __model_repeat(output, ' ', padding);
  __model_append(output, prefix, prefix_length);
  __model_repeat(output, '0', zeros);
  __model_append(output, text, length);
  if (conversion->is_left) __model_repeat(output, ' ', padding);
}

static void __model_format_integer(Output *output, Conversion *conversion, va_list *list) {
  unsigned long long value = conversion->bytes == 8 ? __builtin_va_arg(*list, unsigned long long)
                                                    : __builtin_va_arg(*list, unsigned);
  char letter = conversion->letter, prefix[3] = {0}, digits[22];
  unsigned long long half = 1ULL << (8 * conversion->bytes - 1);
  if (conversion->bytes < 4) value %= 2 * half;
  if (letter == 'd' || letter == 'i') {
    prefix[0] = value >= half ? '-' : conversion->sign;
    if (value >= half) value = half - (value - half);
  }
  unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  if (base == 16 && conversion->is_alternate && value) prefix[0] = '0', prefix[1] = letter;
  size_t length = 0, least = conversion->precision < 0 ? 1 : conversion->precision;
  for (; value && length < sizeof digits; value /= base)
    digits[sizeof digits - ++length] =
        (letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
  size_t zeros = least > length ? least - length : base == 8 && conversion->is_alternate;
  if (conversion->precision >= 0) conversion->is_zero_padded = 0;
  __model_field(output, conversion, prefix, zeros, digits + sizeof digits - length, length);
}

static int __model_read_count(const char **format, va_list *list) {
  if (**format == '*') return ++*format, __builtin_va_arg(*list, int);
  int count = 0;
  for (; **format >= '0' && **format <= '9'; ++*format) {
    if (count >= __INT_MAX__ / 10) __model_unmodelled("a field as wide as this");
    count = count * 10 + (**format - '0');
  }
  return count;
}

// Reads what follows a '%', and returns the rest.
static const char *__model_read_conversion(const char *format, Conversion *conversion,
                                           va_list *list) {
  *conversion = (Conversion){.bytes = 4, .precision = -1};
  for (;; format++)
    if (*format == '-') conversion->is_left = 1;
    else if (*format == '0') conversion->is_zero_padded = 1;
    else if (*format == '#') conversion->is_alternate = 1;
    else if (*format == '+') conversion->sign = '+';
    else if (*format == ' ') conversion->sign = conversion->sign ?: ' ';
    else break;
  long long width = __model_read_count(&format, list);
  if (width < 0) conversion->is_left = 1;
  conversion->width = width < 0 ? -width : width;
  if (*format == '.') format++, conversion->precision = __model_read_count(&format, list);
  if (*format == 'h') conversion->bytes = *++format == 'h' ? format++, 1 : 2;
  else if (*format == 'l') conversion->bytes = *++format == 'l' ? format++, 8 : sizeof(long);
  else if (*format == 'z' || *format == 't') format++, conversion->bytes = sizeof(size_t);
  else if (*format == 'j') format++, conversion->bytes = 8;
  conversion->letter = *format;
  return format + 1;
}

// What is printed may not lie in the part of the buffer that is written.
void __model_print_apart(char *to, size_t size, size_t length, const char *string, size_t read) {
  if (size) __model_apart(to, length < size ? length + 1 : size, string, read);
}

static void __model_convert(Output *output, Conversion *conversion, int is_wide, va_list *list) {
  char letter = conversion->letter;
  if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || letter == 'x' ||
      letter == 'X')
    return __model_format_integer(output, conversion, list);
  conversion->is_zero_padded = 0;
  if (letter == '%') return __model_repeat(output, '%', 1);
  if (is_wide || (letter != 'c' && letter != 's'))
    __model_unmodelled("the exact text of this conversion");
  if (letter == 'c')
    return __model_field(output, conversion, "", 0, &(char){__builtin_va_arg(*list, int)}, 1);
  const char *string = __builtin_va_arg(*list, const char *);
  size_t limit = conversion->precision < 0 ? __SIZE_MAX__ : conversion->precision;
  size_t length = __model_length_within(string, limit);
  __model_field(output, conversion, "", 0, string, length);
  if (limit)
    __model_print_apart(output->to, output->size, output->length, string,
                        length + (length < limit));
}

static int __model_count(size_t length) {
  enum { EOVERFLOW = 75 };
  return length > __INT_MAX__ ? FAIL(EOVERFLOW, -1) : length;
}

// A pack of variable arguments follows a header, whose words are these, from the last to the first.
// Without the mark there is nothing else. With it, the arguments match the format, or any format if
// that is null, and those of %s lie at these offsets in the pack.
enum { MARK = -1, FORMAT = -2, STRING_COUNT = -3, FIRST_STRING = -4 };

const char __model_pack_mark = 0;

// For a function that is judged on its own.
void *__model_unknown_pack(void) {
  static const void *const words[] = {0, 0, &__model_pack_mark, 0};
  __model_in_outermost();
  return (void *)(words + 3);
}

static int __model_is_matched(const char *const *pack, const char *format) {
  return pack[MARK] == &__model_pack_mark && (!pack[FORMAT] || pack[FORMAT] == format);
}

int __model_print_to_buffer(char *to, size_t size, size_t length, int is_counted);

#define READ_PACKED_STRING(index)                                                                  \
  if (count > (index)) {                                                                           \
    const char *string = *(char **)((char *)pack + ((size_t *)pack)[FIRST_STRING - (index)]);      \
    __model_print_apart(to, size, length, string, __model_length(string) + 1);                     \
  }

// Spares a proof the loop over the format. The front end marks no pack with more strings.
static int __model_format_matched(char *to, size_t size, const char *format,
                                  const char *const *pack) {
  size_t length = ANY_BETWEEN(0, __SIZE_MAX__ / 2), count = ((size_t *)pack)[STRING_COUNT];
  if (!pack[FORMAT]) __model_length(format);
  READ_PACKED_STRING(0)
  READ_PACKED_STRING(1)
  READ_PACKED_STRING(2)
  READ_PACKED_STRING(3)
  return __model_print_to_buffer(to, size, length, 1);
}

static int __model_format(char *to, size_t size, const char *format, va_list arguments) {
  Output output = {to, size, 0};
  va_list list;
  __builtin_va_copy(list, arguments);
  if (!IS_EXACT && __model_is_matched(*(void **)&list, format))
    return __model_format_matched(to, size, format, *(void **)&list);
  while (*format) {
    if (*format != '%') {
      __model_append(&output, format++, 1);
      continue;
    }
    Conversion conversion;
    format = __model_read_conversion(format + 1, &conversion, &list);
    __model_convert(&output, &conversion, format[-2] == 'l', &list);
  }
  if (size) to[output.length < size ? output.length : size - 1] = 0;
  return __model_count(output.length);
}

static int __model_format_stream(FILE *stream, const char *format, va_list list) {
  int length = __model_format(0, 0, format, list);
  return __model_put(stream, length) ? -1 : length;
}

#define WITH_LIST(last, call)                                                                      \
  va_list list;                                                                                    \
  __builtin_va_start(list, last);                                                                  \
  return call

int vsnprintf(char *to, size_t size, const char *format, va_list list) {
  return __model_format(to, size, format, list);
}
int vsprintf(char *to, const char *format, va_list list) {
  return __model_format(to, -1, format, list);
}
int vfprintf(FILE *stream, const char *format, va_list list) {
  return __model_format_stream(stream, format, list);
}
int vprintf(const char *format, va_list list) {
  return __model_format_stream(&__model_stdout, format, list);
}
int snprintf(char *to, size_t size, const char *format, ...) {
  WITH_LIST(format, __model_format(to, size, format, list));
}
int sprintf(char *to, const char *format, ...) {
  WITH_LIST(format, __model_format(to, -1, format, list));
}
int fprintf(FILE *stream, const char *format, ...) {
  WITH_LIST(format, __model_format_stream(stream, format, list));
}
int printf(const char *format, ...) {
  WITH_LIST(format, __model_format_stream(&__model_stdout, format, list));
}

// Summaries. The first few give the length of one field.

size_t __model_field_between(size_t low, size_t high) { return ANY_BETWEEN(low, high); }

size_t __model_string_field(const char *string, size_t width, int precision) {
  size_t length = precision < 0 ? __model_length(string) : __model_length_within(string, precision);
  return length < width ? width : length;
}

#define MOST_DIGITS(value, base, most) (__model_known_digits(value, base) ?: (most))

// These two split no path.
#define RETURN_BOUNDED_FIELD                                                                       \
  most = MOST_DIGITS(value, base, most);                                                           \
  return most <= width ? width : ANY_BETWEEN(width ?: 1, most)

size_t __model_signed_bound(long long value, size_t width, size_t base, size_t most) {
  most++;
  RETURN_BOUNDED_FIELD;
}

size_t __model_unsigned_bound(unsigned long long value, size_t width, size_t base, size_t most) {
  RETURN_BOUNDED_FIELD;
}

static size_t __model_digits(unsigned long long value, size_t base, size_t most) {
  if (value < base) return 1;
  if (value < base * base) return 2;
  if (value < base * base * base) return 3;
  if (value < base * base * base * base) return 4;
  if (base == 10 && value >= 1000000000) return ANY_BETWEEN(10, MOST_DIGITS(value, base, most));
  most = MOST_DIGITS(value, base, most);
  return ANY_BETWEEN(5, base == 10 && most > 9 ? 9 : most);
}

size_t __model_unsigned_field(unsigned long long value, size_t width, size_t base, size_t most) {
  size_t length = __model_digits(value, base, most);
  return length < width ? width : length;
}

size_t __model_signed_field(long long value, size_t width, size_t base, size_t most) {
  size_t length = value < 0 ? 1 + __model_digits(-(value + 1) + 1ULL, base, most)
                            : __model_digits(value, base, most);
  return length < width ? width : length;
}

int __model_print_to_buffer(char *to, size_t size, size_t length, int is_counted) {
  if (size) {
    size_t written = length < size ? length : size - 1;
    __model_any_bytes(to, 0, written + 1);
    to[written] = 0;
  }
  return is_counted ? __model_count(length) : 0;
}

int __model_print_to_stream(FILE *stream, size_t length) {
  return __model_put(stream, length) ? -1 : __model_count(length);
}
