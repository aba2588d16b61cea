(* The checker of programs is sound: by induction on a run, some checked state describes each of its
   configurations. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Scripts.

Section Soundness.
  Variables (T : theory) (P : list procedure) (exactly : bool) (outlines : list outline).
  Notation only := (only exactly).
  Notation execute := (execute exactly outlines).
  Notation procedure_of := (procedure_of P).
  Notation follows := (follows T P exactly outlines).
  Notation entry := (entry P).
  Notation resumption := (resumption P).
  Notation check_outline := (check_outline T P exactly outlines).

  Variable all_fuel : nat.
  Hypothesis all_checked : forall o, In o outlines -> check_outline all_fuel o = true.

  (* The whole heap is a part, some lost cells, and the frame. *)
  Definition splits (whole part frame : heap) : Prop :=
    exists lost, Permutation whole (part ++ lost ++ frame) /\ (exactly = true -> lost = []).

  Definition fits (st : symbolic) (given s : list Z) (whole frame : heap) : Prop :=
    exists values h, describes T st values given s h /\ splits whole h frame.

  Definition covered (o : outline) (pc : N) (given s : list Z) (whole frame : heap) : Prop :=
    exists fuel st sc, follows fuel o true pc st sc = true /\ fits st given s whole frame.

  (* Its script is about to run the instruction. *)
  Definition ready (o : outline) (pc : N) (given s : list Z) (whole frame : heap) : Prop :=
    exists st h successors,
      execute (outlined o) pc st (instruction_at (procedure_of o) pc) h = Some successors /\
      fits st given s whole frame /\
      forall pc' st' s' whole', In (pc', st') successors -> fits st' given s' whole' frame ->
                                covered o pc' given s' whole' frame.

  Lemma splits_less whole h part rest frame :
    splits whole h frame -> Permutation h (part ++ rest) ->
    (exactly = true -> rest = []) -> splits whole part frame.
  Proof.
    intros (lost & ? & none) ? nothing. exists (rest ++ lost). split; [heaps |].
    intros is_exact. now rewrite none, nothing.
  Qed.

  Lemma only_sound st c about witnesses values given s h whole frame :
    only st c about witnesses = true -> describes T st values given s h -> splits whole h frame ->
    exists part, clause_holds (holds T) c (map (eval values) about) part /\ splits whole part frame.
  Proof.
    unfold Scripts.only. destruct (without _ _ _ _) as [rest |] eqn:found; [| easy].
    intros nothing before ?.
    destruct (without_sound _ _ _ _ _ _ _ _ _ _ found before)
      as (part & others & ? & ? & [_ _ _ _ left]).
    exists part. split; trivial. eapply splits_less; eauto. intros is_exact.
    rewrite is_exact in nothing.
    apply is_empty_sound in nothing as ->. now apply star_nil_iff in left.
  Qed.

  Lemma conjoin_fits st c about values given s part whole frame :
    describes T st values given s [] -> clause_holds (holds T) c (map (eval values) about) part ->
    splits whole part frame -> fits (conjoin st c about) given s whole frame.
  Proof.
    intros before satisfied ?.
    destruct (conjoin_sound _ _ _ _ _ _ _ _ _ before satisfied) as [values' after].
    rewrite app_nil_r in after. now exists values', part.
  Qed.

  Lemma follows_ready o pc given s whole frame has_moved : well_formed whole ->
    (has_moved = true -> forall a, In a (annotations o) -> site a = pc ->
       fits (resumption o a) given s whole frame -> ready o pc given s whole frame) ->
    forall fuel st sc, follows fuel o has_moved pc st sc = true -> fits st given s whole frame ->
    ready o pc given s whole frame.
  Proof.
    intros formed resume. induction fuel as [| fuel IH]; [easy |].
    intros st [h next | disjuncts e next | position next | f next | index witnesses];
      cbn [Scripts.follows].
    - destruct (execute _ _ _ _ _) as [successors |] eqn:executed; [| easy]. intros checked ?.
      exists st, h, successors. repeat split; trivial. intros pc' st' s' whole' inside ?.
      destruct (pairwise_sound _ _ _ _ checked inside) as [sc ?]. now exists fuel, st', sc.
    - intros [entailed%check_valid_sound checked]%andb_prop (values & h & [size ? ? ? ?] & split).
      destruct (entailed values h size) as (c & part & rest & inside & ? & ? & ?); [| now split |].
      { destruct split as (lost & split & _). apply (well_formed_parts _ _ _ split formed). }
      destruct (pairwise_sound _ _ _ _ checked inside) as [sc followed]. apply (IH _ _ followed).
      apply conjoin_fits with values part; eauto using splits_less; [now repeat constructor |].
      unfold first_variables, eval. now rewrite <- size, stack_variables.
    - destruct (pick st position) as [[[[| | | p] about] rest] |] eqn:found; try easy.
      intros checked (values & h & before & lost & ? & ?).
      destruct (pick_sound _ _ _ _ _ _ _ _ _ found before)
        as (own & others & ? & (c & inside & ?)%holds_call & after).
      destruct (pairwise_sound _ _ _ _ checked inside) as [sc followed]. apply (IH _ _ followed).
      destruct (conjoin_sound _ _ c about _ _ _ _ own after) as [values' ?]; trivial.
      exists values', (own ++ others). split; trivial. exists lost. split; [heaps | trivial].
    - intros checked (values & h & [] & ?).
      assert (exists g, In g [f; fact_not f] /\ fact_holds (stack_of values) g) as (g & inside & ?)
        by (destruct (fact_cases (stack_of values) f); eauto using in_eq, in_cons).
      destruct (pairwise_sound _ _ _ _ checked inside) as [sc followed]. apply (IH _ _ followed).
      exists values, h. repeat split; trivial. apply assume_holds; trivial. now constructor.
    - destruct (member _ _) as [a |] eqn:found; [| easy]. rewrite !andb_true_iff, N.eqb_eq.
      intros [[[[moved here] left%has_length_sound] right%has_length_sound] matched]
        (values & h & before & split).
      apply (resume moved a); [eapply nth_error_In, found | trivial |].
      destruct (only_sound _ _ _ _ _ _ _ _ _ _ matched before split) as (part & satisfied & ?).
      destruct before as [_ <- <- _ _]. rewrite <- (map_length (eval values)) in left, right.
      pose proof (blank_sound T _ _ _ _ left right) as start. eapply conjoin_fits; eauto.
      rewrite map_app in *. now destruct start as [_ -> -> _ _].
  Qed.

  Lemma covered_ready o pc given s whole frame : In o outlines -> well_formed whole ->
    covered o pc given s whole frame -> ready o pc given s whole frame.
  Proof.
    intros [_ checked]%all_checked%andb_prop formed (fuel & st & sc & followed & fitting).
    revert followed fitting. apply follows_ready; trivial. intros _ a inside <-.
    rewrite forallb_forall in checked. generalize (checked a inside). now apply follows_ready.
  Qed.

  Lemma entry_covered o actuals ghosts more pre part whole frame : In o outlines ->
    length actuals = N.to_nat (argument_count (outlined o)) ->
      length ghosts = N.to_nat (ghost_count (outlined o)) ->
    length more = N.to_nat (locals (procedure_of o)) -> In pre (requires (outlined o)) ->
    clause_holds (holds T) pre (actuals ++ ghosts) part -> Permutation whole (part ++ frame) ->
    covered o 0 (actuals ++ ghosts) (actuals ++ more) whole frame.
  Proof.
    intros [checked _]%all_checked%andb_prop count ? sized inside satisfied ?.
    destruct (pairwise_sound _ _ _ _ checked inside) as [sc followed].
    exists all_fuel, (entry o pre), sc.
    split; trivial.
    destruct (blank_sound T (actuals ++ ghosts) more (given_count o) (locals (procedure_of o)))
      as [? given rest ? ?];
      [unfold given_count; rewrite app_length; lia | trivial |].
    apply conjoin_fits with ((actuals ++ ghosts) ++ more) part;
      [| now rewrite given | now exists []].
    split; trivial. cbn [with_registers registers].
    now rewrite map_app, <- firstn_map, given, rest, <- count, firstn_app, PeanoNat.Nat.sub_diag,
      firstn_all, app_nil_r.
  Qed.

  Lemma same_cell whole a k j fields others rest rest' : well_formed whole ->
    Permutation whole (Cell a k fields :: rest) -> Permutation whole (Cell a j others :: rest') ->
    others = fields /\ Permutation rest rest'.
  Proof.
    unfold well_formed. intros formed first second. rewrite first in formed, second.
    destruct (Permutation_in _ (Permutation_sym second) (in_eq _ _)) as [[= -> ->] | twice].
    - split; trivial. apply (Permutation_cons_inv second).
    - apply (in_map address) in twice. rewrite map_cons, !NoDup_cons_iff in formed. tauto.
  Qed.

  Lemma focus_whole st position p k fields rest values given s h whole frame :
    focus st position p k = Some (fields, rest) -> describes T st values given s h ->
      splits whole h frame ->
    exists others lost,
      Permutation whole (Cell (eval s p) k (map (eval values) fields) :: others ++ lost ++ frame) /\
      (exactly = true -> lost = []) /\ describes T (with_spatial st rest) values given s others.
  Proof.
    intros found before (lost & ? & ?).
    destruct (focus_sound _ _ _ _ _ _ _ _ _ _ _ found before) as (others & ? & ?).
    exists others, lost. split; [heaps | now split].
  Qed.

  Lemma execute_safe c pc st i h successors given s whole frame :
    execute c pc st i h = Some successors -> fits st given s whole frame -> ~ faults s whole i.
  Proof.
    intros executed (values & part & before & split).
    destruct i; cbn [faults]; try tauto; destruct h; try easy; cbn [Scripts.execute] in executed;
      destruct (focus _ _ _ _) as [[fields rest] |] eqn:found; try easy;
      destruct (focus_whole _ _ _ _ _ _ _ _ _ _ _ _ found before split)
        as (others & lost & there & _);
      intros []; exists (map (eval values) fields); rewrite there; try apply in_eq.
    all: split; [apply in_eq |]; rewrite map_length; apply nth_error_Some; intros none;
      unfold member in executed; now rewrite none in executed.
  Qed.

  Lemma assign_fits st r e values given s h whole frame :
    describes T st values given s h -> splits whole h frame ->
    fits (with_registers st (set r e (registers st))) given (set r (eval values e) s) whole frame.
  Proof. intros [? ? <- ? ?] ?. exists values, h. repeat split; trivial. apply map_set. Qed.

  Lemma suppose_fits st f pc values given s h whole frame :
    describes T st values given s h -> splits whole h frame -> fact_holds (stack_of values) f ->
    exists st', In (pc, st') (suppose st f pc) /\ fits st' given s whole frame.
  Proof.
    intros [? ? ? known ?] ? true_here. unfold suppose. destruct (knows _ _) eqn:refuted.
    - now apply (knows_sound _ _ _) with (2 := known), fact_not_holds in refuted.
    - eexists. split; [apply in_eq |]. exists values, h. repeat split; trivial.
      apply assume_holds; trivial. now constructor.
  Qed.

  Lemma execute_effect c pc st i h successors given s whole frame pc' s' whole' :
    well_formed whole ->
    execute c pc st i h = Some successors -> fits st given s whole frame ->
      effect pc s whole i pc' s' whole' ->
    exists st', In (pc', st') successors /\ fits st' given s' whole' frame.
  Proof.
    intros formed executed (values & part & before & split) effected.
    pose proof (fun e => eval_instance _ _ _ _ _ _ e before) as value.
    assert (forall f, fact_holds (stack_of values) (fact_map (instance (registers st)) f) <->
      fact_holds (stack_of s) f)
      as same_truth by (unfold eval in value; intros []; cbn [fact_map fact_holds];
        now rewrite value).
    destruct effected as
      [r e | r z | target | f yes no ? | f yes no ? | r p k field seen others z there read
      | p k field e seen others there | r k size may_fail a fields sized _ | r k size
      | p k seen others there];
      cbn [Scripts.execute] in executed.
    6, 7, 10: destruct h; try easy; destruct (focus _ _ _ _) as [[fields rest] |] eqn:found;
      try easy;
      destruct (focus_whole _ _ _ _ _ _ _ _ _ _ _ _ found before split)
        as (mine & lost & here & ? & after);
      destruct (same_cell _ _ _ _ _ _ _ _ formed here there) as [-> ?]; clear here there.
    6, 7: destruct (member fields field) as [old |] eqn:stored; [| easy].
    all: injection executed as <-.
    4: destruct (suppose_fits _ (fact_map (instance (registers st)) f) yes _ _ _ _ _ _ before split)
      as (st' & ? & ?);
         [now apply same_truth | eauto using in_or_app].
    4: destruct (suppose_fits _ (fact_not (fact_map (instance (registers st)) f)) no _ _ _ _ _ _
      before split) as (st' & ? & ?);
         [now rewrite fact_not_holds, same_truth | eauto using in_or_app].
    8: eexists; split; [right; apply in_eq | now apply (assign_fits _ _ (Const 0) values _ _ part)].
    all: eexists; (split; [apply in_eq |]).
    - rewrite <- value. eapply assign_fits; eauto.
    - destruct (receive_sound T st 1 [Into r] anything [] _ _ _ _ [z] [] before) as [values' ?];
        trivial.
      + exists []. repeat constructor.
      + now exists values', part.
    - now exists values, part.
    - rewrite (map_nth_error _ _ _ stored) in read. injection read as <-. eapply assign_fits; eauto.
    - exists values, (Cell (eval s p) k (set field (eval s e) (map (eval values) fields)) :: mine).
      split; [| exists lost; split; [heaps | trivial]].
      destruct after as [? ? ? ? owned]. split; trivial. apply star_cons_iff.
      eexists [_], mine. split; [cbn [app]; reflexivity | split; trivial].
      apply holds_struct. cbn [arguments map]. fold (eval values). rewrite map_set, !value. eauto.
    - exists values, mine. split; trivial. exists lost. split; [heaps | trivial].
    - destruct (receive_sound T st 1 [Into r] (new_cell k size) [] _ _ _ _ [a] [Cell a k fields]
        before) as [values' ?]; trivial.
      + exists fields. repeat split; [trivial | constructor |]. apply star_one, holds_struct.
        cbn [arguments map app].
        unfold first_variables. replace (N.to_nat (1 + size)) with (length (a :: fields))
          by (cbn [length]; lia).
        rewrite stack_variables. eauto.
      + exists values', ([Cell a k fields] ++ part). split; trivial.
        destruct split as (lost & ? & ?). exists lost. split; [heaps | trivial].
  Qed.

  Lemma effect_well_formed pc s h i pc' s' h' : effect pc s h i pc' s' h' -> well_formed h ->
    well_formed h'.
  Proof.
    destruct 1 as [| | | | | | ? ? ? ? ? ? there | | | ? ? ? ? there]; trivial.
    - unfold well_formed. now rewrite there.
    - apply (well_formed_parts _ [_] _ there).
  Qed.

  Definition fulfils (c : contract) (given : list Z) (frame : heap) (result : outcome) : Prop :=
    exists results whole post part, result = Returned results whole /\ well_formed whole /\
      length results = N.to_nat (result_count c) /\ splits whole part frame /\
      In post (ensures c) /\ clause_holds (holds T) post (given ++ results) part.

  (* A call is covered under the callee's outline, and so is what follows any outcome that it
     promises. *)
  Lemma ready_invoke o pc given s whole frame i actuals targets more :
    ready o pc given s whole frame ->
    instruction_at (procedure_of o) pc = Invoke i actuals targets ->
    length more = N.to_nat (locals (procedure_at P i)) ->
    exists callee about beside, In callee outlines /\ procedure_at P i = procedure_of callee /\
      covered callee 0 about (map (eval s) actuals ++ more) whole beside /\
      forall results whole', fulfils (outlined callee) about beside (Returned results whole') ->
                             covered o (N.succ pc) given (set_all targets results s) whole' frame.
  Proof.
    intros (st & h & successors & executed & (values & part & before & lost & ? & none) & go_on)
      is_call sized.
    rewrite is_call in executed. destruct h as [| | | number index ghosts witnesses]; try easy.
    cbn [Scripts.execute] in executed.
    destruct (member outlines number) as [callee |] eqn:listed;
      [apply nth_error_In in listed | easy].
    unfold invoke in executed. destruct (_ && _) eqn:checked; [| easy].
    apply andb_prop in checked as [[<-%N.eqb_eq ?%has_length_sound]%andb_prop ?%has_length_sound].
    destruct (member _ index) as [pre |] eqn:chosen; [apply nth_error_In in chosen | easy].
    destruct (without _ _ _ _) as [rest |] eqn:found; [injection executed as <- | easy].
    destruct (without_sound _ _ _ _ _ _ _ _ _ _ found before)
      as (taken & kept & ? & satisfied & after).
    exists callee, (map (eval values) (map (instance (registers st)) actuals ++ ghosts)),
      (kept ++ lost ++ frame).
    repeat split; trivial.
    - rewrite map_app, (eval_instances _ _ _ _ _ _ _ before) in *.
      apply entry_covered with pre taken; rewrite ?map_length; trivial. heaps.
    - intros results whole' (? & ? & post & back & [= <- <-] & _ & count & (dropped & ? & nothing) &
        inside & ensured).
      destruct (receive_sound _ _ _ targets _ _ _ _ _ _ _ _ after count ensured)
        as [values' received].
      eapply go_on; [apply in_map_iff; eauto |]. exists values', (back ++ kept). split; trivial.
      exists (dropped ++ lost). split; [heaps |]. intros is_exact. now rewrite none, nothing.
  Qed.

  Theorem covered_fulfils p pc s whole result : runs P p pc s whole result ->
    forall o given frame, In o outlines -> p = procedure_of o -> well_formed whole ->
    covered o pc given s whole frame -> fulfils (outlined o) given frame result.
  Proof.
    induction 1 as
      [p pc s whole faulty | p pc s whole pc' s' whole' result effected _ IH
      | p pc s whole results is_return | p pc s whole i actuals targets more is_call sized _ IH
      | p pc s whole i actuals targets more results whole' result is_call sized _ IH _ IH'];
      intros o given frame listed -> formed poised%covered_ready; trivial.
    1-3: destruct poised as (st & h & successors & executed & fitting & go_on).
    4-5: destruct (ready_invoke _ _ _ _ _ _ _ _ _ _ poised is_call sized)
      as (callee & about & beside & known & same & entered & go_on);
      specialize (IH _ _ _ known same formed entered).
    - destruct (execute_safe _ _ _ _ _ _ _ _ _ _ executed fitting faulty).
    - destruct (execute_effect _ _ _ _ _ _ _ _ _ _ _ _ _ formed executed fitting effected)
        as (st' & ? & ?).
      apply IH; eauto using effect_well_formed.
    - rewrite is_return in executed. destruct h; try easy. cbn [Scripts.execute] in executed.
      destruct (member _ _) as [post |] eqn:chosen; [apply nth_error_In in chosen | easy].
      destruct (_ && _) eqn:checked;
        [apply andb_prop in checked as [count%has_length_sound matched] | easy].
      destruct fitting as (values & part & before & split).
      destruct (only_sound _ _ _ _ _ _ _ _ _ _ matched before split) as (kept & satisfied & ?).
      rewrite map_app, (eval_instances _ _ _ _ _ _ _ before), (initial_values _ _ _ _ _ _ before)
        in satisfied.
      exists (map (eval s) results), whole, post, kept. now rewrite map_length.
    - now destruct IH as (? & ? & ? & ? & ? & _).
    - apply IH'; auto. now destruct IH as (? & ? & ? & ? & [= <- <-] & ? & _).
  Qed.
End Soundness.

Theorem check_program_sound x proof : check_program x proof = true -> correct x.
Proof.
  unfold check_program. rewrite forallb_forall.
  intros checked actuals ghosts more pre h frame result ? ? ? formed ? ? ran.
  edestruct (covered_fulfils _ _ _ _ _ checked _ _ _ _ _ ran _ (actuals ++ ghosts) frame
               (in_eq _ _) eq_refl formed)
    as (results & whole & post & part & ? & _ & ? & (lost & ? & ?) & ? & ?).
  - eapply entry_covered; eauto using in_eq.
  - now exists results, whole, post, part, lost.
Qed.
