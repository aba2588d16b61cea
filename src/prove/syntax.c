#include "prove/syntax.h"

const char *const prove_transformation_names[] = {"expand-definitions",
                                                  "definitions-as-axioms",
                                                  "data-as-axioms",
                                                  "maps-as-axioms",
                                                  "inline-lets",
                                                  "drop-triggers",
                                                  "weigh-triggers",
                                                  "drop-lemmas",
                                                  "near-lemmas",
                                                  "near-facts",
                                                  "drop-quantifiers",
                                                  "products-as-axioms",
                                                  "unfold-on-sight",
                                                  "whole-definitions",
                                                  "native-bit-vectors",
                                                  "instantiate",
                                                  "guess-witnesses",
                                                  "hide-recursion",
                                                  "eager-lambdas",
                                                  "far-lemmas",
                                                  NULL};

const char *const prove_feature_names[] = {"products",  "bit-vectors", "lemmas",
                                           "witnesses", "far-facts",   NULL};

enum {
  PLAIN_LOGIC = PROVE_DEFINITIONS_AS_AXIOMS | PROVE_DATA_AS_AXIOMS | PROVE_MAPS_AS_AXIOMS |
                PROVE_INLINE_LETS | PROVE_DROP_TRIGGERS
};

static const ProveSyntax smtlib = {
    .name = "smtlib",
    .is_smtlib = true,
    .boolean = "Bool",
    .truth = "true",
    .falsity = "false",
    .connectives = {[FO_NOT] = "(not %1)",
                    [FO_AND] = "(and %1 %2)",
                    [FO_OR] = "(or %1 %2)",
                    [FO_IMPLIES] = "(=> %1 %2)",
                    [FO_EQUAL] = "(= %1 %2)",
                    [FO_IF] = "(ite %1 %2 %3)"},
    .equivalence = "(= %1 %2)",
    .before_name = "(",
    .after_name = " ",
    .between_arguments = " ",
    .binder = "(%1 %2)",
    .between_binders = " ",
    .forall = "(forall (%1) ",
    .exists = "(exists (%1) ",
    .sort = "(declare-sort %1 0)\n",
    .constant = "(declare-fun %1 () %3)\n",
    .function = "(declare-fun %1 (%2) %3)\n",
    .between_parameters = " ",
    .before_assertion = "(assert ",
    .after_assertion = ")\n",
};

// Typed first-order form, in which a formula may be an argument.
static const ProveSyntax tptp = {
    .name = "tptp",
    .transformations = PLAIN_LOGIC,
    .boolean = "$o",
    .truth = "$true",
    .falsity = "$false",
    .connectives = {[FO_NOT] = "(~ %1)",
                    [FO_AND] = "(%1 & %2)",
                    [FO_OR] = "(%1 | %2)",
                    [FO_IMPLIES] = "(%1 => %2)",
                    [FO_EQUAL] = "(%1 = %2)",
                    [FO_IF] = "$ite(%1, %2, %3)"},
    .equivalence = "(%1 <=> %2)",
    .before_name = "",
    .after_name = "(",
    .between_arguments = ", ",
    .binder = "%1: %2",
    .between_binders = ", ",
    .forall = "(![%1]: ",
    .exists = "(?[%1]: ",
    .sort = "tff(%1, type, %1: $tType).\n",
    .constant = "tff(%1, type, %1: %3).\n",
    .function = "tff(%1, type, %1: (%2) > %3).\n",
    .between_parameters = " * ",
    .before_assertion = "tff(h%1, axiom, ",
    .after_assertion = ").\n",
};

// The prelude opens a section and defines `ite`.
static const ProveSyntax coq = {
    .name = "coq",
    .transformations = PLAIN_LOGIC,
    .boolean = "Prop",
    .truth = "True",
    .falsity = "False",
    .connectives = {[FO_NOT] = "(~ %1)",
                    [FO_AND] = "(%1 /\\ %2)",
                    [FO_OR] = "(%1 \\/ %2)",
                    [FO_IMPLIES] = "(%1 -> %2)",
                    [FO_EQUAL] = "(%1 = %2)",
                    [FO_IF] = "(ite %1 %2 %3)"},
    .equivalence = "(%1 <-> %2)",
    .before_name = "(",
    .after_name = " ",
    .between_arguments = " ",
    .binder = "(%1 : %2)",
    .between_binders = " ",
    .forall = "(forall %1, ",
    .exists = "(exists %1, ",
    .sort = "Variable %1 : Type.\n",
    .constant = "Variable %1 : %3.\n",
    .function = "Variable %1 : %2 -> %3.\n",
    .between_parameters = " -> ",
    .before_assertion = "Hypothesis h%1 : ",
    .after_assertion = ".\n",
};

const ProveSyntax *prove_syntax_named(const char *name) {
  const ProveSyntax *const all[] = {&smtlib, &tptp, &coq, NULL};
  int index = 0;
  while (all[index] && strcmp(all[index]->name, name) != 0) index++;
  return all[index];
}
