(* Summaries are true by induction on derivations, if every clause keeps them. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Rules.

(* A predicate's summary, and a proof for each of its clauses. *)
Record summarised := Summarised { claimed : summary; closure : list (list step) }.

Definition is_in (st : state) (x : situation) : bool :=
  let x := situation_at (slots st) x in
  forallb (knows (known st)) (assumed x) &&
  forallb (fun t => some (fun it => sum_in (owned it) t) (items st)) (taken x) &&
  implb (vacant x) (is_empty (items st)).

Definition summary_context (all : list summary) (y : summary) : context :=
  Setting [] all [] (fun _ => false) None (fun st index _ =>
    match member (cases y) index with
    | Some x => is_in st (always y) && is_in st x
    | None => false
    end).

Definition keeps (all : list summary) (y : summary) (c : clause) (proof : list step) : bool :=
  proves (summary_context all y) (arity y) (new_variables 0 (N.to_nat (arity y))) [] c proof.

Definition check_summaries (T : theory) (ys : list summarised) : bool :=
  let all := map claimed ys in
  is_empty ys || all_pairs (fun cs y => all_pairs (keeps all (claimed y)) cs (closure y)) T ys.

Lemma is_in_sound M whole values st x :
  is_in st x = true -> possible M whole values st -> situation_holds (stack_of values) whole x.
Proof.
  intros [[pure mine]%andb_prop empty]%andb_prop [s covered].
  destruct (covers_items _ _ _ _ _ _ _ covered) as (h & same & pieces).
  apply Permutation_sym, (star_heap _ _ _ _ pieces) in same. clear h pieces.
  rewrite <- (covers_slots _ _ _ _ _ _ _ covered). apply situation_at_holds. split; [| split].
  - apply (knows_all s _ _ pure), covered.
  - apply Forall_forall. intros t inside. rewrite forallb_forall in mine.
    apply mine, some_sound in inside as (it & inside & owner%sum_in_sound).
    clear - same inside owner.
    induction same as [| a l h h1 h2 split [_ owning] _ IH]; [easy |].
    apply (allocated_split _ _ _ _ split). destruct inside as [-> |]; auto.
    left. unfold owns in owning. rewrite Forall_forall in owning. auto.
  - intros is_vacant. rewrite is_vacant in empty. apply is_empty_sound in empty.
    rewrite empty in same. now apply star_nil_iff in same.
Qed.

Lemma any_situation_holds s h : situation_holds s h any_situation.
Proof. repeat split; try constructor. easy. Qed.

Lemma any_summary_holds values h : summary_holds any_summary values h.
Proof. split; [| exists any_situation; split; [now left |]]; apply any_situation_holds. Qed.

Lemma keeps_sound M all y c proof values h :
  keeps all y c proof = true -> summaries_hold M all -> length values = N.to_nat (arity y) ->
  clause_holds M c values h -> well_formed h -> summary_holds y values h.
Proof.
  intros checked summarised size inner formed. unfold keeps in checked. rewrite <- size in checked.
  apply (proves_sound M h values _ _) with (2 := checked) (3 := stack_variables values);
    [split; cbn; try easy | trivial | constructor].
  - intros p ? ? ?. unfold member. now destruct (N.to_nat p).
  - intros st index _.
    destruct (member _ _) as [x |] eqn:inside; [apply nth_error_In in inside | easy].
    intros []%andb_prop ?. split; eauto using is_in_sound.
Qed.

Theorem check_summaries_sound T ys :
  check_summaries T ys = true -> summaries_hold (holds T) (map claimed ys).
Proof.
  intros checked. refine (holds_induction T _ _). intros name values h unfolded formed.
  destruct unfolded as [| | | | p c values h inside inner]; try apply any_summary_holds.
  { split; [| apply (any_summary_holds (a :: values))]. repeat split; repeat constructor; [| easy].
    rewrite sum_variable_value. reflexivity. }
  cbn. unfold member. rewrite nth_error_map.
  destruct (nth_error ys _) as [y |] eqn:found; cbn; [| apply any_summary_holds].
  destruct (Nat.eqb _ _) eqn:size; [apply PeanoNat.Nat.eqb_eq in size | apply any_summary_holds].
  apply orb_prop in checked as [->%is_empty_sound | checked%all_pairs_sound];
    [now destruct (N.to_nat p) |].
  assert (exists proof, keeps (map claimed ys) (claimed y) c proof = true) as [proof kept].
  { revert checked inside found. generalize (map claimed ys) (N.to_nat p). clear.
    intros all i checked. revert i. induction checked; intros [| i]; cbn; try easy; eauto.
    intros inside [= ->]. eauto using all_pairs_in. }
  apply keeps_sound with (1 := kept) (4 := inner); trivial. now intros ? ? ? [].
Qed.
