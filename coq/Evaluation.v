(* Decides whether a concrete stack and heap refute an entailment of the fragment. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Lists Forests.

Record sequent := Sequent {
  held : list expression; maybe_held : list (expression * expression);
  left_facts : list pure; left_atoms : list spatial;
  right_facts : list pure; right_atoms : list spatial }.

Definition sequent_valid (q : sequent) : Prop :=
  entails (held q) (maybe_held q) (left_facts q) (left_atoms q) (right_facts q) (right_atoms q).

Definition pure_test (s : valuation) (p : pure) : bool :=
  match p with
  | Equal a b => value s a =? value s b
  | Unequal a b => negb (value s a =? value s b)
  end%Z.

Lemma pure_tests s l : forallb (pure_test s) l = true <-> Forall (pure_holds s) l.
Proof.
  rewrite forallb_forall, <- Forall_forall.
  split; apply Forall_impl; intros [a b | a b]; cbn;
    now destruct (Z.eqb_spec (value s a) (value s b)).
Qed.

Fixpoint read_fields (c : cell) (names : list N) : option (list Z) :=
  match names with
  | [] => Some []
  | name :: rest => let? v := field c name in let? more := read_fields c rest in Some (v :: more)
  end.

Lemma read_fields_iff c names : forall l, read_fields c names = Some l <-> has_fields c names l.
Proof.
  split.
  - revert l. induction names as [| name rest IH]; cbn; intros l; [intros [= <-]; constructor |].
    destruct (field c name) eqn:found, (read_fields c rest); try easy. intros [= <-].
    constructor; [trivial | now apply IH].
  - induction 1 as [| ? ? ? ? found _ IH]; cbn; trivial. unfold field. now rewrite found, IH.
Qed.

Definition take_cell (a : Z) : heap -> option (cell * heap) := take (fun c => (address c =? a)%Z).

Lemma take_cell_finds h c rest : functional h -> Permutation h (c :: rest) ->
  exists others, take_cell (address c) h = Some (c, others) /\ Permutation others rest /\
    functional others.
Proof.
  intros unique split. assert (inside : In c h) by (rewrite split; now left).
  destruct (take_cell _ h) as [[d others] |] eqn:found.
  - apply take_sound in found as [same%Z.eqb_eq split'].
    apply unique in same as ->; [| rewrite split'; now left | trivial].
    exists others. repeat split; [heaps |]. intros a b ? ?. apply unique; rewrite split'; now right.
  - exfalso. clear - inside found. unfold take_cell in found. induction h as [| d h IH]; [easy |].
    cbn in found. destruct (Z.eqb_spec (address d) (address c)); [easy |].
    destruct (take _ h) as [[] |]; [easy |]. destruct inside as [-> |]; auto.
Qed.

(* What is left of the heap without the trees at the roots. *)
Fixpoint eat_trees (names : list N) (stop : Z) (fuel : nat) : list Z -> heap -> option heap :=
  fix next roots h :=
    match roots with
    | [] => Some h
    | root :: more =>
      if (root =? stop)%Z then next more h else
      match fuel with
      | O => None
      | S less =>
        let? (c, rest) := take_cell root h in
        let? children := read_fields c names in eat_trees names stop less (children ++ more) rest
      end
    end.

Lemma eat_trees_sound names stop fuel :
  forall roots h rest, eat_trees names stop fuel roots h = Some rest ->
  exists g, forest names stop roots g /\ Permutation h (g ++ rest).
Proof.
  induction fuel as [| fuel less]; (induction roots as [| root more IH]; intros h rest; cbn;
    [intros [= <-]; exists []; split; [constructor | easy] |]);
    (destruct (Z.eqb_spec root stop) as [-> |]; [intros (g & ? & ?)%IH; eauto using forest_leaf |]);
    [easy |].
  destruct (take_cell _ _) as [[c others] |] eqn:found; [| easy].
  destruct (read_fields _ _) as [children |] eqn:fields; [apply read_fields_iff in fields | easy].
  apply take_sound in found as [<-%Z.eqb_eq ?]. intros (g & ? & ?)%less.
  exists (c :: g). split; [now apply forest_node with children g | heaps].
Qed.

Lemma eat_trees_complete names stop roots g : forest names stop roots g ->
  forall fuel h rest, length g <= fuel -> functional h -> Permutation h (g ++ rest) ->
  exists others, eat_trees names stop fuel roots h = Some others /\ Permutation others rest /\
    functional others.
Proof.
  induction 1 as [| roots g _ IH |
    c children roots g below differs%Z.eqb_neq fields%read_fields_iff split _ IH];
    intros fuel h rest enough unique ?.
  - exists h. now destruct fuel.
  - specialize (IH fuel h rest). destruct fuel; cbn; rewrite Z.eqb_refl; auto.
  - rewrite split in enough. destruct fuel as [| fuel]; [easy |]. cbn in *.
    destruct (take_cell_finds h c (below ++ rest)) as (others & -> & ? & ?); [trivial | heaps |].
    rewrite differs, fields. apply IH; trivial. lia.
Qed.

Definition eat (s : valuation) (a : spatial) (h : heap) : option heap :=
  match a with
  | TreeOf names stop root => eat_trees names (value s stop) (length h) [value s root] h
  | PointsTo root fields =>
    let? (c, rest) := take_cell (value s root) h in
    let? found := read_fields c (map fst fields) in
    when list_eq_dec Z.eq_dec found (map (fun f => value s (snd f)) fields) give Some rest
  end.

Lemma eat_sound s a h rest :
  eat s a h = Some rest -> exists g, spatial_holds s a g /\ Permutation h (g ++ rest).
Proof.
  destruct a; cbn [eat]; [| setoid_rewrite tree_iff; apply eat_trees_sound].
  destruct (take_cell _ _) as [[c others] |] eqn:found;
    [apply take_sound in found as [?%Z.eqb_eq ?] | easy].
  destruct (read_fields _ _) as [values |] eqn:read; [apply read_fields_iff in read | easy].
  destruct (list_eq_dec _ _ _) as [-> |]; [intros [= <-] | easy].
  exists [c]. split; trivial. apply points_to_iff. exists c. now rewrite <- has_fields_map.
Qed.

Lemma eat_complete s a g h rest :
  spatial_holds s a g -> functional h -> Permutation h (g ++ rest) ->
  exists others, eat s a h = Some others /\ Permutation others rest /\ functional others.
Proof.
  destruct a; cbn [eat].
  - intros (c & -> & <- & read%has_fields_map%read_fields_iff)%points_to_iff unique split.
    destruct (take_cell_finds h c rest unique split) as (others & -> & ?). rewrite read.
    destruct (list_eq_dec _ _ _); [eauto | easy].
  - intros grown%tree_iff unique split. apply eat_trees_complete with g; trivial.
    rewrite split, app_length. lia.
Qed.

Fixpoint spatial_test (s : valuation) (l : list spatial) (h : heap) : bool :=
  match l with
  | [] => is_empty h
  | a :: more => match eat s a h with Some rest => spatial_test s more rest | None => false end
  end.

Lemma spatial_test_sound s l : forall h, spatial_test s l h = true -> star (spatial_holds s) l h.
Proof.
  induction l as [| a l IH]; cbn; intros h; [intros ->%is_empty_sound; constructor |].
  destruct (eat s a h) as [rest |] eqn:eaten; [| easy].
  apply eat_sound in eaten as (g & ? & ?). econstructor; eauto.
Qed.

Lemma spatial_test_complete s l : forall h,
  functional h -> star (spatial_holds s) l h -> spatial_test s l h = true.
Proof.
  induction l as [| a l IH]; cbn; intros h unique; [now intros ->%star_nil_iff |].
  intros (g & k & split & first & rest)%star_cons_iff.
  destruct (eat_complete s a g h k first unique split) as (others & -> & ? & ?).
  apply IH; trivial. now apply star_heap with k.
Qed.

Definition refutes_sequent (q : sequent) (s : valuation) (h : heap) : bool :=
  all_differ (0%Z :: reserved s (held q) (maybe_held q) ++ map address h) &&
  forallb (pure_test s) (left_facts q) && spatial_test s (left_atoms q) h &&
  negb (forallb (pure_test s) (right_facts q) && spatial_test s (right_atoms q) h).

Theorem refutes_sequent_sound q s h : refutes_sequent q s h = true -> ~ sequent_valid q.
Proof.
  intros [[[fit%all_differ_sound pure%pure_tests]%andb_prop spatial%spatial_test_sound]%andb_prop
          wrong]%andb_prop claimed.
  destruct (claimed s h fit pure spatial) as [goals%pure_tests atoms%spatial_test_complete].
  - now rewrite goals, atoms in wrong.
  - exact (fits_functional _ _ _ _ fit).
Qed.
