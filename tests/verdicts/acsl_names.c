// Names that are declared twice, or that hide others.
enum { LEVEL };
struct box {
  char byte;
};

// refuted assertions: does not hold
void sees_its_own_enumerator(void) {
  enum { LEVEL = 1 };
  //@ assert LEVEL == 0;
}

// proved
void sees_it_only_in_its_block(int WIDTH) {
  {
    enum { LEVEL = 1, WIDTH = 2 };
    struct box {
      int word;
    };
    //@ assert WIDTH == 2 && sizeof(struct box) == sizeof(int);
  }
  //@ assert LEVEL == 0 && sizeof(struct box) == 1;
}

//@ behavior some: assumes x > 0; ensures \result == 1;
int reuses_a_behavior(int x);
//@ behavior some: assumes x < 0; ensures \result == 2;
// unknown contracts: another behavior has this name
int reuses_a_behavior(int x) { return 0; }

//@ requires \valid(p); assigns \nothing;
void breaks_its_prototype(int *p);
//@ requires \valid(p); assigns *p;
// refuted contracts: 'assigns \nothing' does not hold
void breaks_its_prototype(int *p) { *p = 1; }

//@ requires \valid(p); assigns \nothing; assigns *p;
// unknown contracts: one clause assigns '\nothing', and another something
void promises_both(int *p) { *p = 1; }

//@ predicate signed_so(integer x) = x > 0;
//@ predicate signed_so(integer x) = x < 0;
//@ ensures signed_so(\result);
// unknown contracts: 'signed_so' is defined twice
int uses_either_definition(void) { return 1; }

/*@ requires \valid(p) && \valid(a + (0 .. 1)) && \separated(p, a + (0 .. 1)) && *p == 0;
    ensures a[1] == \old(a[1]); */
// refuted contracts: does not hold
void names_here_in_its_frame(int *p, int *a) {
  //@ loop invariant 0 <= i <= 1 && *p == i; loop assigns i, *p, a[\at(*p, Here)];
  for (int i = 0; i < 1; i++) *p = 1, a[1] = 7;
}
