(* The checker of valid entailments. Lemmas hold by induction on the size of the heap, and then on
   their rank. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Summaries.

Record proved := Proved { stated : lemma; steps : list step }.

Record evidence := Evidence {
  summaries_used : list summarised; lemmas_used : list proved; main_steps : list step }.

Definition concludes (goals : list clause) (is_exact : bool) st index witnesses : bool :=
  match member goals index with
  | Some c =>
    match take_clause c (slots st) witnesses st with
    | Some [] => implb is_exact (forallb framed (items st))
    | _ => false
    end
  | None => false
  end.

Definition concluded (M : meaning) (goals : list clause) (is_exact : bool) values h : Prop :=
  exists c part rest, In c goals /\ Permutation h (part ++ rest) /\
    (is_exact = true -> rest = []) /\ clause_holds M c values part.

Lemma concludes_sound M whole values goals is_exact st index witnesses :
  concludes goals is_exact st index witnesses = true -> possible M whole values st ->
  concluded M goals is_exact values whole.
Proof.
  unfold concludes.
  destruct (member _ _) as [c |] eqn:inside; [apply nth_error_In in inside | easy].
  destruct (take_clause _ _ _ _) as [[] |] eqn:found; try easy. intros complete [s covered].
  destruct (take_clause_sound _ _ _ _ _ _ _ _ _ found covered)
    as (g & inner & [same _ _ (h & f & k & pieces & ->%star_nil_iff & ? & ?)]).
  apply parts_star in pieces as (_ & live & ? & none). cbn in same. rewrite same in inner.
  exists c, g, live. repeat split; trivial; [heaps |]. intros ->. auto.
Qed.

Lemma concluded_exactly M c values h : concluded M [c] true values h -> clause_holds M c values h.
Proof.
  intros (? & part & rest & [<- | []] & split & empty & inner). rewrite empty in split by trivial.
  apply clause_holds_heap with part; trivial. heaps.
Qed.

Lemma plain_clause M f values h :
  clause_holds M (Exists 0 f) values h <-> formula_holds M (stack_of values) f h.
Proof.
  split; [intros ([] & ? & inner); [| easy] | exists []]; cbn in *; now rewrite app_nil_r in *.
Qed.

Lemma theory_defines T p clauses arguments h : member T p = Some clauses ->
  holds T (Call p) arguments h <-> exists c, In c clauses /\ clause_holds (holds T) c arguments h.
Proof. intros found. now rewrite holds_call, (nth_error_nth _ _ _ found). Qed.

Section Entailing.
Context (T : theory) (all : list summary) (library : list lemma).

Definition derives is_lower (count : N) (f : formula) outside goals is_exact proof : bool :=
  proves (Setting T all library is_lower None (concludes goals is_exact))
         count (new_variables 0 (N.to_nat count)) outside (Exists 0 f) proof.

Definition check_lemma (p : proved) : bool :=
  let l := stated p in
  derives (fun other => rank other <? rank l)%N (parameters l) (given l) (outside l) [result l] true
          (steps p).

Context (summarised : summaries_hold (holds T) all).

Lemma derives_sound is_lower count f outside goals is_exact proof values h :
  derives is_lower count f outside goals is_exact proof = true ->
  (forall l g, In l library -> length g <= length h -> is_lower l = true \/ length g < length h ->
               lemma_holds (holds T) l g) ->
  length values = N.to_nat count -> well_formed h ->
    formula_holds (holds T) (stack_of values) f h ->
  avoids (stack_of values) h outside -> concluded (holds T) goals is_exact values h.
Proof.
  unfold derives. intros checked usable size formed inner%plain_clause free.
  rewrite <- size in checked.
  apply (proves_sound (holds T) h values _ _) with (2 := checked) (3 := stack_variables values);
    trivial.
  split; cbn; eauto using theory_defines, concludes_sound. easy.
Qed.

Lemma check_lemmas_sound proofs :
  library = map stated proofs -> forallb check_lemma proofs = true ->
  forall l h, In l library -> lemma_holds (holds T) l h.
Proof.
  rewrite forallb_forall. intros listed checked l h.
  remember (length h) as size eqn:sized. revert l h sized.
  induction size as [size smaller] using (well_founded_ind PeanoNat.Nat.lt_wf_0). intros l.
  remember (rank l) as level eqn:ranked. revert l ranked.
  induction level as [level lower] using (well_founded_ind N.lt_wf_0).
  intros l -> h -> inside values counted formed inner free.
  rewrite listed in inside. apply in_map_iff in inside as (p & <- & inside%checked).
  apply concluded_exactly, derives_sound with (1 := inside); trivial.
  intros other g inside' bounded allowed.
  destruct (PeanoNat.Nat.eq_dec (length h) (length g)) as [same | different].
  - destruct allowed as [?%N.ltb_lt |]; [eauto | lia].
  - apply smaller with (length g); trivial. lia.
Qed.

End Entailing.

Definition check_valid (e : entailment) (p : evidence) : bool :=
  let T := predicates e in
  let all := map claimed (summaries_used p) in
  let library := map stated (lemmas_used p) in
  check_summaries T (summaries_used p) && forallb (check_lemma T all library) (lemmas_used p) &&
  derives T all library (fun _ => true) (variables e) (premise e) [] (conclusions e) (exact e)
          (main_steps p).

Theorem check_valid_sound e p : check_valid e p = true -> valid e.
Proof.
  intros [[summarised%check_summaries_sound lemmas]%andb_prop main]%andb_prop values h ? ? ?.
  apply derives_sound with (1 := summarised) (2 := main); trivial; [| constructor].
  eauto using check_lemmas_sound.
Qed.
