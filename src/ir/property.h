// What Surefoot checks.
#pragma once

typedef enum {
  PROPERTY_MEMORY,
  PROPERTY_LEAKS,
  PROPERTY_TERMINATION,
  PROPERTY_ARITHMETIC,
  PROPERTY_INITIALIZATION,
  PROPERTY_ASSERTIONS,
  PROPERTY_CONTRACTS,
  PROPERTY_COUNT,
} Property;

// A set of properties, one bit each.
typedef unsigned Properties;

enum { PROPERTIES_ALL = (1U << PROPERTY_COUNT) - 1 };

static inline _Bool properties_have(Properties set, Property property) {
  return set >> property & 1;
}

static inline const char *property_name(Property property) {
  static const char *const names[] = {"memory",         "leaks",      "termination", "arithmetic",
                                      "initialization", "assertions", "contracts"};
  return names[property];
}
