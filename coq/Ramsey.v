(* Podelski and Rybalchenko's theorem (LICS 2004): a relation has no infinite chain if its
   transitive closure lies within finitely many well-founded relations. Relations go from earlier
   to later. *)
From Coq Require Import List Lia Classical_Prop Classical_Pred_Type Relation_Operators.

Definition infinite (set : nat -> Prop) : Prop := forall n, exists m, n <= m /\ set m.

Lemma finite_bounded set : ~ infinite set -> exists n, forall m, n <= m -> ~ set m.
Proof. intros [n none]%not_all_ex_not. exists n. eauto. Qed.

(* An infinite set in which each member is related to only finitely many others has an infinite part
   in which none are related: take each member that no earlier choice rules out. *)
Section Greedy.
  Variables (set : nat -> Prop) (related : nat -> nat -> Prop).
  Hypothesis set_infinite : infinite set.
  Hypothesis few : forall i, set i -> ~ infinite (fun j => set j /\ related i j).

  Fixpoint allowed (n j : nat) : Prop :=
    match n with
    | 0 => True
    | S i => allowed i j /\ (set i -> allowed i i -> ~ related i j)
    end.

  Definition chosen (i : nat) : Prop := set i /\ allowed i i.

  Lemma chosen_unrelated i n j : i < n -> chosen i -> allowed n j -> ~ related i j.
  Proof. induction 1; cbn; unfold chosen in *; tauto. Qed.

  Lemma eventually_allowed n : exists bound, forall j, bound <= j -> set j -> allowed n j.
  Proof.
    induction n as [| i [bound IH]]; [now exists 0 |].
    destruct (classic (set i)) as [member | other]; [| exists bound; cbn; intuition].
    destruct (finite_bounded _ (few i member)) as [last none].
    exists (bound + last). intros j large inside. split; [apply IH; trivial; lia |].
    intros _ _ link. apply (none j); [lia | tauto].
  Qed.

  Lemma chosen_infinite : infinite chosen.
  Proof.
    intros n. apply NNPP. intros none. destruct (eventually_allowed n) as [bound late].
    destruct (set_infinite (bound + n)) as (j & large & member).
    assert (forall k, n <= k -> allowed k j) as always.
    { induction 1 as [| k above IH]; [apply late; trivial; lia |].
      split; trivial. intros ? ? _. apply none. now exists k. }
    apply none. exists j. repeat split; trivial; try apply always; lia.
  Qed.
End Greedy.

Section Disjunctive.
  Context {state : Type}.

  Definition descends (T : state -> state -> Prop) : Prop := well_founded (fun b a => T a b).

  Definition covered (Ts : list (state -> state -> Prop)) (a b : state) : Prop :=
    Exists (fun T => T a b) Ts.

  Lemma no_infinite_cover (run : nat -> state) Ts :
    Forall descends Ts -> forall set, infinite set ->
    ~ (forall i j, set i -> set j -> i < j -> covered Ts (run i) (run j)).
  Proof.
    induction 1 as [| T Ts founded _ IH].
    { intros set many cover.
      destruct (many 0) as (i & _ & first), (many (S i)) as (j & later & second).
      exact (proj1 (Exists_nil _) (cover i j first second later)). }
    pose (good set := infinite set /\
            forall i j, set i -> set j -> i < j -> covered (T :: Ts) (run i) (run j)).
    pose (beyond a (set : nat -> Prop) j := set j /\ T a (run j)).
    assert (forall set, good set -> exists i, set i /\ good (beyond (run i) set)) as go_on.
    { intros set [many cover]. apply NNPP. intros none.
      pose (related i j := T (run i) (run j)).
      apply (IH (chosen set related)).
      - apply chosen_infinite; trivial. intros i member more. apply none. exists i.
        repeat split; trivial. intros ? ? [] []. auto.
      - intros i j first [second free] later.
        destruct (proj1 (Exists_cons _ _ _) (cover i j (proj1 first) second later)); trivial.
        now destruct (chosen_unrelated set related i j j). }
    assert (forall a set, ~ good (beyond a set)) as never.
    { induction a as [a lower] using (well_founded_ind founded).
      intros set (i & [_ step] & next)%go_on. exact (lower _ step _ next). }
    intros set many cover. destruct (go_on set (conj many cover)) as (i & _ & next).
    exact (never _ _ next).
  Qed.

  Theorem transition_invariants_terminate (R : state -> state -> Prop) Ts :
    Forall descends Ts -> (forall a b, clos_trans _ R a b -> covered Ts a b) ->
    ~ exists run, forall n, R (run n) (run (S n)).
  Proof.
    intros founded invariant [run steps].
    apply (no_infinite_cover run Ts founded (fun _ => True)); [now intros n; exists n |].
    intros i j _ _ later. apply invariant. induction later; eauto using t_step, t_trans.
  Qed.
End Disjunctive.
