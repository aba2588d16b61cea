// Bit vectors, which are range types from 0 to a power of two less one. Where the library leaves a
// result open, as for a division by zero, it is SMT-LIB's.
#include "extract/primitives.h"

#include <glib.h>

#define SIGNED(operand) "(Z.signed_extract " operand " 0 $W)"
#define COUNT "(Z.to_int (Z.min (Z.abs %2) (Z.of_int $W)))"
#define ROTATION(shift)                                                                            \
  "%(fun a n -> Z.shift_right (Z.logor (Z.shift_left a $W) a) (" shift ")) %1 "                    \
  "(Z.to_int (Z.rem %2 (Z.of_int $W)))"

// `names` has a space before and after each. Those of mach.bv only add preconditions.
// clang-format off
static const struct {
  const char *names;
  Primitive primitive;
} operations[] = {
    {" to_uint ", {.ocaml = "%1"}},
    {" to_int ", {.ocaml = SIGNED("%1")}},
    {" of_int ", {.ocaml = "%%1"}},
    {" toBig toSmall ", {.ocaml = "%%1", "($0_t)$1"}},
    {" stoBig ", {.ocaml = "%" SIGNED("%1")}},

    {" eq us_eq ", {.ocaml = "Z.equal %1 %2", "$1 == $2"}},
    {" us_ne ", {.ocaml = "not (Z.equal %1 %2)", "$1 != $2"}},
    {" ult u_lt ", {.ocaml = "Z.lt %1 %2", "$1 < $2"}},
    {" ule u_le ", {.ocaml = "Z.leq %1 %2", "$1 <= $2"}},
    {" ugt u_gt ", {.ocaml = "Z.gt %1 %2", "$1 > $2"}},
    {" uge u_ge ", {.ocaml = "Z.geq %1 %2", "$1 >= $2"}},
    {" slt s_lt ", {.ocaml = "Z.lt " SIGNED("%1") " " SIGNED("%2")}},
    {" sle s_le ", {.ocaml = "Z.leq " SIGNED("%1") " " SIGNED("%2")}},
    {" sgt s_gt ", {.ocaml = "Z.gt " SIGNED("%1") " " SIGNED("%2")}},
    {" sge s_ge ", {.ocaml = "Z.geq " SIGNED("%1") " " SIGNED("%2")}},

    {" add u_add s_add ", {.ocaml = "%Z.add %1 %2", "($0_t)($1 + $2)"}},
    {" sub u_sub s_sub ", {.ocaml = "%Z.sub %1 %2", "($0_t)($1 - $2)"}},
    {" neg ", {.ocaml = "%Z.neg %1", "($0_t)(0u - $1)"}},
    // C would multiply narrow vectors as ints, which can overflow.
    {" mul u_mul s_mul ", {.ocaml = "%Z.mul %1 %2", "($0_t)(1u * $1 * $2)"}},
    {" udiv u_div ", {.ocaml = "%(fun a b -> if Z.sign b = 0 then Z.minus_one else Z.div a b) %1 %2", "$0_udiv($1, $2)"}},
    {" urem u_rem ", {.ocaml = "%(fun a b -> if Z.sign b = 0 then a else Z.rem a b) %1 %2", "$0_urem($1, $2)"}},
    {" s_div ", {.ocaml = "%Z.div " SIGNED("%1") " " SIGNED("%2")}},
    {" s_rem ", {.ocaml = "%Z.rem " SIGNED("%1") " " SIGNED("%2")}},

    {" nth ", {.ocaml = "(fun a i -> Z.sign i >= 0 && Z.lt i (Z.of_int $W) && Z.testbit a (Z.to_int i)) %1 %2"}},
    {" bw_not ", {.ocaml = "%Z.lognot %1", "($0_t)~$1"}},
    {" bw_and ", {.ocaml = "%Z.logand %1 %2", "$1 & $2"}},
    {" bw_or ", {.ocaml = "%Z.logor %1 %2", "$1 | $2"}},
    {" bw_xor ", {.ocaml = "%Z.logxor %1 %2", "$1 ^ $2"}},
    {" lsl ", {.ocaml = "%Z.shift_left %1 " COUNT}},
    {" lsr ", {.ocaml = "%Z.shift_right %1 " COUNT}},
    {" lsl_bv u_lsl s_lsl ", {.ocaml = "%Z.shift_left %1 " COUNT, "$0_lsl($1, $2)"}},
    {" lsr_bv u_lsr ", {.ocaml = "%Z.shift_right %1 " COUNT, "$0_lsr($1, $2)"}},
    {" asr asr_bv s_asr s_asr_strict ", {.ocaml = "%Z.shift_right " SIGNED("%1") " " COUNT}},
    {" rotate_right_bv ", {.ocaml = ROTATION("n")}},
    {" rotate_left_bv ", {.ocaml = ROTATION("$W - n")}},
};
// clang-format on

const Primitive *primitive_of_bits(const char *name) {
  g_autofree char *word = g_strconcat(" ", name, " ", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
    if (strstr(operations[i].names, word)) return &operations[i].primitive;
  return NULL;
}
