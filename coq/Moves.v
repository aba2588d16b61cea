(* Chooses an inference for a sequent. All the moves are equivalences, so their order is free. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Evaluation Inferences.

Definition same (a b : expression) : bool :=
  match a, b with Var x, Var y => (x =? y)%N | Val v, Val w => (v =? w)%Z | _, _ => false end.

Lemma same_sound a b : same a b = true -> a = b.
Proof. destruct a, b; try easy; [intros ->%N.eqb_eq | intros ->%Z.eqb_eq]; trivial. Qed.

Definition differ (Π : list pure) (a b : expression) : bool :=
  match a, b with Val v, Val w => negb (v =? w)%Z | _, _ => false end ||
  some (fun p => match p with
                 | Unequal c d => same a c && same b d || same a d && same b c
                 | Equal _ _ => false
                 end) Π.

Lemma differ_sound s Π a b :
  differ Π a b = true -> Forall (pure_holds s) Π -> value s a <> value s b.
Proof.
  rewrite Forall_forall.
  intros [constants | ([| c d] & inside & found)%some_sound]%orb_prop all; try easy.
  - destruct a, b; try easy. now apply Z.eqb_neq, negb_true_iff.
  - apply all in inside. cbn in inside.
    apply orb_prop in found
      as [[->%same_sound ->%same_sound]%andb_prop | [->%same_sound ->%same_sound]%andb_prop]; auto.
Qed.

(** * What is certainly allocated *)

Definition pair_address (Π : list pure) (p : expression * expression) : list expression :=
  if differ Π (fst p) (snd p) then [fst p] else [].

Definition atom_address (Π : list pure) (a : spatial) : list expression :=
  match a with PointsTo root _ => [root] | TreeOf _ stop root => pair_address Π (root, stop) end.

Definition certain η π Π Σ : list expression :=
  Nil :: η ++ flat_map (pair_address Π) π ++ flat_map (atom_address Π) Σ.

Lemma certain_sound η π Π Σ : left_implies η π Π Σ (fun s h => forall x,
  tally (map (value s) (certain η π Π Σ)) x <= hit 0 x + tally (reserved s η π) x + uses h x).
Proof.
  intros s h _ pure spatial x.
  assert (pair : forall a b,
    tally (map (value s) (pair_address Π (a, b))) x <= tally (reserved s [] [(a, b)]) x).
  { intros a b. unfold pair_address; cbn [fst snd].
    destruct (differ Π a b) eqn:apart; cbn [map]; [| cbn; lia].
    apply (differ_sound s) in apart; trivial. count_at x. }
  assert (tally (map (value s) (flat_map (pair_address Π) π)) x <= tally (reserved s [] π) x).
  { induction π as [| [a b] π IH]; cbn [flat_map]; trivial.
    rewrite map_app. revert IH. generalize (pair a b). count_at x. }
  assert (tally (map (value s) (flat_map (atom_address Π) Σ)) x <= uses h x).
  { induction spatial as [| a Σ h g k ? first _ IH]; cbn [flat_map]; trivial. rewrite map_app.
    revert IH.
    destruct a as [root | ? stop root]; cbn [atom_address map].
    - pose proof (points_to_root _ _ _ _ first). count_at x.
    - pose proof (tree_root _ _ _ _ _ first). generalize (pair root stop). count_at x. }
  unfold certain, reserved in *. cbn [map app tally value] in *. rewrite !map_app, !tally_app. lia.
Qed.

Lemma occurs_sound s e l : some (same e) l = true -> 0 < tally (map (value s) l) (value s e).
Proof. intros (? & ? & <-%same_sound)%some_sound. now apply tally_in, in_map. Qed.

Lemma certain_anchored η π Π Σ e : some (same e) (certain η π Π Σ) = true -> anchored η π Π Σ e.
Proof.
  intros found s h fit pure spatial. apply (occurs_sound s) in found.
  pose proof (certain_sound _ _ _ _ s h fit pure spatial (value s e)). lia.
Qed.

Fixpoint repeats (l : list expression) : bool :=
  match l with [] => false | e :: rest => some (same e) rest || repeats rest end.

(* NIL-NOT-LVAL or Partial, and then Inconsistent. *)
Lemma repeats_sound η π Π Σ Π' Σ' : repeats (certain η π Π Σ) = true -> entails η π Π Σ Π' Σ'.
Proof.
  intros repeated s h fit pure spatial.
  pose proof (certain_sound _ _ _ _ s h fit pure spatial) as bounded.
  assert (exists x, 1 < tally (map (value s) (certain η π Π Σ)) x) as [x twice].
  { clear - repeated. induction (certain η π Π Σ) as [| e l IH]; [easy |]. cbn [map].
    destruct (orb_prop _ _ repeated) as [again%(occurs_sound s) | [x twice]%IH];
      [exists (value s e); count_at (value s e) | exists x; count_at x]. }
  cbv beta in bounded. exfalso. count_at x.
Qed.

(** * Moves *)

Inductive move := Bind (x : N) (e : expression) | Premises (l : list sequent).

Definition bind (x : N) (e : expression) (q : sequent) : sequent :=
  let '(Sequent η π Π Σ Π' Σ') := q in
  Sequent (map (put x e) η) (map (put_pair x e) π) (map (put_pure x e) Π) (map (put_spatial x e) Σ)
          (map (put_pure x e) Π') (map (put_spatial x e) Σ').

Definition justifies (m : option move) (q : sequent) : Prop :=
  match m with
  | Some (Bind x e) => sequent_valid (bind x e q) -> sequent_valid q
  | Some (Premises l) => Forall sequent_valid l -> sequent_valid q
  | None => True
  end.

Notation "m 'otherwise' n" :=
  (match m with Some k => Some k | None => n end) (at level 100, right associativity).

Lemma either m n q : justifies m q -> justifies n q -> justifies (m otherwise n) q.
Proof. now destruct m. Qed.

Definition only (q : sequent) : option move := Some (Premises [q]).

Lemma only_justifies p q : (sequent_valid p -> sequent_valid q) -> justifies (only p) q.
Proof. intros implies [? _]%Forall_cons_iff. auto. Qed.

Lemma bring_fact η π Π Π2 Σ Π' Σ' :
  Permutation Π Π2 -> entails η π Π2 Σ Π' Σ' -> entails η π Π Σ Π' Σ'.
Proof. intros ?. now apply reorder. Qed.

Lemma bring_atom η π Π Σ Σ2 Π' Σ' :
  Permutation Σ Σ2 -> entails η π Π Σ2 Π' Σ' -> entails η π Π Σ Π' Σ'.
Proof. intros ?. now apply reorder. Qed.

Definition split_cases (a b : expression) (q : sequent) : option move :=
  let '(Sequent η π Π Σ Π' Σ') := q in
  when negb (same a b || differ Π a b) give
  Some (Premises [Sequent η π (Equal a b :: Π) Σ Π' Σ'; Sequent η π (Unequal a b :: Π) Σ Π' Σ']).

Lemma split_cases_justifies a b q : justifies (split_cases a b q) q.
Proof.
  destruct q; cbn. destruct (negb _); [| easy]. intros [? [? _]%Forall_cons_iff]%Forall_cons_iff.
  now apply (excluded_middle _ _ _ _ _ _ a b).
Qed.

Definition use_fact (q : sequent) : option move :=
  let '(Sequent η π Π Σ Π' Σ') := q in
  match take (fun p => match p with Equal _ _ => true | Unequal a b => same a b end) Π with
  | Some (Equal a b, rest) =>
    if same a b then only (Sequent η π rest Σ Π' Σ') else
    match a, b with Var x, e | e, Var x => Some (Bind x e) | _, _ => Some (Premises []) end
  | Some (Unequal _ _, _) => Some (Premises [])
  | None => None
  end.

Lemma use_fact_justifies q : justifies (use_fact q) q.
Proof.
  destruct q as [η π Π Σ Π' Σ']; cbn [use_fact].
  destruct (take _ Π) as [[p rest] |] eqn:found;
    [apply take_sound in found as [chosen order] | easy].
  destruct p as [a b | a b].
  2: { apply same_sound in chosen as ->. intros _.
       apply bring_fact with (1 := order), inconsistent_unequal. }
  destruct (same a b) eqn:equal.
  { apply same_sound in equal as ->. apply only_justifies. intros ?.
    now apply bring_fact with (1 := order), remove_trivial_eq_left. }
  assert (given : left_implies η π Π Σ (fun s _ => value s a = value s b)).
  { intros s h _ all _. rewrite order in all. now inversion all. }
  destruct a as [x | v]; [| destruct b as [x | w]].
  1, 2: intros bound%substitution; apply implied_fact in bound; trivial;
    intros s h ? ? ?; symmetry; now apply (given s h).
  intros _ s h ? ? ?. apply Z.eqb_neq in equal. destruct equal. now apply (given s h).
Qed.

Definition tidy (q : sequent) : option move :=
  let '(Sequent η π Π Σ Π' Σ') := q in
  if repeats (certain η π Π Σ) then Some (Premises []) else
  let? (_, rest) :=
    take (fun a => match a with TreeOf _ stop root => same stop root | _ => false end) Σ in
  only (Sequent η π Π rest Π' Σ').

Lemma tidy_justifies q : justifies (tidy q) q.
Proof.
  destruct q as [η π Π Σ Π' Σ']; cbn [tidy].
  destruct (repeats _) eqn:repeated; [intros _; now apply repeats_sound |].
  destruct (take _ Σ) as [[[] rest] |] eqn:found; try apply take_sound in found as [chosen order];
    try easy.
  apply same_sound in chosen as ->. apply only_justifies. intros ?.
  now apply bring_atom with (1 := order), remove_trivial_tree_left.
Qed.

Definition meet_fact (q : sequent) : option move :=
  match q with
  | Sequent η π Π Σ (Equal a b :: Π') Σ' => when same a b give only (Sequent η π Π Σ Π' Σ')
  | Sequent η π Π Σ (Unequal a b :: Π') Σ' =>
    if differ Π a b then only (Sequent η π Π Σ Π' Σ') else split_cases a b q
  | Sequent _ _ _ [] [] [] => Some (Premises [])
  | _ => None
  end.

Lemma meet_fact_justifies q : justifies (meet_fact q) q.
Proof.
  destruct q as [η π Π Σ [| [a b | a b] Π'] Σ']; cbn [meet_fact].
  - destruct Σ, Σ'; try easy; intros _; apply axiom.
  - destruct Σ; (destruct (same a b) eqn:equal; [apply same_sound in equal as -> | easy]);
      apply only_justifies, remove_trivial_eq_right.
  - destruct Σ; (destruct (differ Π a b) eqn:apart; [| apply split_cases_justifies]);
      apply only_justifies, implied_goal; intros ? ? _ ? _; now apply (differ_sound _ Π).
Qed.

Definition lookup (fields : list (N * expression)) (name : N) : option (N * expression) :=
  find (fun f => (fst f =? name)%N) fields.

Fixpoint lookup_all (fields : list (N * expression)) (names : list N) :
  option (list (N * expression)) :=
  match names with
  | [] => Some []
  | name :: rest =>
    let? f := lookup fields name in let? more := lookup_all fields rest in Some (f :: more)
  end.

Lemma lookup_all_sound fields names : forall links,
  lookup_all fields names = Some links -> incl links fields /\ names = map fst links.
Proof.
  induction names as [| name rest IH]; cbn; intros links; [now intros [= <-] |].
  destruct (lookup _ _) as [f |] eqn:found; [apply find_some in found as [? <-%N.eqb_eq] | easy].
  destruct (lookup_all _ _) as [more |]; [intros [= <-] | easy].
  destruct (IH more eq_refl) as [? ->]. auto using incl_cons.
Qed.

Definition has_all (fields wanted : list (N * expression)) : bool :=
  forallb (fun w => some (fun f => (fst f =? fst w)%N && same (snd f) (snd w)) fields) wanted.

Lemma has_all_sound fields wanted : has_all fields wanted = true -> incl wanted fields.
Proof.
  unfold has_all. rewrite forallb_forall.
  intros all [] ([] & ? & [?%N.eqb_eq ?%same_sound]%andb_prop)%all%some_sound. cbn in *. now subst.
Qed.

Fixpoint same_names (l k : list N) : bool :=
  match l with
  | [] => is_empty k
  | name :: rest =>
    match take (N.eqb name) k with Some (_, others) => same_names rest others | None => false end
  end.

Lemma same_names_sound l : forall k, same_names l k = true -> Permutation l k.
Proof.
  induction l as [| name l IH]; cbn; intros k; [now intros ->%is_empty_sound |].
  destruct (take _ k) as [[] |] eqn:found; [| easy]. apply take_sound in found as [<-%N.eqb_eq ->].
  auto.
Qed.

(* Sets [a], taken from the left, against [b], taken from the right. They have the same root. *)
Definition meet_pair η π Π Σ Π' Σ' (a b : spatial) : option move :=
  match a, b with
  | PointsTo e fields, PointsTo _ wanted =>
    when has_all fields wanted give only (Sequent (e :: η) π Π Σ Π' Σ')
  | PointsTo e fields, TreeOf names stop _ =>
    let? links := lookup_all fields names in
    if differ Π e stop
    then only (Sequent (e :: η) π Π Σ Π' (map (TreeOf names stop) (map snd links) ++ Σ'))
    else split_cases e stop (Sequent η π Π (a :: Σ) Π' (b :: Σ'))
  | TreeOf names middle e, TreeOf wanted stop _ =>
    when same_names names wanted give
    if same middle stop then only (Sequent η ((e, stop) :: π) Π Σ Π' Σ') else
    match names with
    | [link] => when some (same stop) (certain η π Π Σ) give
                only (Sequent η ((e, middle) :: π) Π Σ Π' (ls link middle stop :: Σ'))
    | _ => None
    end
  | TreeOf _ _ _, PointsTo _ _ => None
  end.

Definition root_of (a : spatial) : expression :=
  match a with PointsTo root _ | TreeOf _ _ root => root end.

Lemma meet_pair_justifies η π Π Σ Π' Σ' a b : root_of a = root_of b ->
  justifies (meet_pair η π Π Σ Π' Σ' a b) (Sequent η π Π (a :: Σ) Π' (b :: Σ')).
Proof.
  destruct a as [e fields | names middle e], b as [? wanted | wanted stop ?];
    cbn [root_of meet_pair]; intros <-; [| | easy |].
  - destruct (has_all _ _) eqn:found; [| easy].
    now apply only_justifies, frame_points_to_down, has_all_sound.
  - destruct (lookup_all _ _) as [links |] eqn:found;
      [apply lookup_all_sound in found as [? ->] | easy].
    destruct (differ _ _ _) eqn:apart; [| apply split_cases_justifies].
    apply only_justifies, unroll_right_down; trivial. intros s ? _. now apply (differ_sound _ Π).
  - destruct (same_names _ _) eqn:order; [apply same_names_sound in order | easy].
    destruct (same _ _) eqn:equal.
    + apply same_sound in equal as ->.
      apply only_justifies, (frame_down _ _ _ _ _ _ [] [(e, stop)]).
      intros s g first. split; [| eauto using tree_root]. rewrite tree_iff in *.
      now apply forest_names with names.
    + destruct names as [| link []]; try easy. apply Permutation_length_1_inv in order as ->.
      destruct (some _ _) eqn:anchor; [| easy].
      now apply only_justifies, append_list_down, certain_anchored.
Qed.

Definition meet_atom (q : sequent) : option move :=
  let '(Sequent η π Π Σ Π' wanted) := q in
  match wanted with
  | [] => None
  | b :: Σ' =>
    if match b with TreeOf _ stop root => same stop root | _ => false end
    then only (Sequent η π Π Σ Π' Σ')
    else let? (a, rest) := take (fun a => same (root_of a) (root_of b)) Σ in
         meet_pair η π Π rest Π' Σ' a b
  end.

Lemma meet_atom_justifies q : justifies (meet_atom q) q.
Proof.
  destruct q as [η π Π Σ Π' [| b Σ']]; cbn [meet_atom]; [easy |].
  destruct (match b with TreeOf _ _ _ => _ | _ => _ end) eqn:empty.
  { destruct b; [easy |]. apply same_sound in empty as ->.
    apply only_justifies, remove_trivial_tree_right. }
  destruct (take _ Σ) as [[a rest] |] eqn:found;
    [apply take_sound in found as [roots%same_sound order] | easy].
  apply (meet_pair_justifies η π Π rest Π' Σ') in roots.
  destruct (meet_pair _ _ _ _ _ _ _ _) as [[x e |] |]; trivial; intros ?;
    apply bring_atom with (1 := order), roots; trivial.
  revert H. apply bring_atom, Permutation_map, Permutation_sym, order.
Qed.

(* When nothing else applies, decides whether a tree is empty. *)
Definition decide_a_tree (q : sequent) : option move :=
  let ends a := match a with TreeOf _ stop root => [(root, stop)] | _ => [] end in
  let? (root, stop) :=
    find (fun p => negb (same (fst p) (snd p) || differ (left_facts q) (fst p) (snd p)))
         (flat_map ends (left_atoms q) ++ maybe_held q) in
  split_cases root stop q.

Definition choose_move (q : sequent) : option move :=
  use_fact q otherwise tidy q otherwise meet_fact q otherwise meet_atom q otherwise decide_a_tree q.

Theorem choose_move_justifies q : justifies (choose_move q) q.
Proof.
  repeat apply either;
    auto using use_fact_justifies, tidy_justifies, meet_fact_justifies, meet_atom_justifies.
  unfold decide_a_tree. destruct (find _ _) as [[] |]; [apply split_cases_justifies | easy].
Qed.
