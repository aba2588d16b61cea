(* The heaps of cells, trees and list segments. *)
From Coq Require Import Lia.
From Surefoot Require Export Semantics Sequents.

(** * Counting addresses *)

Definition hit (a x : Z) : nat := if (a =? x)%Z then 1 else 0.

Fixpoint tally (l : list Z) (x : Z) : nat :=
  match l with [] => 0 | a :: rest => hit a x + tally rest x end.

Definition uses (h : heap) : Z -> nat := tally (map address h).

Lemma tally_nil x : tally [] x = 0.
Proof. reflexivity. Qed.

Lemma tally_cons a l x : tally (a :: l) x = hit a x + tally l x.
Proof. reflexivity. Qed.

Lemma tally_app l k x : tally (l ++ k) x = tally l x + tally k x.
Proof. induction l; cbn; lia. Qed.

Lemma tally_perm l k x : Permutation l k -> tally l x = tally k x.
Proof. induction 1; cbn; lia. Qed.

Lemma tally_in l x : In x l <-> 0 < tally l x.
Proof.
  induction l as [| a l IH]; cbn; [lia |]. rewrite IH. unfold hit. destruct (Z.eqb_spec a x); lia.
Qed.

Lemma tally_distinct l : NoDup l <-> forall x, tally l x <= 1.
Proof.
  assert (same : forall x, count_occ Z.eq_dec l x = tally l x).
  { induction l as [| a l IH]; intros x; cbn; trivial. rewrite IH. unfold hit.
    now destruct (Z.eq_dec a x), (Z.eqb_spec a x). }
  rewrite (NoDup_count_occ Z.eq_dec). now setoid_rewrite same.
Qed.

Lemma uses_nil x : uses [] x = 0.
Proof. reflexivity. Qed.

Lemma uses_cons c h x : uses (c :: h) x = hit (address c) x + uses h x.
Proof. reflexivity. Qed.

Lemma uses_app g h x : uses (g ++ h) x = uses g x + uses h x.
Proof. unfold uses. now rewrite map_app, tally_app. Qed.

Lemma uses_perm g h x : Permutation g h -> uses g x = uses h x.
Proof. intros. now apply tally_perm, Permutation_map. Qed.

Lemma uses_in c h : In c h -> 0 < uses h (address c).
Proof. intros. now apply tally_in, in_map. Qed.

Lemma reserved_nil s x : tally (reserved s [] []) x = 0.
Proof. reflexivity. Qed.

Lemma reserved_cell s e η π x :
  tally (reserved s (e :: η) π) x = hit (value s e) x + tally (reserved s η π) x.
Proof. reflexivity. Qed.

Lemma reserved_pair s a b η π x : tally (reserved s η ((a, b) :: π)) x =
  (if (value s a =? value s b)%Z then 0 else hit (value s a) x) + tally (reserved s η π) x.
Proof. unfold reserved; cbn. rewrite !tally_app. destruct (_ =? _)%Z; cbn; lia. Qed.

Lemma reserved_app s η η' π π' x : tally (reserved s (η ++ η') (π ++ π')) x =
  tally (reserved s η π) x + tally (reserved s η' π') x.
Proof. unfold reserved. rewrite map_app, flat_map_app, !tally_app. lia. Qed.

Lemma fits_iff s η π h :
  fits s η π h <-> forall x, hit 0 x + tally (reserved s η π) x + uses h x <= 1.
Proof.
  unfold fits, uses. rewrite tally_distinct.
  split; intros once x; specialize (once x); rewrite tally_cons, tally_app in *; lia.
Qed.

Global Hint Rewrite tally_nil tally_cons tally_app uses_nil uses_cons uses_app reserved_nil
  reserved_cell reserved_pair reserved_app : tallies.

Lemma hit_cases a x : a = x /\ hit a x = 1 \/ a <> x /\ hit a x = 0.
Proof. unfold hit. destruct (Z.eqb_spec a x); auto. Qed.

(* Proves a goal by counting how often the hypotheses use one address. *)
Ltac count_at v :=
  repeat match goal with
         | H : fits _ _ _ _ |- _ => generalize (proj1 (fits_iff _ _ _ _) H v); clear H
         | H : @Permutation cell _ _ |- _ => generalize (uses_perm _ _ v H); clear H
         | H : forall _ : Z, _ <= _ |- _ => generalize (H v); clear H
         | H : forall _ : Z, @eq nat _ _ |- _ => generalize (H v); clear H
         end;
  autorewrite with tallies; cbn [address value];
  repeat match goal with
         | |- context [(?a =? ?b)%Z] => destruct (Z.eqb_spec a b)
         | |- context [hit ?a ?b] => generalize (hit_cases a b); generalize (hit a b); intro
         end;
  lia.

Ltac fitting := let x := fresh "x" in apply fits_iff; intro x; count_at x.

(** * Cells *)

Definition field (c : cell) (name : N) : option Z := nth_error (contents c) (N.to_nat name).

(* It has at least the named fields. *)
Definition make_cell (a : Z) (names : list N) (f : N -> Z) : cell :=
  Cell a 0 (map (fun i => f (N.of_nat i)) (seq 0 (S (list_max (map N.to_nat names))))).

Lemma make_cell_field a names f name :
  In name names -> field (make_cell a names f) name = Some (f name).
Proof.
  intros inside%(in_map N.to_nat). revert inside. unfold field, make_cell; cbn [contents].
  generalize (map N.to_nat names). intros l inside.
  apply (proj1 (Forall_forall _ _) (proj1 (list_max_le l _) (le_n _))) in inside.
  rewrite nth_error_map, (nth_error_nth' _ 0), seq_nth by (rewrite ?seq_length; lia).
  cbn. do 2 f_equal. lia.
Qed.

Lemma make_cell_only a names f name v : field (make_cell a names f) name = Some v -> v = f name.
Proof.
  unfold field, make_cell; cbn [contents]. rewrite nth_error_map.
  destruct (nth_error _ _) as [i |] eqn:found; [intros [= <-] | easy].
  assert (small : nth_error (seq 0 (S (list_max (map N.to_nat names)))) (N.to_nat name) <> None)
    by congruence.
  rewrite nth_error_Some, seq_length in small. apply (nth_error_nth _ _ 0) in found as <-.
  rewrite seq_nth by trivial. f_equal. lia.
Qed.

Lemma has_fields_map {A} c (name : A -> N) (v : A -> Z) l :
  has_fields c (map name l) (map v l) <-> forall a, In a l -> field c (name a) = Some (v a).
Proof.
  rewrite <- Forall_forall. induction l as [| a l IH]; [split; constructor |].
  split; inversion 1; constructor; trivial; now apply IH.
Qed.

Lemma has_fields_unique c names l : has_fields c names l -> forall k, has_fields c names k -> l = k.
Proof. induction 1; inversion 1; f_equal; auto. congruence. Qed.

Lemma points_to_iff s e fields h : spatial_holds s (PointsTo e fields) h <->
  exists c, h = [c] /\ address c = value s e /\
            forall f, In f fields -> field c (fst f) = Some (value s (snd f)).
Proof.
  split.
  - intros step%holds_unfold. inversion step. exists c. now rewrite <- has_fields_map.
  - intros (c & -> & same & all%has_fields_map). apply holds_fold. rewrite <- same. now constructor.
Qed.

(** * Trees *)

(* Disjoint trees at each of the roots. *)
Inductive forest (names : list N) (stop : Z) : list Z -> heap -> Prop :=
| forest_nil : forest names stop [] []
| forest_leaf roots h : forest names stop roots h -> forest names stop (stop :: roots) h
| forest_node c children roots h below :
  address c <> stop -> has_fields c names children -> Permutation h (c :: below) ->
  forest names stop (children ++ roots) below -> forest names stop (address c :: roots) h.

Section Forest.
Context (names : list N) (stop : Z).

Lemma forest_heap roots h : forest names stop roots h ->
  forall g, Permutation h g -> forest names stop roots g.
Proof.
  induction 1; intros g same;
    [apply Permutation_nil in same as ->; constructor | constructor; auto |].
  apply forest_node with children below; trivial. heaps.
Qed.

Lemma forest_join l g : forest names stop l g ->
  forall k h, forest names stop k h -> forest names stop (l ++ k) (g ++ h).
Proof.
  induction 1; intros k h' more; cbn; [trivial | constructor; auto |].
  apply forest_node with children (below ++ h'); trivial; [heaps | rewrite app_assoc; auto].
Qed.

Lemma forest_star roots h :
  forest names stop roots h <-> star (fun r => holds [] (Tree names) [stop; r]) roots h.
Proof.
  assert (flatten : forall l g, star (fun r => forest names stop [r]) l g -> forest names stop l g).
  { induction 1 as [| r l g g1 g2]; [constructor |].
    apply forest_heap with (g1 ++ g2); [now apply (forest_join [r]) | heaps]. }
  split.
  - induction 1 as [| | c children roots h below ? ? ? _ (g & k & ? & ? & ?)%star_app].
    + constructor.
    + apply star_cons with [] h; trivial. apply holds_fold. constructor.
    + apply star_cons with (c :: g) k; [heaps | | trivial]. apply holds_fold. econstructor; eauto.
  - intros trees. apply flatten. revert trees. apply star_mono. intros r g tree.
    apply (tree (fun n v g =>
      forall r, n = Tree names -> v = [stop; r] -> forest names stop [r] g));
      trivial.
    intros n v k [| | | ? ? c children ? below ? ? ? subtrees |] r' [= ->] [= -> <-];
      [repeat constructor |].
    apply forest_node with children below; trivial. rewrite app_nil_r. apply flatten.
    revert subtrees. apply star_mono. auto.
Qed.

Lemma forest_stop roots h : forest names stop roots h -> uses h stop = 0.
Proof. induction 1; trivial. count_at stop. Qed.

Lemma forest_roots roots h v : forest names stop roots h -> v <> stop -> tally roots v <= uses h v.
Proof.
  induction 1 as [| ? ? ? IH | ? ? ? ? ? ? ? ? ? IH]; intros differs; [easy | |]; revert IH;
    count_at v.
Qed.

Lemma forest_leaves roots : Forall (fun r => r = stop) roots -> forest names stop roots [].
Proof. induction 1; subst; now constructor. Qed.

Lemma forest_cases root roots h : forest names stop (root :: roots) h ->
  root = stop /\ forest names stop roots h \/
  root <> stop /\ exists c children below, address c = root /\ has_fields c names children /\
    Permutation h (c :: below) /\ forest names stop (children ++ roots) below.
Proof. inversion 1; [now left | right; eauto 8]. Qed.

End Forest.

Lemma forest_names names others stop roots h :
  Permutation names others -> forest names stop roots h -> forest others stop roots h.
Proof.
  intros order.
  induction 1 as [| | c children roots h below ? fields ? _ IH]; [now constructor.. |].
  destruct (Permutation_Forall2 order fields) as (moved & same & ?).
  apply forest_node with moved below; trivial. rewrite forest_star in *. revert IH.
  now apply star_perm, Permutation_app_tail.
Qed.

Lemma tree_iff s names stop root h :
  spatial_holds s (TreeOf names stop root) h <-> forest names (value s stop) [value s root] h.
Proof.
  split; [intros ?; now apply forest_star, star_one |]. intros grown. apply holds_fold.
  apply forest_cases in grown
    as [[-> empty] | (? & c & children & below & same & ? & ? & subtrees)].
  - inversion empty. constructor.
  - rewrite app_nil_r in subtrees. apply forest_star in subtrees. rewrite <- same.
    apply unfolds_node with children below; trivial. congruence.
Qed.

Lemma trees_iff s names stop roots h : star (spatial_holds s) (map (TreeOf names stop) roots) h <->
  forest names (value s stop) (map (value s) roots) h.
Proof. now rewrite forest_star, !star_map. Qed.

Lemma empty_tree s names stop root h :
  value s root = value s stop -> spatial_holds s (TreeOf names stop root) h <-> h = [].
Proof.
  intros same. rewrite tree_iff, same. split; [| intros ->; repeat constructor].
  intros [[_ empty] | [? _]]%forest_cases; [now inversion empty | easy].
Qed.

Lemma tree_root s names stop root h : spatial_holds s (TreeOf names stop root) h ->
  forall x, tally (reserved s [] [(root, stop)]) x <= uses h x.
Proof.
  intros [[] | (? & c & ? & ? & ? & _ & ? & _)]%tree_iff%forest_cases v; count_at v.
Qed.

Lemma points_to_root s e fields h :
  spatial_holds s (PointsTo e fields) h -> forall x, uses h x = hit (value s e) x.
Proof. intros (c & -> & <- & _)%points_to_iff x. cbn. lia. Qed.

(* A segment that [stop] is outside of may go in front of any that ends there. *)
Lemma forest_append link middle stop firsts g : forest [link] middle firsts g ->
  forall first roots h, firsts = [first] -> uses g stop = 0 ->
  forest [link] stop (middle :: roots) h -> forest [link] stop (first :: roots) (g ++ h).
Proof.
  induction 1 as [| ? ? empty | c children ? g below ? fields split _ IH];
    intros first more k [= <- ->] outside rest; [now inversion empty |].
  apply forest_node with children (below ++ k); [count_at stop | trivial | heaps |].
  inversion fields as [| ? next ? ? _ none]; inversion none; subst. apply IH; trivial.
  count_at stop.
Qed.

(** * Precision: a formula describes at most one part of a heap *)

Definition functional (whole : heap) : Prop :=
  forall c d, In c whole -> In d whole -> address c = address d -> c = d.

Lemma once_functional h : (forall x, uses h x <= 1) -> functional h.
Proof.
  intros once c d (l & k & ->)%in_split [inside | [| inside]]%in_app_iff same; trivial;
    apply uses_in in inside; rewrite <- same in inside; exfalso; count_at (address c).
Qed.

Lemma fits_functional s η π h : fits s η π h -> functional h.
Proof. intros fit. apply once_functional. intros x. count_at x. Qed.

Lemma incl_split (whole h g k : heap) :
  Permutation h (g ++ k) -> incl h whole -> incl g whole /\ incl k whole.
Proof. intros split within. apply incl_app_inv. intros c. rewrite <- split. apply within. Qed.

(* The root of a tree within the heap is the heap's cell at that address. *)
Lemma forest_at whole names stop c children roots h :
  functional whole -> In c whole -> incl h whole -> address c <> stop ->
    has_fields c names children ->
  forest names stop (address c :: roots) h ->
  exists below, Permutation h (c :: below) /\ forest names stop (children ++ roots) below.
Proof.
  intros unique inside within ? fields
    [[] | (_ & d & others & below & same & fields' & split & ?)]%forest_cases; [easy |].
  apply unique in same as ->; trivial; [| apply within; rewrite split; now left].
  rewrite (has_fields_unique _ _ _ fields _ fields'). eauto.
Qed.

Lemma forest_precise whole names stop roots g : functional whole -> forest names stop roots g ->
  forall h, forest names stop roots h -> incl g whole -> incl h whole -> Permutation g h.
Proof.
  intros unique. induction 1 as [| | c children roots g below ? fields split _ IH]; intros k other.
  - now inversion other.
  - apply forest_cases in other as [[] | []]; [auto | easy].
  - intros [first ?]%(incl_split _ _ [c] _ split) within.
    apply (forest_at whole _ _ c children) in other as (below' & split' & rest); auto using in_eq.
    apply (incl_split _ _ [c] _ split') in within as []. apply IH in rest; trivial. heaps.
Qed.

Lemma spatial_precise whole s a g h :
  functional whole -> spatial_holds s a g -> spatial_holds s a h ->
  incl g whole -> incl h whole -> Permutation g h.
Proof.
  intros unique. destruct a.
  - intros (c & -> & ? & _)%points_to_iff (d & -> & ? & _)%points_to_iff ? ?.
    rewrite (unique c d); auto using in_eq. congruence.
  - rewrite !tree_iff. eauto using forest_precise.
Qed.

Lemma star_precise whole s l g : functional whole -> star (spatial_holds s) l g ->
  forall h, star (spatial_holds s) l h -> incl g whole -> incl h whole -> Permutation g h.
Proof.
  intros unique. induction 1 as [| a l g g1 g2 split first _ IH]; intros k; [now inversion 1 |].
  intros (k1 & k2 & split' & other & rest)%star_cons_iff
         []%(incl_split _ _ _ _ split) []%(incl_split _ _ _ _ split').
  apply (spatial_precise whole _ _ _ _ unique first) in other; trivial. apply IH in rest; trivial.
  heaps.
Qed.
