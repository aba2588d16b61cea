// Lemmas about lists, sets and maps.
#include "../../../examples/contracts/list.h"

// proved
/*@ lemma count_of_two: \forall \list<integer> a, b, integer v;
      count(v, a ^ b) == count(v, a) + count(v, b); */

// proved
/*@ lemma count_of_reverse: \forall \list<integer> a, integer v;
      count(v, \reverse(a)) == count(v, a); */

// proved
//@ lemma within_union: \forall set<integer> a, b; \subset(\inter(a, b), \union(a, b));

// unknown contracts: not proved
//@ lemma all_are_short: \forall \list<integer> s; \length(s) <= 3;
