// Stands in for Csmith's run-time header, so that a program leaves its checksum in `digest`.
#pragma once

#include <float.h>
#include <limits.h>
#include <stdint.h>

int printf(const char *format, ...);
float fabsf(float value);
double fabs(double value);
float ldexpf(float value, int exponent);
double ldexp(double value, int exponent);

// What Csmith's guarded arithmetic expects.
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <csmith/safe_math.h>

extern uint64_t digest;

#define platform_main_begin()
#define platform_main_end(checksum, verbose)
#define crc32_gentab()
#define transparent_crc(value, name, verbose)                                                      \
  (digest = (digest ^ digest >> 29 ^ (uint64_t)(value)) * UINT64_C(0x9e3779b97f4a7c15) + 1)

#define main generated_main
