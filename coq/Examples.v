(* How the tactic and the rules are used. *)
From Coq Require Import Lia.
From Surefoot Require Import Linear Decision.

Notation hd := 0%N.
Notation tl := 1%N.

(* A condition of list_copy in Smallfoot's list.sf, which is the example of Tuerk and Gordon. *)
Definition list_copy_condition : Prop :=
  entails [] []
    [Unequal (Var 0) Nil; Unequal (Var 1) Nil; Unequal (Var 2) Nil;
     Unequal (Var 0) (Var 3); Unequal (Var 0) (Var 2); Unequal (Var 4) (Var 5);
     Unequal (Var 1) (Var 3); Unequal (Var 1) (Var 2); Unequal (Var 3) (Var 2)]
    [PointsTo (Var 2) [(hd, Var 5); (tl, Var 3)]; ls tl (Var 3) Nil; ls tl (Var 1) (Var 0);
     PointsTo (Var 0) [(tl, Var 2)]]
    []
    [ls tl (Var 1) (Var 2); PointsTo (Var 2) [(tl, Var 3)]; ls tl (Var 3) Nil].

Example list_copy_by_tactic : list_copy_condition.
Proof. unfold list_copy_condition. decide_entailment. Qed.

Example list_copy_by_rules : list_copy_condition.
Proof.
  unfold list_copy_condition.
  bring 0 0 0 1. apply frame_points_to.
  { auto with datatypes. }
  { repeat constructor; cbn; lia. }
  bring 0 0 0 1. apply frame_tree.
  apply append_list; [cbn; tauto | now apply certain_anchored |].
  apply unroll_right_list with (b := Var 2); [cbn; tauto | now left | now repeat constructor |].
  apply remove_trivial_tree_right.
  apply axiom.
Qed.

(* The end of the second segment may lie inside the first. *)
Example segments_do_not_always_join :
  ~ entails [] [] [] [ls tl (Var 0) (Var 1); ls tl (Var 1) (Var 2)] [] [ls tl (Var 0) (Var 2)].
Proof. decide_entailment. Qed.

(* Frame-base would turn this valid entailment into one that is not. *)
Example frame_base_is_one_way :
  let first := PointsTo (Var 0) [(hd, Var 1)] in
  let second := PointsTo (Var 0) [(tl, Var 2)] in
  entails [] [] [] [first; second] [] [first] /\ ~ entails [] [] [] [second] [] [].
Proof. split; decide_entailment. Qed.

(** * Beyond the tactic *)

Fixpoint chain (link : N) (first : expression) (stops : list expression) : list spatial :=
  match stops with
  | [] => [ls link first Nil]
  | next :: rest => ls link first next :: chain link next rest
  end.

(* The rules hold for lists of any length. *)
Example chains_join link stops : forall η π first,
  entails η π [] (chain link first stops) [] [ls link first Nil].
Proof.
  induction stops as [| next rest IH]; intros η π first; cbn.
  - apply frame_tree, axiom.
  - apply append_list_down; [| apply IH]. intros s h _ _ _. cbn. lia.
Qed.

(* A predicate of one's own: a list from variable 0 whose length is variable 1. *)
Definition measured_list : theory :=
  [[Exists 0 (Formula [Zero (sum_variable 0); Zero (sum_variable 1)] []);
    Exists 1 (Formula [] [Atom (Struct 0) [sum_variable 0; sum_variable 2];
                          Atom (Call 0) [sum_variable 2; Plus 1 1 (Const (-1))]])]].

(* The least fixed point gives induction, here for a property that no formula states. *)
Example length_counts_cells x n h :
  holds measured_list (Call 0) [x; n] h -> n = Z.of_nat (length h).
Proof.
  intros list.
  apply (holds_induction measured_list
           (fun name values h =>
             forall x n, name = Call 0 -> values = [x; n] -> n = Z.of_nat (length h)))
    with (2 := list) (x := x); trivial.
  clear. intros name values h [| | | | p c ? ? inside (more & _ & pure & spatial)] x n [= ->] ->.
  destruct inside as [<- | [<- | []]]; cbn [body facts atoms] in *.
  - apply star_nil_iff in spatial as ->. rewrite !Forall_cons_iff in pure.
    destruct pure as (_ & zero & _).
    change (1 * n + 0 = 0)%Z in zero. cbn. lia.
  - apply star_cons_iff in spatial as (g & ? & -> & [(? & ? & _ & ->)%holds_struct _] &
                                       (k & ? & split & [_ IH] & ->%star_nil_iff)%star_cons_iff).
    specialize (IH _ (1 * n + -1)%Z eq_refl eq_refl). rewrite app_length, split, app_nil_r.
    cbn [length]. lia.
Qed.
