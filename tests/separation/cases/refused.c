// What is not supported is never skipped.
#include "../../../examples/contracts/list.h"

/*@ logic integer endless(\list<integer> s) = 1 + endless(s);
    predicate peeks(struct node *x) = x |-> {key: _} && x->next->key == 0;
    predicate negative(struct node *x) = !(x |-> {next: n} * negative(n));
*/

/*@ requires list(x, s) && endless(s) == 0;
    ensures \false; */
// unknown contracts: not seen to end
void by_a_bad_definition(struct node *x) {}

//@ requires peeks(x);
// unknown contracts: reads memory that it does not describe
void by_a_foreign_read(struct node *x) {}

//@ requires negative(x);
// unknown contracts: cannot stand here
void by_negation(struct node *x) {}

/*@ requires list(x, s);
    requires list(y, t);
    ensures list(x, s) * list(y, t); */
// unknown contracts: join them with '*'
void two_clauses(struct node *x, struct node *y) {}

/*@ requires list(x, s);
    exits \false;
    ensures list(x, s); */
// unknown contracts: is not supported
void with_exits(struct node *x) {}

/*@ requires list(x, s);
    behavior empty: assumes x == \null; ensures emp;
    behavior any: ensures list(x, s); */
// unknown contracts: add 'disjoint behaviors'
void with_behavior(struct node *x) {}

/*@ requires list(x, s);
    ensures list(x, s) && \result == lenght; */
// unknown contracts: 'lenght' is not declared
int misspelt(struct node *x) { return 0; }

/*@ requires list(x, s);
    ensures list(x, t) && t == s ^ s; */
// unknown contracts: write (a ^ b)
void without_parentheses(struct node *x) {}

/*@ requires list(x, s);
    ensures list(x, 3); */
// unknown contracts: has the type 'integer'
void ill_typed(struct node *x) {}

/*@ requires x |-> {nxt: \null};
    ensures list(x, s); */
// unknown contracts: has no member 'nxt'
void no_such_member(struct node *x) {}

/*@ requires list(x, s) && x->key > 0;
    ensures list(x, s); */
// unknown contracts: reads memory that is not known to be owned
void reads_what_is_folded(struct node *x) {}

void mystery(struct node *x);

/*@ requires list(x, s);
    ensures list(x, s); */
// unknown contracts: 'mystery' has no body
void calls_a_mystery(struct node *x) { mystery(x); }

/*@ requires list(x, s);
    ensures list(x, s); */
// unknown contracts: a cast between
long exposes(struct node *x) { return (long)x; }

/*@ requires list(x, s);
    ensures list(z, s); */
// unknown contracts: is not proved
void describes_what_is_lost(struct node *x) {}
