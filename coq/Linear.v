(* A checker of refutations in linear integer arithmetic. The operations on sums keep variables in
   increasing order and drop those that cancel. Only completeness depends on that order. *)
From Coq Require Import BinInt BinNat List Bool Lia.
From Surefoot Require Export Definitions.
Import ListNotations.
Local Open Scope Z_scope.

Definition facts_hold (v : valuation) (facts : list fact) : Prop := Forall (fact_holds v) facts.

Definition sum_variable (x : N) : sum := Plus 1 x (Const 0).

Definition sum_plus (a : Z) (x : N) (rest : sum) : sum :=
  match a with 0 => rest | _ => Plus a x rest end.

(* k * s + t *)
Fixpoint sum_add (k : Z) (s : sum) : sum -> sum :=
  fix merge t :=
    match s, t with
    | Const c, Const d => Const (k * c + d)
    | Const _, Plus b y t' => Plus b y (merge t')
    | Plus a x s', Const _ => sum_plus (k * a) x (sum_add k s' t)
    | Plus a x s', Plus b y t' =>
      match (x ?= y)%N with
      | Lt => sum_plus (k * a) x (sum_add k s' t)
      | Eq => sum_plus (k * a + b) x (sum_add k s' t')
      | Gt => Plus b y (merge t')
      end
    end.

(* s - t *)
Definition sum_subtract (s t : sum) : sum := sum_add (-1) t s.

Lemma sum_variable_value v x : sum_value v (sum_variable x) = v x.
Proof. cbn [sum_variable sum_value]. lia. Qed.

Lemma sum_plus_value v a x s : sum_value v (sum_plus a x s) = a * v x + sum_value v s.
Proof. now destruct a. Qed.

Lemma sum_add_value v k s t : sum_value v (sum_add k s t) = k * sum_value v s + sum_value v t.
Proof.
  revert t; induction s as [c | a x s IHs]; induction t as [d | b y t IHt].
  - reflexivity.
  - cbn in *. lia.
  - cbn [sum_add]. rewrite sum_plus_value, IHs. cbn. lia.
  - cbn [sum_add] in *. destruct (N.compare_spec x y) as [-> | _ | _].
    1, 2: rewrite sum_plus_value, IHs; cbn; lia.
    cbn [sum_value] in *. lia.
Qed.

Lemma sum_subtract_value v s t : sum_value v (sum_subtract s t) = sum_value v s - sum_value v t.
Proof. unfold sum_subtract. rewrite sum_add_value. lia. Qed.

Lemma sum_value_ext v w s : (forall x, v x = w x) -> sum_value v s = sum_value w s.
Proof. intros same; induction s; cbn; congruence. Qed.

Fixpoint sum_substitute (image : N -> sum) (s : sum) : sum :=
  match s with
  | Const _ => s
  | Plus a x rest => sum_add a (image x) (sum_substitute image rest)
  end.

Lemma sum_substitute_value v w image s :
  (forall x, sum_value v (image x) = w x) -> sum_value v (sum_substitute image s) = sum_value w s.
Proof. intros same; induction s; cbn; [reflexivity |]. now rewrite sum_add_value, same, IHs. Qed.

Definition fact_map (change : sum -> sum) (f : fact) : fact :=
  match f with
  | Nonnegative s => Nonnegative (change s)
  | Zero s => Zero (change s)
  | Nonzero s => Nonzero (change s)
  end.

Definition fact_substitute (image : N -> sum) : fact -> fact := fact_map (sum_substitute image).

Lemma fact_substitute_holds v w image f :
  (forall x, sum_value v (image x) = w x) ->
  fact_holds v (fact_substitute image f) <-> fact_holds w f.
Proof. intros same; destruct f; cbn; now rewrite (sum_substitute_value v w). Qed.

Definition fact_not (f : fact) : fact :=
  match f with
  | Nonnegative s => Nonnegative (sum_subtract (Const (-1)) s)
  | Zero s => Nonzero s
  | Nonzero s => Zero s
  end.

Lemma fact_not_holds v f : fact_holds v (fact_not f) <-> ~ fact_holds v f.
Proof. destruct f; cbn [fact_not fact_holds]; rewrite ?sum_subtract_value; cbn [sum_value]; lia.
Qed.

Lemma fact_cases v f : fact_holds v f \/ fact_holds v (fact_not f).
Proof. rewrite fact_not_holds. destruct f; cbn; lia. Qed.

Fixpoint sum_equal (s t : sum) : bool :=
  match s, t with
  | Const c, Const d => c =? d
  | Plus a x s', Plus b y t' => if (x =? y)%N && (a =? b) then sum_equal s' t' else false
  | _, _ => false
  end.

Lemma sum_equal_sound s t : sum_equal s t = true -> s = t.
Proof.
  revert t; induction s as [c | a x s IH]; intros [d | b y t]; cbn; try discriminate.
  - now intros ->%Z.eqb_eq.
  - destruct (N.eqb_spec x y), (Z.eqb_spec a b); try discriminate. intros ->%IH. congruence.
Qed.

Definition fact_equal (f g : fact) : bool :=
  match f, g with
  | Nonnegative s, Nonnegative t | Zero s, Zero t | Nonzero s, Nonzero t => sum_equal s t
  | _, _ => false
  end.

Lemma fact_equal_sound f g : fact_equal f g = true -> f = g.
Proof. destruct f, g; try discriminate; now intros ->%sum_equal_sound. Qed.

(* Facts are named by their position in a list. A case puts its new fact in front. *)
Inductive refutation :=
(* Adds k times a fact to a running sum, which starts at 0. Only an equation may have k < 0. *)
| Times (k : Z) (position : N) (rest : refutation)
(* The running sum is a negative constant. *)
| Absurd
(* The cases s >= 0 and s <= -1. A cut is a split of which one case is absurd at once. *)
| Split (s : sum) (above below : refutation)
(* The cases s >= 1 and s <= -1 of a fact s <> 0. *)
| Differ (position : N) (above below : refutation).

Definition fact_at (facts : list fact) (position : N) : fact :=
  nth (N.to_nat position) facts (Zero (Const 0)).

Fixpoint refutes_from (total : sum) (facts : list fact) (r : refutation) : bool :=
  let case s r := refutes_from (Const 0) (Nonnegative s :: facts) r in
  match r with
  | Times k position rest =>
    match fact_at facts position, k with
    | Zero s, _ | Nonnegative s, Zpos _ => refutes_from (sum_add k s total) facts rest
    | _, _ => false
    end
  | Absurd => match total with Const (Zneg _) => true | _ => false end
  | Split s above below => case s above && case (sum_subtract (Const (-1)) s) below
  | Differ position above below =>
    match fact_at facts position with
    | Nonzero s => case (sum_subtract s (Const 1)) above && case (sum_subtract (Const (-1)) s) below
    | _ => false
    end
  end.

Definition refutes : list fact -> refutation -> bool := refutes_from (Const 0).

Lemma fact_at_holds v facts position : facts_hold v facts -> fact_holds v (fact_at facts position).
Proof.
  intros all. unfold fact_at.
  destruct (nth_in_or_default (N.to_nat position) facts (Zero (Const 0))) as [inside | ->].
  - revert inside. now apply Forall_forall.
  - reflexivity.
Qed.

Lemma refutes_from_sound v r : forall total facts,
  refutes_from total facts r = true -> facts_hold v facts -> 0 <= sum_value v total -> False.
Proof.
  induction r as [k i r IH | | s a IHa b IHb | i a IHa b IHb];
    cbn [refutes_from]; intros total facts checked all bound.
  - pose proof (fact_at_holds v facts i all) as holds.
    destruct (fact_at facts i); [destruct k | |]; try discriminate;
      apply (IH _ _ checked all); rewrite sum_add_value; cbn in holds; nia.
  - destruct total as [[] |]; try discriminate. cbn in bound. lia.
  - apply andb_prop in checked as [above below].
    destruct (fact_cases v (Nonnegative s)); [apply (IHa _ _ above) | apply (IHb _ _ below)];
      now try constructor.
  - pose proof (fact_at_holds v facts i all) as holds.
    destruct (fact_at facts i) as [| | s]; try discriminate.
    apply andb_prop in checked as [above below]. cbn in holds.
    destruct (Z.lt_ge_cases 0 (sum_value v s)); [apply (IHa _ _ above) | apply (IHb _ _ below)];
      try easy; constructor; trivial;
      cbn [fact_holds]; rewrite sum_subtract_value; cbn [sum_value]; lia.
Qed.

Theorem refutes_sound facts r v : refutes facts r = true -> facts_hold v facts -> False.
Proof. intros checked all. now apply (refutes_from_sound v r _ _ checked). Qed.

(* The refutation is of the goal's negation, at position 0, and then the facts. *)
Definition implies (facts : list fact) (goal : fact) (r : refutation) : bool :=
  refutes (fact_not goal :: facts) r.

Theorem implies_sound facts goal r v :
  implies facts goal r = true -> facts_hold v facts -> fact_holds v goal.
Proof.
  intros checked all. destruct (fact_cases v goal); trivial.
  destruct (refutes_sound _ _ v checked). now constructor.
Qed.

(* Each item has its own piece of evidence. *)
Fixpoint pairwise {A B} (check : A -> B -> bool) (items : list A) (evidence : list B) : bool :=
  match items, evidence with
  | [], _ => true
  | a :: items, b :: evidence => check a b && pairwise check items evidence
  | _, [] => false
  end.

Lemma pairwise_sound {A B} (check : A -> B -> bool) items a : forall evidence,
  pairwise check items evidence = true -> In a items -> exists b, check a b = true.
Proof.
  induction items as [| first items IH]; intros [| b evidence]; try easy.
  intros [head tail]%andb_prop [<- | later]; eauto.
Qed.
