(* What a certificate of an entailment claims. To trust one is to trust these definitions; all that
   is built on them is proved. *)
From Coq Require Export BinInt BinNat List Permutation.
Export ListNotations.

(** * Linear sums over the integers, and pure facts *)

Definition valuation := N -> Z.

(* [Plus a x rest] is a * x + rest. *)
Inductive sum := Const (c : Z) | Plus (a : Z) (x : N) (rest : sum).

Fixpoint sum_value (v : valuation) (s : sum) : Z :=
  match s with
  | Const c => c
  | Plus a x rest => (a * v x + sum_value v rest)%Z
  end.

Inductive fact := Nonnegative (s : sum) | Zero (s : sum) | Nonzero (s : sum).

Definition fact_holds (v : valuation) (f : fact) : Prop :=
  match f with
  | Nonnegative s => (0 <= sum_value v s)%Z
  | Zero s => sum_value v s = 0%Z
  | Nonzero s => sum_value v s <> 0%Z
  end.

(** * Stacks and heaps *)

(* Values are integers, and nil is 0. A stack is a valuation, and a list gives one. *)
Definition stack_of (values : list Z) : valuation := fun x => nth (N.to_nat x) values 0%Z.

Record cell := Cell { address : Z; kind : N; contents : list Z }.

(* A finite heap lists its cells in any order. It has none at nil, and no two at one address. *)
Definition heap := list cell.
Definition well_formed (h : heap) : Prop := NoDup (0%Z :: map address h).

(* The heap falls into parts, one for each member of a list. *)
Inductive star {A} (P : A -> heap -> Prop) : list A -> heap -> Prop :=
| star_nil : star P [] []
| star_cons a rest h h1 h2 :
  Permutation h (h1 ++ h2) -> P a h1 -> star P rest h2 -> star P (a :: rest) h.

(** * Formulas *)

Inductive symbol :=
| Struct (kind : N)        (* of an address and all the contents: one cell of that kind *)
| Fields (names : list N)  (* of an address and the contents at those positions: one cell *)
| Tree (names : list N)    (* of a stop and a root: a tree that is linked by those fields *)
| Call (predicate : N).    (* a predicate of the theory *)

Record atom := Atom { head : symbol; arguments : list sum }.

(* A conjunction of pure facts, and a separating conjunction of atoms. *)
Record formula := Formula { facts : list fact; atoms : list atom }.

(* A formula about some given values, which are its first variables. The next [bound] variables are
   existential. *)
Record clause := Exists { bound : N; body : formula }.

(* The clauses of each predicate. *)
Definition theory := list (list clause).

Definition segment (link : N) (first stop : sum) : atom := Atom (Tree [link]) [stop; first].
Definition binary_tree (l r : N) (root : sum) : atom := Atom (Tree [l; r]) [Const 0; root].

(** * Their meaning *)

Definition meaning := symbol -> list Z -> heap -> Prop.

Definition atom_holds (M : meaning) (s : valuation) (a : atom) : heap -> Prop :=
  M (head a) (map (sum_value s) (arguments a)).

Definition formula_holds (M : meaning) (s : valuation) (f : formula) (h : heap) : Prop :=
  Forall (fact_holds s) (facts f) /\ star (atom_holds M s) (atoms f) h.

Definition clause_holds (M : meaning) (c : clause) (values : list Z) (h : heap) : Prop :=
  exists more, length more = N.to_nat (bound c) /\
               formula_holds M (stack_of (values ++ more)) (body c) h.

Definition has_fields (c : cell) : list N -> list Z -> Prop :=
  Forall2 (fun name value => nth_error (contents c) (N.to_nat name) = Some value).

(* What a symbol means, if those in its definition mean M. *)
Inductive unfolds (T : theory) (M : meaning) : meaning :=
| unfolds_struct k a values : unfolds T M (Struct k) (a :: values) [Cell a k values]
| unfolds_fields names c values :
  has_fields c names values -> unfolds T M (Fields names) (address c :: values) [c]
| unfolds_leaf names stop : unfolds T M (Tree names) [stop; stop] []
| unfolds_node names stop c children h below :
  address c <> stop -> has_fields c names children -> Permutation h (c :: below) ->
  star (fun child => M (Tree names) [stop; child]) children below ->
  unfolds T M (Tree names) [stop; address c] h
| unfolds_call p c values h :
  In c (nth (N.to_nat p) T []) -> clause_holds M c values h -> unfolds T M (Call p) values h.

(* The least fixed point. *)
Definition holds (T : theory) : meaning := fun name values h =>
  forall M : meaning, (forall n v g, unfolds T M n v g -> M n v g) -> M name values h.

(** * Entailments *)

(* Whatever the values of the variables, a heap that satisfies the premise satisfies one of the
   conclusions. Unless the entailment is exact, a part of the heap will do. *)
Record entailment := Entailment {
  predicates : theory; variables : N; premise : formula; conclusions : list clause; exact : bool }.

Definition valid (e : entailment) : Prop :=
  forall values h, length values = N.to_nat (variables e) -> well_formed h ->
  formula_holds (holds (predicates e)) (stack_of values) (premise e) h ->
  exists c part rest, In c (conclusions e) /\ Permutation h (part ++ rest) /\
    (exact e = true -> rest = []) /\ clause_holds (holds (predicates e)) c values part.

Definition invalid (e : entailment) : Prop := ~ valid e.
