#include "certify/kinds.h"

#include "certify/describe.h"
#include "certify/program_tree.h"
#include "certify/termination.h"

#include <string.h>

const ClaimKind *claim_kind_named(const char *name) {
  static const ClaimKind kinds[] = {
      {"valid", "Checker", "valid", "check_valid_sound", ENTAILMENT_CONSTRUCTORS, valid_describe},
      {"invalid", "Countermodel", "invalid", "check_invalid_sound",
       ENTAILMENT_CONSTRUCTORS "Countermodel Cell ", invalid_describe},
      {"termination", "Termination", "terminates", "check_termination_sound",
       LINEAR_CONSTRUCTORS TERMINATION_CONSTRUCTORS, system_describe},
      {"program", "Execution", "correct", "check_program_sound",
       ENTAILMENT_CONSTRUCTORS PROGRAM_CONSTRUCTORS, program_describe},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (strcmp(kinds[i].name, name) == 0) return &kinds[i];
  return NULL;
}
