(* Tests and searches on lists, which the checkers run. *)
From Coq Require Import Bool.
From Surefoot Require Export Definitions.

Notation "'let?' x := e 'in' k" := (match e with Some x => k | None => None end)
  (at level 200, x pattern, right associativity).
Notation "'when' b 'give' k" := (if b then k else None) (at level 200, right associativity).

Definition member {A} (l : list A) (i : N) : option A := nth_error l (N.to_nat i).
Definition has_length {A} (l : list A) (n : N) : bool := Nat.eqb (length l) (N.to_nat n).
Definition is_empty {A} (l : list A) : bool := match l with [] => true | _ => false end.

Lemma has_length_sound {A} (l : list A) n : has_length l n = true -> length l = N.to_nat n.
Proof. apply PeanoNat.Nat.eqb_eq. Qed.

Lemma is_empty_sound {A} (l : list A) : is_empty l = true -> l = [].
Proof. now destruct l. Qed.

(* Unlike [existsb], this stops at the first hit when it is run by value. *)
Fixpoint some {A} (test : A -> bool) (l : list A) : bool :=
  match l with [] => false | a :: rest => if test a then true else some test rest end.

Lemma some_sound {A} (test : A -> bool) l : some test l = true -> exists a, In a l /\ test a = true.
Proof. intros found. apply existsb_exists. induction l; cbn in *; [| destruct (test a)]; auto. Qed.

Fixpoint all_pairs {A B} (test : A -> B -> bool) (l : list A) (k : list B) : bool :=
  match l, k with
  | [], [] => true
  | a :: l, b :: k => if test a b then all_pairs test l k else false
  | _, _ => false
  end.

Lemma all_pairs_sound {A B} (test : A -> B -> bool) l k :
  all_pairs test l k = true -> Forall2 (fun a b => test a b = true) l k.
Proof.
  revert k; induction l as [| a l IH]; intros [| b k]; cbn; try easy.
  destruct (test a b) eqn:passes; [auto | easy].
Qed.

Lemma all_pairs_in {A B} (test : A -> B -> bool) l k a :
  all_pairs test l k = true -> In a l -> exists b, test a b = true.
Proof. intros pairs%all_pairs_sound. induction pairs; cbn; [easy | intros [<- |]; eauto]. Qed.

Fixpoint take {A} (test : A -> bool) (l : list A) : option (A * list A) :=
  match l with
  | [] => None
  | a :: rest =>
    if test a then Some (a, rest) else let? (b, others) := take test rest in Some (b, a :: others)
  end.

Lemma take_sound {A} test (l : list A) : forall a rest,
  take test l = Some (a, rest) -> test a = true /\ Permutation l (a :: rest).
Proof.
  induction l as [| b l IH]; cbn; intros a rest; [easy |].
  destruct (test b) eqn:hit; [now intros [= <- <-] |].
  destruct (take test l) as [[c others] |]; [| easy]. intros [= <- <-].
  destruct (IH _ _ eq_refl) as [? ->]. split; trivial. constructor.
Qed.

Fixpoint all_differ (l : list Z) : bool :=
  match l with
  | [] => true
  | a :: rest => if existsb (Z.eqb a) rest then false else all_differ rest
  end.

Lemma all_differ_sound l : all_differ l = true -> NoDup l.
Proof.
  induction l as [| a l IH]; cbn; [constructor |]. destruct (existsb _ _) eqn:repeated; [easy |].
  constructor; auto. intros inside. apply not_true_iff_false in repeated.
  apply repeated, existsb_exists. eauto using Z.eqb_refl.
Qed.
