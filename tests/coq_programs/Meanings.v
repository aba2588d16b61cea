(* The trusted definitions are not vacuous: wrong programs and endless systems are so by them. *)
From Coq Require Import Lia.
From Surefoot Require Import Semantics Programs Systems.
Local Open Scope Z_scope.

Definition x := Plus 1 0 (Const 0).

Example counting_up_is_endless :
  ~ terminates [Location [] [Transition [Nonnegative x] 0 [Plus 1 0 (Const 1)]]].
Proof.
  intros ends. apply ends. exists (fun n => (0%N, fun _ => Z.of_nat n)). split; trivial. intros n.
  eapply (SystemStep _ _ _ (Transition _ 0 _)); [reflexivity | now left | constructor | |].
  - repeat constructor. cbn [fact_holds x sum_value]. lia.
  - intros i s. cbn [updates]. destruct (N.to_nat i) as [| []]; intros [= <-]. cbn [sum_value]. lia.
Qed.

(* A procedure of one argument that starts with nothing and is to end with nothing. *)
Definition from_nothing (body : list instruction) : specified :=
  let nothing := [Exists 0 (Formula [] [])] in
  Specified [] [Procedure 0 body] (Contract 0 1 0 0 nothing nothing) true.

Lemma from_nothing_outcome body o : correct (from_nothing body) ->
  runs [Procedure 0 body] (Procedure 0 body) 0 [0] [] o -> o = Returned [] [].
Proof.
  intros meets ran.
  destruct (meets [0] [] [] (Exists 0 (Formula [] [])) [] [] o)
    as ([] & h & post & part & lost & -> & ? & same & none & [<- | []] & ? & _ & _ & empty);
    try easy; [now repeat constructor | now left | exists []; repeat constructor |].
  apply star_nil_iff in empty as ->. rewrite none in same by reflexivity.
  now apply Permutation_sym, Permutation_nil in same as ->.
Qed.

Ltac allocate_at_7 :=
  eapply runs_effect;
  [apply (effect_allocate _ _ _ _ _ _ _ 7 [0]); [reflexivity | repeat constructor; cbn; lia] |].
Ltac fault := apply runs_fault; intros [? wrong]; cbn in wrong; intuition (lia || discriminate).

Example a_leak_is_wrong : ~ correct (from_nothing [Allocate 0 0 1 false; Return []]).
Proof.
  intros meets. eapply from_nothing_outcome in meets; [| allocate_at_7; now apply runs_return].
  easy.
Qed.

Example malloc_may_fail : ~ correct (from_nothing [Allocate 0 0 1 true; Free x 0; Return []]).
Proof.
  intros meets. apply (from_nothing_outcome _ Fault) in meets; [easy |].
  eapply runs_effect; [apply effect_no_memory | fault].
Qed.

Example use_after_free_is_wrong :
  ~ correct (from_nothing [Allocate 0 0 1 false; Free x 0; Load 0 x 0 0; Return []]).
Proof.
  intros meets. apply (from_nothing_outcome _ Fault) in meets; [easy |]. allocate_at_7.
  eapply runs_effect; [eapply effect_free; reflexivity | fault].
Qed.

Example another_kind_is_wrong : ~ correct (from_nothing [Allocate 0 0 1 false; Load 0 x 1 0; Stop]).
Proof. intros meets. apply (from_nothing_outcome _ Fault) in meets; [easy |]. allocate_at_7. fault.
Qed.

Example a_fault_in_a_callee_is_wrong :
  ~ correct (from_nothing [Branch (Zero x) 1 2; Invoke 0 [Const 1] []; Free x 0]).
Proof.
  intros meets. apply (from_nothing_outcome _ Fault) in meets; [easy |].
  eapply runs_effect; [now apply effect_yes |]. eapply (runs_into_fault _ _ _ _ _ _ _ _ []);
    try reflexivity.
  eapply runs_effect; [now apply effect_no | fault].
Qed.
