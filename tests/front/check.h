// Each program here returns 0, or the line of the first check that fails.
#pragma once

#define CHECK(...)                                                                                 \
  do {                                                                                             \
    if (!(__VA_ARGS__)) return __LINE__;                                                           \
  } while (0)
