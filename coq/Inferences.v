(* The inferences of Berdine, Calcagno and O'Hearn, in the form that Tuerk and Gordon give them.
   Each is stated as "premise <-> conclusion", about the first members of the lists; [reorder]
   brings others there. Unroll-list has a file of its own. *)
From Coq Require Import Lia.
From Surefoot Require Export Forests.

Ltac facts := repeat first [rewrite Forall_cons_iff in * | progress cbn [pure_holds value] in *].

Theorem reorder η π Π Σ Π' Σ' η2 π2 Π2 Σ2 Π2' Σ2' :
  Permutation η η2 -> Permutation π π2 -> Permutation Π Π2 -> Permutation Σ Σ2 ->
  Permutation Π' Π2' -> Permutation Σ' Σ2' -> entails η2 π2 Π2 Σ2 Π2' Σ2' -> entails η π Π Σ Π' Σ'.
Proof.
  intros cells pairs ? ? ?%Permutation_sym ?%Permutation_sym premise s h fit ? ?.
  assert (moved : forall l k, Permutation l k -> Forall (pure_holds s) l -> Forall (pure_holds s) k)
    by now intros l k <-.
  destruct (premise s h); [| | | split]; eauto using star_perm.
  unfold fits, reserved in *. now rewrite <- cells, <- pairs.
Qed.

(* P holds of every model of the left-hand side. *)
Definition left_implies η π Π Σ (P : valuation -> heap -> Prop) : Prop :=
  forall s h, fits s η π h -> Forall (pure_holds s) Π -> star (spatial_holds s) Σ h -> P s h.

(* The side condition of Append-list: the address is nil, or is taken. *)
Definition anchored η π Π Σ (e : expression) : Prop := left_implies η π Π Σ (fun s h =>
  0 < hit 0 (value s e) + tally (reserved s η π) (value s e) + uses h (value s e)).

Section Rules.
Context (η : list expression) (π : list (expression * expression)).

Lemma implied_fact Π Σ Π' Σ' p : left_implies η π Π Σ (fun s _ => pure_holds s p) ->
  entails η π (p :: Π) Σ Π' Σ' <-> entails η π Π Σ Π' Σ'.
Proof. intros implied; split; intros premise s h ? ? ?; apply premise; facts; intuition eauto. Qed.

Lemma implied_goal Π Σ Π' Σ' p : left_implies η π Π Σ (fun s _ => pure_holds s p) ->
  entails η π Π Σ Π' Σ' <-> entails η π Π Σ (p :: Π') Σ'.
Proof.
  intros implied; split; intros premise s h ? ? ?; destruct (premise s h); facts; intuition eauto.
Qed.

Lemma star_empty_tree s names stop root Σ h : value s root = value s stop ->
  star (spatial_holds s) (TreeOf names stop root :: Σ) h <-> star (spatial_holds s) Σ h.
Proof.
  intros same. split.
  - intros (g & k & split & ->%empty_tree & ?)%star_cons_iff; trivial. now apply star_heap with k.
  - intros. apply star_cons with [] h; trivial. now apply empty_tree.
Qed.

(* A tree whose root cannot be allocated is empty. *)
Lemma barred_tree Π Σ Π' Σ' names stop root :
  (forall s, 0 < hit 0 (value s root) + tally (reserved s η π) (value s root)) ->
  entails η π (Equal root stop :: Π) Σ Π' Σ' <-> entails η π Π (TreeOf names stop root :: Σ) Π' Σ'.
Proof.
  intros barred; split; intros premise s h fit pure spatial.
  - assert (value s root = value s stop).
    { apply star_cons_iff in spatial as (g & k & ? & first & _).
      pose proof (tree_root _ _ _ _ _ first).
      generalize (barred s). count_at (value s root). }
    apply premise; [trivial | now constructor | now apply star_empty_tree in spatial].
  - facts. apply premise; try easy. now apply star_empty_tree.
Qed.

Context (Π : list pure) (Σ : list spatial) (Π' : list pure) (Σ' : list spatial).

(** * RemoveTrivial, Hypothesis, Axiom and Inconsistent *)

Theorem remove_trivial_eq_left e : entails η π Π Σ Π' Σ' <-> entails η π (Equal e e :: Π) Σ Π' Σ'.
Proof. symmetry. now apply implied_fact. Qed.

Theorem remove_trivial_eq_right e : entails η π Π Σ Π' Σ' <-> entails η π Π Σ (Equal e e :: Π') Σ'.
Proof. now apply implied_goal. Qed.

Theorem remove_trivial_tree_left names e :
  entails η π Π Σ Π' Σ' <-> entails η π Π (TreeOf names e e :: Σ) Π' Σ'.
Proof. split; intros premise s h; specialize (premise s h); now rewrite star_empty_tree in *. Qed.

Theorem remove_trivial_tree_right names e :
  entails η π Π Σ Π' Σ' <-> entails η π Π Σ Π' (TreeOf names e e :: Σ').
Proof. split; intros premise s h; specialize (premise s h); now rewrite star_empty_tree in *. Qed.

Theorem hypothesis p : In p Π -> entails η π Π Σ Π' Σ' <-> entails η π Π Σ (p :: Π') Σ'.
Proof.
  intros inside. apply implied_goal. intros s h _ all _. revert inside. now apply Forall_forall.
Qed.

Theorem axiom : entails η π Π [] [] [].
Proof. now split. Qed.

Theorem inconsistent_unequal e : entails η π (Unequal e e :: Π) Σ Π' Σ'.
Proof. intros s h _ ?. now facts. Qed.

Theorem inconsistent_points_to_nil fields : entails η π Π (PointsTo Nil fields :: Σ) Π' Σ'.
Proof.
  intros s h ? _ (g & k & ? & first & _)%star_cons_iff. pose proof (points_to_root _ _ _ _ first).
  exfalso. count_at 0%Z.
Qed.

Theorem excluded_middle a b :
  entails η π (Equal a b :: Π) Σ Π' Σ' /\ entails η π (Unequal a b :: Π) Σ Π' Σ' <->
  entails η π Π Σ Π' Σ'.
Proof.
  split; [| intros premise; split; intros s h ? ?; facts; now apply premise].
  intros [equal unequal] s h ? ?.
  destruct (Z.eq_dec (value s a) (value s b)); [apply equal | apply unequal]; auto.
Qed.

(** * NIL-NOT-LVAL and Partial *)

Ltac first_atom H :=
  apply star_cons_iff in H as (? & ? & ? & ?first & H);
  first [pose proof (points_to_root _ _ _ _ first) | pose proof (tree_root _ _ _ _ _ first)];
  clear first.

Theorem nil_not_lval_points_to e fields :
  entails η π (Unequal e Nil :: Π) (PointsTo e fields :: Σ) Π' Σ' <->
  entails η π Π (PointsTo e fields :: Σ) Π' Σ'.
Proof. apply implied_fact. intros s h ? _ atoms. first_atom atoms. facts. count_at 0%Z. Qed.

Theorem nil_not_lval_tree names stop e :
  entails η π (Unequal e Nil :: Unequal e stop :: Π) (TreeOf names stop e :: Σ) Π' Σ' <->
  entails η π (Unequal e stop :: Π) (TreeOf names stop e :: Σ) Π' Σ'.
Proof. apply implied_fact. intros s h ? ? atoms. first_atom atoms. facts. count_at 0%Z. Qed.

Theorem partial_points_to_points_to a b f g :
  entails η π (Unequal a b :: Π) (PointsTo a f :: PointsTo b g :: Σ) Π' Σ' <->
  entails η π Π (PointsTo a f :: PointsTo b g :: Σ) Π' Σ'.
Proof.
  apply implied_fact. intros s h ? _ atoms. do 2 first_atom atoms. facts. count_at (value s a).
Qed.

Theorem partial_points_to_tree a fields names stop b :
  entails η π (Unequal a b :: Unequal b stop :: Π) (PointsTo a fields :: TreeOf names stop b :: Σ)
    Π' Σ' <->
  entails η π (Unequal b stop :: Π) (PointsTo a fields :: TreeOf names stop b :: Σ) Π' Σ'.
Proof.
  apply implied_fact. intros s h ? ? atoms. do 2 first_atom atoms. facts. count_at (value s a).
Qed.

Theorem partial_tree_tree m y a n z b :
  entails η π (Unequal a b :: Unequal a y :: Unequal b z :: Π) (TreeOf m y a :: TreeOf n z b :: Σ)
    Π' Σ' <->
  entails η π (Unequal a y :: Unequal b z :: Π) (TreeOf m y a :: TreeOf n z b :: Σ) Π' Σ'.
Proof.
  apply implied_fact. intros s h ? ? atoms. do 2 first_atom atoms. facts. count_at (value s a).
Qed.

Theorem unroll_nil_list link e :
  entails η π (Equal Nil e :: Π) Σ Π' Σ' <-> entails η π Π (ls link Nil e :: Σ) Π' Σ'.
Proof. apply barred_tree. intros s. count_at 0%Z. Qed.

Theorem unroll_precond_list link a b : In a η ->
  entails η π (Equal a b :: Π) Σ Π' Σ' <-> entails η π Π (ls link a b :: Σ) Π' Σ'.
Proof.
  intros inside. apply barred_tree. intros s. apply (in_map (value s)), tally_in in inside.
  unfold reserved. rewrite tally_app. lia.
Qed.

(** * Rules that trade an atom on the left for reserved addresses *)

Lemma trade_down η1 π1 a b rest :
  (forall s g, spatial_holds s a g -> forall x, tally (reserved s η1 π1) x <= uses g x) ->
  (forall s g h k, fits s η π (g ++ h) -> Forall (pure_holds s) Π -> spatial_holds s a g ->
     star (spatial_holds s) Σ h -> star (spatial_holds s) rest k -> spatial_holds s b (g ++ k)) ->
  entails (η1 ++ η) (π1 ++ π) Π Σ Π' (rest ++ Σ') -> entails η π Π (a :: Σ) Π' (b :: Σ').
Proof.
  intros roots joined premise s whole fit pure (g & h & ? & first & others)%star_cons_iff.
  specialize (roots s g first).
  destruct (premise s h) as [? (k & l & ? & ? & ?)%star_app]; trivial; [fitting |].
  split; trivial. apply star_cons with (g ++ k) l; [heaps | | trivial].
  apply joined with h; trivial. fitting.
Qed.

Lemma trade_up η1 π1 a b rest :
  (forall s, Forall (pure_holds s) Π -> fits s η1 π1 [] -> exists g, spatial_holds s a g /\
     (forall x, uses g x = tally (reserved s η1 π1) x) /\
     forall whole part, functional whole -> incl g whole -> incl part whole ->
       spatial_holds s b part ->
       exists k, Permutation part (g ++ k) /\ star (spatial_holds s) rest k) ->
  entails η π Π (a :: Σ) Π' (b :: Σ') -> entails (η1 ++ η) (π1 ++ π) Π Σ Π' (rest ++ Σ').
Proof.
  intros least conclusion s h fit pure others.
  destruct (least s pure) as (g & first & roots & parted); [fitting |].
  assert (larger : fits s η π (g ++ h)) by fitting.
  destruct (conclusion s _ larger pure) as [? (part & l & split & wanted & ?)%star_cons_iff];
    [now apply star_cons with g h |].
  apply (parted (g ++ h)) in wanted as (k & ? & ?);
    [| eauto using fits_functional | auto with datatypes
     | apply (incl_split _ _ _ _ split), incl_refl].
  split; trivial. apply star_app. exists k, l. split; [heaps | easy].
Qed.

Lemma frame_down η1 π1 a b :
  (forall s g, spatial_holds s a g ->
     spatial_holds s b g /\ forall x, tally (reserved s η1 π1) x <= uses g x) ->
  entails (η1 ++ η) (π1 ++ π) Π Σ Π' Σ' -> entails η π Π (a :: Σ) Π' (b :: Σ').
Proof.
  intros weaker. apply (trade_down η1 π1 a b []); [apply weaker |].
  intros s g h k _ _ first _ ->%star_nil_iff. rewrite app_nil_r. now apply weaker.
Qed.

Lemma frame_up η1 π1 a b :
  (forall s, exists g, spatial_holds s a g /\ spatial_holds s b g /\
                       forall x, uses g x = tally (reserved s η1 π1) x) ->
  entails η π Π (a :: Σ) Π' (b :: Σ') -> entails (η1 ++ η) (π1 ++ π) Π Σ Π' Σ'.
Proof.
  intros least. apply (trade_up η1 π1 a b []). intros s _ _. destruct (least s) as (g & ? & ? & ?).
  exists g. repeat split; trivial. intros. exists []. rewrite app_nil_r.
  split; [eauto using spatial_precise | constructor].
Qed.

Lemma some_cell s e fields :
  NoDup (map fst fields) -> exists c, spatial_holds s (PointsTo e fields) [c].
Proof.
  intros distinct.
  assert (exists f, forall p, In p fields -> f (fst p) = value s (snd p)) as [f agrees].
  { induction fields as [| p l IH]; [now exists (fun _ => 0%Z) |].
    apply NoDup_cons_iff in distinct as [new [f agrees]%IH].
    exists (fun n => if (n =? fst p)%N then value s (snd p) else f n).
    intros q [-> | inside]; [now rewrite N.eqb_refl |].
    destruct (N.eqb_spec (fst q) (fst p)) as [same |]; auto. destruct new. rewrite <- same.
    now apply in_map. }
  exists (make_cell (value s e) (map fst fields) f). apply points_to_iff. eexists. repeat split.
  intros p inside. rewrite make_cell_field, agrees; auto using in_map.
Qed.

Lemma fewer_fields s e fields wanted g :
  incl wanted fields -> spatial_holds s (PointsTo e fields) g ->
    spatial_holds s (PointsTo e wanted) g.
Proof. rewrite !points_to_iff. intros ? (c & ? & ? & ?). eauto 6. Qed.

(* The least tree: nothing, or one cell. *)
Lemma some_tree s names stop root : exists g, spatial_holds s (TreeOf names stop root) g /\
  (forall x, uses g x = tally (reserved s [] [(root, stop)]) x) /\
  (value s root = value s stop /\ g = [] \/
   exists c, g = [c] /\ address c = value s root /\
     has_fields c names (map (fun _ => value s stop) names)).
Proof.
  destruct (Z.eq_dec (value s root) (value s stop)).
  { exists []. split; [now apply empty_tree | split; [intros x; count_at x | auto]]. }
  pose (c := make_cell (value s root) names (fun _ => value s stop)).
  assert (fields : has_fields c names (map (fun _ => value s stop) names)).
  { rewrite <- (map_id names) at 1. apply has_fields_map. intros. now apply make_cell_field. }
  exists [c]. split; [| split; [intros x; unfold c, make_cell; count_at x | eauto]].
  apply tree_iff, (forest_node _ _ c _ [] _ []) with (2 := fields); trivial.
  rewrite app_nil_r. now apply forest_leaves, Forall_map, Forall_forall.
Qed.

(* This one loses information: see [frame_base_is_one_way] in Examples.v. *)
Theorem frame_base a : entails η π Π Σ Π' Σ' -> entails η π Π (a :: Σ) Π' (a :: Σ').
Proof. apply (frame_down [] []). split; trivial. intros x. count_at x. Qed.

Lemma frame_points_to_down e fields wanted : incl wanted fields ->
  entails (e :: η) π Π Σ Π' Σ' ->
  entails η π Π (PointsTo e fields :: Σ) Π' (PointsTo e wanted :: Σ').
Proof.
  intros within. apply (frame_down [e] []). intros s g first. split; [eauto using fewer_fields |].
  pose proof (points_to_root _ _ _ _ first). intros x. count_at x.
Qed.

Theorem frame_points_to e fields wanted : incl wanted fields -> NoDup (map fst fields) ->
  entails (e :: η) π Π Σ Π' Σ' <->
  entails η π Π (PointsTo e fields :: Σ) Π' (PointsTo e wanted :: Σ').
Proof.
  intros within distinct. split; [now apply frame_points_to_down | apply (frame_up [e] [])].
  intros s. destruct (some_cell s e _ distinct) as [c first]. exists [c].
  repeat split; eauto using fewer_fields. pose proof (points_to_root _ _ _ _ first). intros x.
  count_at x.
Qed.

Theorem frame_tree names stop e : entails η ((e, stop) :: π) Π Σ Π' Σ' <->
  entails η π Π (TreeOf names stop e :: Σ) Π' (TreeOf names stop e :: Σ').
Proof.
  split; [apply (frame_down [] [(e, stop)]); eauto using tree_root |].
  apply (frame_up [] [(e, stop)]).
  intros s. destruct (some_tree s names stop e) as (g & ? & ? & _). eauto.
Qed.

(* Unrolls any tree on the right whose root is a cell on the left; [links] are its fields. *)
Section UnrollRight.
Context (e stop : expression) (fields links : list (N * expression)) (within : incl links fields).
Context (root_is_node :
  forall s, Forall (pure_holds s) Π -> value s e <> 0%Z -> value s e <> value s stop).

Lemma node_fields s c : spatial_holds s (PointsTo e fields) [c] ->
  address c = value s e /\ has_fields c (map fst links) (map (value s) (map snd links)).
Proof. intros (? & [= <-] & ? & ?)%points_to_iff. rewrite map_map, has_fields_map. auto. Qed.

Lemma unroll_right_down :
  entails (e :: η) π Π Σ Π' (map (TreeOf (map fst links) stop) (map snd links) ++ Σ') ->
  entails η π Π (PointsTo e fields :: Σ) Π' (TreeOf (map fst links) stop e :: Σ').
Proof.
  apply (trade_down [e] []).
  - intros s g first x. pose proof (points_to_root _ _ _ _ first). count_at x.
  - intros s g h k fit pure first _ subtrees%trees_iff.
    destruct (proj1 (points_to_iff _ _ _ _) first) as (c & -> & _).
    apply node_fields in first as [root children]. apply tree_iff. rewrite <- root.
    apply forest_node with (2 := children) (below := k); [| easy | now rewrite app_nil_r].
    rewrite root. apply root_is_node; trivial. count_at 0%Z.
Qed.

Theorem unroll_right_tree : NoDup (map fst fields) ->
  entails (e :: η) π Π Σ Π' (map (TreeOf (map fst links) stop) (map snd links) ++ Σ') <->
  entails η π Π (PointsTo e fields :: Σ) Π' (TreeOf (map fst links) stop e :: Σ').
Proof.
  intros distinct. split; [apply unroll_right_down | apply (trade_up [e] [])].
  intros s pure fit. destruct (some_cell s e _ distinct) as [c first]. exists [c].
  destruct (node_fields s c first) as [root children].
  repeat split; [trivial | intros x; count_at x |].
  intros whole part ? ? ? tree%tree_iff. rewrite <- root in tree.
  apply (forest_at whole) with (5 := children) in tree as (k & ? & subtrees); auto using in_eq.
  - exists k. rewrite app_nil_r in subtrees. now rewrite trees_iff.
  - rewrite root. apply root_is_node; trivial. count_at 0%Z.
Qed.

End UnrollRight.

Theorem unroll_right_list link a b stop fields :
  In (Unequal a stop) Π -> In (link, b) fields -> NoDup (map fst fields) ->
  entails (a :: η) π Π Σ Π' (ls link b stop :: Σ') <->
  entails η π Π (PointsTo a fields :: Σ) Π' (ls link a stop :: Σ').
Proof.
  intros differs ? ?.
  apply (unroll_right_tree a stop fields [(link, b)]); auto using incl_cons, incl_nil_l.
  intros s pure _. exact (proj1 (Forall_forall _ _) pure _ differs).
Qed.

Theorem unroll_right_bin_tree l r e a b fields :
  In (l, a) fields -> In (r, b) fields -> NoDup (map fst fields) ->
  entails (e :: η) π Π Σ Π' (bin_tree l r a :: bin_tree l r b :: Σ') <->
  entails η π Π (PointsTo e fields :: Σ) Π' (bin_tree l r e :: Σ').
Proof.
  intros. apply (unroll_right_tree e Nil fields [(l, a); (r, b)]); auto using incl_cons, incl_nil_l.
Qed.

Lemma append_list_down link a b c : anchored η π Π Σ c ->
  entails η ((a, b) :: π) Π Σ Π' (ls link b c :: Σ') ->
  entails η π Π (ls link a b :: Σ) Π' (ls link a c :: Σ').
Proof.
  intros anchor. apply (trade_down [] [(a, b)] _ _ [ls link b c]); [eauto using tree_root |].
  intros s g h k fit pure first%tree_iff others rest%(trees_iff s [link] c [b]).
  apply tree_iff, forest_append with (1 := first); trivial.
  assert (smaller : fits s η π h) by fitting.
  generalize (anchor s h smaller pure others). count_at (value s c).
Qed.

Theorem append_list link a b c : In (Unequal a c) Π -> anchored η π Π Σ c ->
  entails η ((a, b) :: π) Π Σ Π' (ls link b c :: Σ') <->
  entails η π Π (ls link a b :: Σ) Π' (ls link a c :: Σ').
Proof.
  intros differs anchor.
  split; [now apply append_list_down | apply (trade_up [] [(a, b)] _ _ [ls link b c])].
  intros s pure _. apply (proj1 (Forall_forall _ _) pure) in differs.
  destruct (some_tree s [link] b a) as (g & ? & ? & shape). exists g. repeat split; trivial.
  intros whole part ? ? ? tree%tree_iff. setoid_rewrite (trees_iff s [link] c [b]). cbn in *.
  destruct shape as [[<- ->] | (d & -> & root & fields)]; [now exists part |].
  rewrite <- root in *. apply (forest_at whole) with (5 := fields) in tree; auto using in_eq.
Qed.

End Rules.

(** * Substitution *)

Section Substitution.
Context (x : N) (e : expression).

Definition put (a : expression) : expression :=
  match a with Var y => if (y =? x)%N then e else a | Val _ => a end.

Definition put_pair (p : expression * expression) := (put (fst p), put (snd p)).

Definition put_pure (p : pure) : pure :=
  match p with Equal a b => Equal (put a) (put b) | Unequal a b => Unequal (put a) (put b) end.

Definition put_spatial (a : spatial) : spatial :=
  match a with
  | PointsTo root fields => PointsTo (put root) (map (fun f => (fst f, put (snd f))) fields)
  | TreeOf names stop root => TreeOf names (put stop) (put root)
  end.

Lemma put_meaning s s' : (forall a, value s (put a) = value s' a) ->
  (forall η π h, fits s (map put η) (map put_pair π) h <-> fits s' η π h) /\
  (forall Π, Forall (pure_holds s) (map put_pure Π) <-> Forall (pure_holds s') Π) /\
  (forall Σ h, star (spatial_holds s) (map put_spatial Σ) h <-> star (spatial_holds s') Σ h).
Proof.
  intros same. split; [| split]; intros.
  - unfold fits. replace (reserved s _ _) with (reserved s' η π); [easy |]. unfold reserved.
    rewrite !flat_map_concat_map, !map_map. f_equal; [now apply map_ext | f_equal].
    apply map_ext. intros p. cbn. now rewrite !same.
  - rewrite Forall_map. split; apply Forall_impl; intros []; cbn; now rewrite !same.
  - assert (atom : forall a, spatial_holds s (put_spatial a) = spatial_holds s' a).
    { intros []; cbn; rewrite !same, ?map_map; trivial. do 2 f_equal. apply map_ext. intros.
      apply same. }
    rewrite star_map. split; apply star_mono; intros a g; now rewrite atom.
Qed.

Theorem substitution η π Π Σ Π' Σ' :
  entails (map put η) (map put_pair π) (map put_pure Π) (map put_spatial Σ)
          (map put_pure Π') (map put_spatial Σ') <->
  entails η π (Equal (Var x) e :: Π) Σ Π' Σ'.
Proof.
  split; intros given s h.
  - intros ? [equal ?]%Forall_cons_iff ?. specialize (given s h).
    destruct (put_meaning s s) as (fit & pure & spatial).
    { intros [y |]; cbn; trivial. now destruct (N.eqb_spec y x) as [-> |]. }
    rewrite fit, !pure, !spatial in given. auto.
  - pose (s' y := value s (put (Var y))).
    destruct (put_meaning s s') as (-> & pure & spatial); [now intros [] |].
    rewrite !pure, !spatial. intros. apply given; trivial. constructor; trivial.
    unfold s', put; cbn. rewrite N.eqb_refl. destruct e as [y |]; cbn; trivial.
    now destruct (y =? x)%N.
Qed.

End Substitution.
