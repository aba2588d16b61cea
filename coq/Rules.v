(* The rules of the checker. Each turns a state into the states that remain to be treated, so a
   proof is a flat list of steps. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export State.

(* [first] is always the number of the first new variable. *)
Inductive step :=
| Distinguish (f : fact)                 (* the fact, and then its negation *)
| Replace (x : N) (value : sum)          (* by a known equation *)
| Clash                                  (* a false fact, or an address that cannot be allocated *)
| Arithmetic (used : list fact) (r : refutation)
| Cases (name : N)                       (* of the item's summary *)
| Unfold (name first : N)                (* the item, by each of its clauses *)
| Locate (name : N)                      (* the item is one of the cells of a concrete heap *)
| Frame (name : N)
| Apply (index first : N) (values : list sum) (names : list Z) (frames : bool)
| Fold (predicate index : N) (arguments witnesses : list sum)
| Avoid (first : N) (others : list sum)  (* a new variable that differs from the others *)
| Finish (index : N) (witnesses : list sum).

(* A lemma may use those of lower rank, and on a smaller heap any. *)
Record lemma := Statement {
  rank : N; parameters : N; given : formula; outside : list sum; result : clause }.

Definition lemma_holds (M : meaning) (l : lemma) (h : heap) : Prop :=
  forall values, length values = N.to_nat (parameters l) -> well_formed h ->
  formula_holds M (stack_of values) (given l) h -> avoids (stack_of values) h (outside l) ->
  clause_holds M (result l) values h.

Record context := Setting {
  definitions : theory;
  summaries : list summary;
  lemmas : list lemma;
  is_lower : lemma -> bool;
  cells : option heap;
  finishes : state -> N -> list sum -> bool }.

Fixpoint clashes (forbidden : list sum) (l : list item) : bool :=
  match l with
  | [] => false
  | it :: rest =>
    if some (sum_in forbidden) (owned it) then true else clashes (owned it ++ forbidden) rest
  end.

Definition narrow (it : item) (rest : list item) (st : state) (x : situation) : state :=
  let owned := taken x ++ owned it in
  with_facts (assumed x)
    (if vacant x then with_facts [truth (is_empty owned)] (with_items rest st)
     else with_items (Item (label it) (content it) owned (framed it) :: rest) st).

Fixpoint equations (arguments : list sum) (values : list Z) : list fact :=
  match arguments, values with
  | t :: arguments, v :: values => equation t (Const v) :: equations arguments values
  | _, _ => []
  end.

Definition placements (k : N) (arguments : list sum) (h : heap) : list (list fact) :=
  filter (fun facts => negb (some evidently_false facts))
    (map (fun c => equations arguments (address c :: contents c))
         (filter (fun c => (kind c =? k)%N) h)).

(* Takes out the live items that are the wanted atoms. *)
Fixpoint select (wanted : list atom) (names : list Z) (st : state) : option (list item * state) :=
  match wanted, names with
  | [], _ => Some ([], st)
  | a :: wanted, name :: names =>
    let? (it, rest) := take_item (Z.to_N name) (items st) in
    let? b := content it in
    when negb (framed it) && atoms_agree (known st) a b give
    let? (chosen, st') := select wanted names (with_items rest st) in Some (it :: chosen, st')
  | _, _ => None
  end.

Definition shrinks (st : state) : bool := some (fun it => negb (is_empty (owned it))) (items st).

(* First come the states, which must be refuted, in which the chosen items allocate what the lemma
   wants outside them. *)
Definition apply_lemma (C : context) index first values names (frames : bool) st :=
  let? l := member (lemmas C) index in
  let f := formula_map (instance values) (given l) in
  let? (chosen, rest) := select (atoms f) names st in
  when has_length values (parameters l) && forallb (knows (known st)) (facts f) &&
       (is_lower C l || shrinks rest) give
  let intruded t := with_items (Item 0 None [instance values t] false :: items rest) rest in
  let kept := if frames then with_items (map mark chosen ++ items rest) rest else rest in
  Some (map intruded (outside l) ++ [add_clause (summaries C) frames first values (result l) kept]).

(* The other gathered atoms, if an instance of the clause is among them. *)
Definition take_clause (c : clause) (values witnesses : list sum) st : option (list atom) :=
  let f := formula_map (instance (values ++ witnesses)) (body c) in
  when has_length witnesses (bound c) && forallb (knows (known st)) (facts f) give
  take_atoms (known st) (atoms f) (gathered st).

Definition rule (C : context) (r : step) (st : state) : option (list state) :=
  match r with
  | Distinguish f => Some [with_facts [f] st; with_facts [fact_not f] st]
  | Replace x value =>
    when knows (known st) (equation (sum_variable x) value) give
    Some [state_map (replace x value) st]
  | Clash =>
    (* [orb] would run both tests. *)
    if some evidently_false (known st) then Some []
    else when clashes (Const 0 :: absent st) (items st) give Some []
  | Arithmetic used r => when forallb (knows (known st)) used && refutes used r give Some []
  | Cases name =>
    let? (it, rest) := take_item name (items st) in
    let? a := content it in
    Some (map (fun x => narrow it rest st (situation_at (arguments a) x))
              (cases (summary_for (summaries C) (head a) (length (arguments a)))))
  | Unfold name first =>
    match take_item name (items st) with
    | Some (Item _ (Some (Atom (Call p) values)) _ false, rest) =>
      let? clauses := member (definitions C) p in
      let others := with_items rest st in
      Some (map (fun c => add_clause (summaries C) false first values c others) clauses)
    | _ => None
    end
  | Locate name =>
    match take_item name (items st), cells C with
    | Some (Item _ (Some (Atom (Struct k) values)) _ _, _), Some h =>
      Some (map (fun facts => with_facts facts st) (placements k values h))
    | _, _ => None
    end
  | Frame name =>
    match take_item name (items st) with
    | Some (Item _ (Some a) _ false as it, rest) =>
      Some [with_gathered (a :: gathered st) (with_items (mark it :: rest) st)]
    | _ => None
    end
  | Apply index first values names frames => apply_lemma C index first values names frames st
  | Fold p index values witnesses =>
    let? clauses := member (definitions C) p in
    let? c := member clauses index in
    let? rest := take_clause c values witnesses st in
    Some [with_gathered (Atom (Call p) values :: rest) st]
  | Avoid first others =>
    let room := make_room first 1 in
    Some [with_facts (map (fun t => fact_not (equation (sum_variable first) (room t))) others)
                     (state_map room st)]
  | Finish index witnesses => when finishes C st index witnesses give Some []
  end.

Fixpoint run (C : context) (proof : list step) (pending : list state) : bool :=
  match proof, pending with
  | [], [] => true
  | r :: proof, st :: pending =>
    match rule C r st with Some premises => run C proof (premises ++ pending) | None => false end
  | _, _ => false
  end.

Lemma take_clause_sound M whole values s st c arguments witnesses rest :
  take_clause c arguments witnesses st = Some rest -> covers M whole values s st [] [] ->
  exists g, clause_holds M c (map (sum_value s) arguments) g /\
            covers M whole values s (with_gathered rest st) [] g.
Proof.
  unfold take_clause. destruct (_ && _) eqn:checked; [| easy].
  apply andb_prop in checked as [size%has_length_sound pure]. intros found covered.
  destruct (covers_take _ _ _ _ _ _ _ covered pure found) as (g & inner & ?).
  exists g. split; trivial. exists (map (sum_value s) witnesses). rewrite map_length, <- map_app.
  split; trivial. now apply (formula_carried _ _ _ (instance_carries s _)).
Qed.

Section Soundness.
Context (M : meaning) (whole : heap) (values : list Z) (C : context) (goal : Prop).

Notation covers := (covers M whole values).
Notation possible := (possible M whole values).

Record context_sound : Prop := {
  whole_formed : well_formed whole;
  summaries_sound : summaries_hold M (summaries C);
  definitions_sound : forall p clauses arguments h, member (definitions C) p = Some clauses ->
    M (Call p) arguments h <-> exists c, In c clauses /\ clause_holds M c arguments h;
  lemmas_sound : forall l h, In l (lemmas C) -> length h <= length whole ->
    is_lower C l = true \/ length h < length whole -> lemma_holds M l h;
  cells_sound : forall all k arguments h, cells C = Some all -> M (Struct k) arguments h ->
    incl h whole -> exists c, In c all /\ kind c = k /\ arguments = address c :: contents c;
  finishes_sound : forall st index witnesses,
    finishes C st index witnesses = true -> possible st -> goal }.

Context (sound : context_sound).

Lemma piece_formed g others : Permutation whole (g ++ others) -> well_formed g.
Proof. intros split. apply (well_formed_parts _ _ _ split), sound. Qed.

Lemma clashes_sound s l : forall forbidden h, clashes forbidden l = true ->
  star (item_holds M s) l h -> well_formed h -> avoids s h forbidden -> False.
Proof.
  unfold avoids. induction l as [| it l IH]; cbn; intros forbidden h clash; [easy |].
  intros (h1 & h2 & split & [_ mine] & others)%star_cons_iff
         (_ & formed & apart)%(well_formed_split _ _ _ split) free.
  unfold owns in mine. rewrite Forall_forall in mine, free.
  setoid_rewrite (allocated_split _ _ _ _ split) in free.
  destruct (some _ _) eqn:hit.
  - apply some_sound in hit as (t & ? & ?%sum_in_sound). apply (free t); auto.
  - apply (IH _ _ clash others formed), Forall_forall. intros t [? | ?]%in_app_iff ?; eauto.
    apply (free t); auto.
Qed.

Lemma clash_sound s st : covers s st [] [] ->
  clashes (Const 0 :: absent st) (items st) = true -> False.
Proof.
  intros covered clash.
  destruct (covers_items _ _ _ _ _ _ _ covered) as (h & same & pieces).
  apply (clashes_sound s _ _ whole clash); [now apply star_heap with h | apply sound |].
  constructor; [apply well_formed_nil, sound | apply covered].
Qed.

Lemma cases_sound s st name it rest a :
  covers s st [] [] -> take_item name (items st) = Some (it, rest) -> content it = Some a ->
  exists x, In x (cases (summary_for (summaries C) (head a) (length (arguments a)))) /\
            covers s (narrow it rest st (situation_at (arguments a) x)) [] [].
Proof.
  intros covered found is_atom.
  destruct (covers_item _ _ _ _ _ _ _ _ _ _ covered found)
    as (g & others & [inner mine] & formed%piece_formed & changed & removed & _).
  pose proof inner as summarised. rewrite is_atom in summarised.
  apply (atom_summary M _ (summaries_sound sound)) in summarised
    as (_ & x & inside & (pure & more & empty)%situation_at_holds); trivial.
  exists x. split; trivial. apply covers_facts; trivial.
  assert (all : owns s g (taken (situation_at (arguments a) x) ++ owned it))
    by now apply Forall_app.
  destruct (vacant _); [| now apply changed].
  apply covers_facts; auto. rewrite empty in all by trivial. repeat constructor.
  now destruct all.
Qed.

Lemma equations_hold s arguments : facts_hold s (equations arguments (map (sum_value s) arguments)).
Proof. induction arguments; constructor; trivial. now apply equation_holds. Qed.

Lemma select_sound s wanted : forall names st chosen rest loose,
  select wanted names st = Some (chosen, rest) -> covers s st loose [] ->
  exists g, star (atom_holds M s) wanted g /\ star (item_holds M s) chosen g /\
            covers s rest (g ++ loose) [].
Proof.
  induction wanted as [| a wanted IH]; intros names st chosen rest loose; cbn.
  { intros [= <- <-] ?. exists []. split; [| split]; trivial; constructor. }
  destruct names as [| name names]; [easy |].
  destruct (take_item _ _) as [[it others] |] eqn:found; [| easy].
  destruct (content it) as [b |] eqn:is_atom; [| easy].
  destruct (_ && _) eqn:checked; [| easy]. apply andb_prop in checked as [live%negb_true_iff agree].
  destruct (select _ _ _) as [[more st'] |] eqn:selected; [| easy]. intros [= <- <-] covered.
  destruct (covers_item _ _ _ _ _ _ _ _ _ _ covered found) as (g & _ & inner & _ & _ & _ & taken).
  destruct (IH _ _ _ _ _ selected (taken live)) as (g' & ? & ? & after).
  exists (g ++ g'). split; [| split].
  - apply star_cons with g g'; trivial.
    rewrite (atoms_agree_sound M s _ _ _ agree) by apply covered.
    destruct inner as [inner _]. now rewrite is_atom in inner.
  - now apply star_cons with g g'.
  - apply covers_heaps with (1 := after); heaps.
Qed.

Lemma marks_sound s st chosen g : star (item_holds M s) chosen g -> forall loose,
  covers s st (g ++ loose) [] -> covers s (with_items (map mark chosen ++ items st) st) loose g.
Proof.
  induction 1 as [| it l g g1 g2 split inner _ IH]; intros loose covered; [now destruct st |].
  assert (before : covers s st (g2 ++ g1 ++ loose) [])
    by (apply covers_heaps with (1 := covered); heaps).
  apply IH, (covers_push _ _ _ _ _ _ _ (mark it) g1 loose) in before; trivial.
  now apply covers_heaps with (1 := before).
Qed.

Lemma shrinks_sound s l h : some (fun it => negb (is_empty (owned it))) l = true ->
  star (item_holds M s) l h -> 0 < length h.
Proof.
  intros found pieces. induction pieces as [| it l h g h' split [_ mine] _ IH]; [easy |].
  rewrite split, app_length. cbn in found. destruct mine as [| t ts inside _].
  - apply IH in found. lia.
  - destruct g; [easy | cbn; lia].
Qed.

Lemma avoids_dec s h l : avoids s h l \/ exists t, In t l /\ allocated h (sum_value s t).
Proof.
  induction l as [| t l [IH | (u & ? & ?)]]; [left; constructor | | right; cbn; eauto].
  destruct (allocated_dec h (sum_value s t)); [right; cbn; eauto | left; now constructor].
Qed.

Lemma apply_lemma_sound s st index first arguments names frames premises :
  apply_lemma C index first arguments names frames st = Some premises -> covers s st [] [] ->
  exists next, In next premises /\ possible next.
Proof.
  unfold apply_lemma. destruct (member _ _) as [l |] eqn:is_lemma; [| easy].
  destruct (select _ _ _) as [[chosen rest] |] eqn:selected; [| easy].
  destruct (_ && _) eqn:checked; [| easy]. intros [= <-] covered.
  apply andb_prop in checked as [[size%has_length_sound pure]%andb_prop allowed%orb_prop].
  destruct (select_sound s _ _ _ _ _ _ selected covered) as (g & spatial & pieces & after).
  pose proof (instance_carries s arguments) as carried.
  destruct (avoids_dec (stack_of (map (sum_value s) arguments)) g (outside l))
    as [free | (t & inside & intrudes)].
  - eexists. split; [apply in_elt |].
    destruct (covers_items _ _ _ _ _ _ _ after) as (h & split & others). rewrite app_nil_r in split.
    pose proof (piece_formed _ _ split) as formed.
    apply (add_clause_sound _ _ _ _ (summaries_sound sound) s) with g; trivial.
    + destruct frames; cbn; [now apply marks_sound | now rewrite app_nil_r in after].
    + apply Permutation_length in split. rewrite app_length in split.
      apply (lemmas_sound sound); trivial.
      * now apply nth_error_In in is_lemma.
      * lia.
      * destruct allowed as [| smaller]; auto. apply (shrinks_sound s _ h) in smaller; trivial. lia.
      * now rewrite map_length.
      * apply (formula_carried _ _ _ carried). split; trivial.
        apply (knows_all s _ _ pure), covered.
  - eexists. split; [apply in_or_app; left; apply in_map, inside |]. exists s.
    apply (covers_push _ _ _ _ _ _ _ (Item 0 None [instance arguments t] false) g [] after);
      trivial.
    repeat constructor. now rewrite carried.
Qed.

Lemma beyond_all (l : list Z) : exists top, Forall (fun v => v < top)%Z l.
Proof.
  induction l as [| v l [top all]]; [now exists 0%Z |]. exists (Z.max top (v + 1)).
  constructor; [lia |]. revert all. apply Forall_impl. lia.
Qed.

Theorem rule_sound r st premises : rule C r st = Some premises -> possible st ->
  goal \/ exists next, In next premises /\ possible next.
Proof.
  intros applied [s covered]. pose proof (covers_known _ _ _ _ _ _ _ covered) as all.
  assert (one : forall next, possible next -> goal \/ exists n, In n [next] /\ possible n)
    by (cbn; eauto).
  destruct r as [f | x value | | used r | name | name first | name | name
                | index first arguments names frames | p index arguments witnesses | first others
                | index witnesses]; cbn [rule] in applied.
  - injection applied as <-. right.
    destruct (fact_cases s f); eexists; [split; [now left |] | split; [right; now left |]];
      exists s; apply covers_facts; repeat constructor; trivial; apply covered.
  - destruct (knows _ _) eqn:equal; [injection applied as <- | easy].
    apply (knows_sound s), equation_holds in equal; trivial. rewrite sum_variable_value in equal.
    apply one. exists s. eauto using covers_map, replace_carries.
  - destruct (some _ _) eqn:wrong; [destruct (evidently_false_sound s _ wrong all) |].
    destruct (clashes _ _) eqn:clash; [| easy]. destruct (clash_sound s st covered clash).
  - destruct (_ && _) eqn:checked; [| easy]. apply andb_prop in checked as [pure refuted].
    destruct (refutes_sound _ _ s refuted). eauto using knows_all.
  - destruct (take_item _ _) as [[it rest] |] eqn:found; [| easy].
    destruct (content it) as [a |] eqn:is_atom; [injection applied as <- | easy].
    destruct (cases_sound s st _ _ _ _ covered found is_atom) as (x & inside & ?).
    right. eexists. split; [apply in_map, inside | now exists s].
  - destruct (take_item _ _) as [[[? [[[| | | p] arguments] |] ? []] rest] |] eqn:found; try easy.
    destruct (member _ _) as [clauses |] eqn:defined; [injection applied as <- | easy].
    destruct (covers_item _ _ _ _ _ _ _ _ _ _ covered found)
      as (g & ? & [inner _] & formed%piece_formed & _ & _ & taken).
    apply (definitions_sound sound _ _ _ _ defined) in inner as (c & inside & inner).
    right. eexists. split; [apply in_map, inside |]. rewrite app_nil_r in taken.
    apply (add_clause_sound _ _ _ _ (summaries_sound sound) s) with g; cbn; auto.
  - destruct (take_item _ _) as [[[? [[[k | | |] arguments] |] ? ?] rest] |] eqn:found; try easy.
    destruct (cells C) as [h |] eqn:concrete; [injection applied as <- | easy].
    destruct (covers_item _ _ _ _ _ _ _ _ _ _ covered found) as (g & ? & [inner _] & split & _).
    apply (cells_sound sound _ _ _ _ concrete) in inner as (c & inside & <- & same).
    2: { intros c ?. rewrite split. apply in_or_app. auto. }
    pose proof (equations_hold s arguments) as equal. cbn in same. rewrite same in equal.
    right. eexists.
    split; [apply in_map | exists s; exact (covers_facts _ _ _ _ _ _ _ _ covered equal)].
    apply filter_In. split.
    + apply in_map_iff. exists c. rewrite filter_In, N.eqb_refl. auto.
    + destruct (some _ _) eqn:wrong; trivial. destruct (evidently_false_sound s _ wrong equal).
  - destruct (take_item _ _) as [[[? [a |] ? []] rest] |] eqn:found; try easy.
    injection applied as <-.
    destruct (covers_item _ _ _ _ _ _ _ _ _ _ covered found) as (g & _ & inner & _ & _ & _ & taken).
    apply one. exists s. specialize (taken eq_refl).
    apply (marks_sound _ _ _ _ (star_one _ _ _ inner)) in taken.
    apply (covers_gather _ _ _ _ _ _ _ a g [] taken); [apply inner | heaps].
  - right. eauto using apply_lemma_sound.
  - destruct (member _ p) as [clauses |] eqn:defined; [| easy].
    destruct (member _ index) as [c |] eqn:inside; [apply nth_error_In in inside | easy].
    destruct (take_clause _ _ _ _) as [rest |] eqn:found; [injection applied as <- | easy].
    destruct (take_clause_sound _ _ _ _ _ _ _ _ _ found covered) as (g & inner & after).
    apply one. exists s. apply (covers_gather _ _ _ _ _ _ _ _ g [] after); [| heaps].
    apply (definitions_sound sound _ _ _ _ defined). eauto.
  - injection applied as <-. destruct (beyond_all (map (sum_value s) others)) as [top below].
    destruct (room_for s first 1 [top] eq_refl) as (s' & carried & value).
    change ([sum_value s' (sum_variable first)] = [top]) in value.
    apply one. exists s'. apply covers_facts; [eauto using covers_map |].
    apply Forall_map. apply Forall_map in below. revert below. apply Forall_impl. intros t ?.
    change (fact_holds s' (fact_not (equation (sum_variable first) (make_room first 1 t)))).
    rewrite fact_not_holds, equation_holds, carried.
    assert (sum_value s' (sum_variable first) = top) by congruence. lia.
  - destruct (finishes _ _ _ _) eqn:finished; [| easy].
    left. apply (finishes_sound sound _ _ _ finished). now exists s.
Qed.

Theorem run_sound proof : forall pending st,
  run C proof pending = true -> In st pending -> possible st -> goal.
Proof.
  induction proof as [| r proof IH]; intros [| first pending] st; cbn; try easy.
  destruct (rule C r first) as [premises |] eqn:applied; [| easy].
  intros checked [-> | later] maybe; [| apply (IH _ st checked); auto using in_or_app].
  destruct (rule_sound _ _ _ applied maybe) as [| (next & ? & ?)]; trivial.
  apply (IH _ next checked); auto using in_or_app.
Qed.

(* Checks a proof for a heap that satisfies a clause about some sums, and has none of the addresses
   in [outside], which are about them too. *)
Definition proves (first : N) (arguments outside : list sum) (c : clause) (proof : list step) :=
  run C proof [add_clause (summaries C) false first arguments c
                          (State arguments [] (map (instance arguments) outside) 1 [] [])].

Theorem proves_sound s first arguments outside c proof :
  proves first arguments outside c proof = true -> map (sum_value s) arguments = values ->
  clause_holds M c values whole -> avoids (stack_of values) whole outside -> goal.
Proof.
  intros checked same inner free. eapply (run_sound _ _ _ checked); [now left |].
  apply (add_clause_sound _ _ _ _ (summaries_sound sound) s) with whole;
    [| congruence | apply sound].
  split; cbn; trivial; [constructor | |].
  - apply (all_carried _ _ _ (instance_carries s _) (fun a => ~ allocated whole a)).
    now rewrite same.
  - exists [], [], []. repeat split; [constructor | heaps..].
Qed.

End Soundness.
