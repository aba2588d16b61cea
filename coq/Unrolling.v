(* Unroll-list: to prove an entailment for every segment, prove it for those of no cell and of two.

   Give the two-cell segment an unknown middle address. Only a segment on the right can take that
   cell, and it runs through both. Any other cells from the same start to the same end serve it as
   well, unless they contain its stop. They do not: with the stop as the middle address, the other
   atoms on the right would take what they took before, and leave the segment its own stop. *)
From Coq Require Import Lia.
From Surefoot Require Export Inferences.

Lemma fresh_above (l : list Z) : exists top, forall v, (top <= v)%Z -> ~ In v l.
Proof.
  induction l as [| a l [top beyond]]; [now exists 0%Z |]. exists (Z.max top (a + 1)).
  intros v large [|]; [lia | apply (beyond v); trivial; lia].
Qed.

Lemma star_owner {A} (P : A -> heap -> Prop) l h c : star P l h -> In c h ->
  exists a rest g k, Permutation l (a :: rest) /\ Permutation h (g ++ k) /\ In c g /\
                     P a g /\ star P rest k.
Proof.
  induction 1 as [| a l h h1 h2 split ? ? IH]; [easy |]. rewrite split at 1.
  intros [| (b & rest & g & k & same & ? & ? & ? & ?)%IH]%in_app_iff; [exists a, l, h1, h2; easy |].
  exists b, (a :: rest), g, (h1 ++ k).
  repeat split; trivial; [| heaps | now apply star_cons with h1 k].
  rewrite same. constructor.
Qed.

Section Links.
Context (link : N) (junk : Z).

(* A cell whose other fields lead nowhere. *)
Definition linked (a b : Z) : cell :=
  make_cell a [link] (fun n => if (n =? link)%N then b else junk).

Lemma linked_link a b : field (linked a b) link = Some b.
Proof. unfold linked. rewrite make_cell_field, N.eqb_refl; auto using in_eq. Qed.

Lemma linked_fields a b name v :
  field (linked a b) name = Some v -> v = b /\ name = link \/ v = junk.
Proof. intros ->%make_cell_only. destruct (N.eqb_spec name link); auto. Qed.

Lemma splice names stop first middle last roots h : forest names stop roots h ->
  middle <> stop -> junk <> stop -> uses h junk = 0 -> (forall v, uses h v <= 1) ->
  In (linked middle last) h -> ~ In middle roots ->
  (forall c, In c h ->
    c = linked first middle \/ c = linked middle last \/ ~ In middle (contents c)) ->
  exists rest, Permutation h (linked first middle :: linked middle last :: rest) /\
    forall g, forest [link] last [first] g -> uses g stop = 0 ->
      forest names stop roots (g ++ rest).
Proof.
  intros grown ? ?.
  induction grown as [| roots h _ IH | c children roots h below ? fields split subtrees IH];
    intros dangling once inside hidden kinds; [easy | |].
  { destruct IH as (rest & ? & ?); auto using in_cons. exists rest. auto using forest_leaf. }
  assert (once' : forall v, uses below v <= 1) by (intros v; count_at v).
  assert (dangling' : uses below junk = 0) by count_at junk.
  apply not_in_cons in hidden as [apart hidden]. rewrite split in inside.
  destruct inside as [-> | inside]; [easy |].
  destruct (in_dec Z.eq_dec middle children) as [child | no_child].
  2: { destruct IH as (rest & ? & spliced); trivial; [rewrite in_app_iff; tauto | |].
       - intros d ?. apply kinds. rewrite split. now right.
       - exists (c :: rest). split; [heaps |]. intros g ? ?.
         apply forest_node with children (g ++ rest); auto. heaps. }
  clear IH. destruct (kinds c) as [-> | [-> | unrelated]]; [rewrite split; now left | | easy |].
  2: { destruct unrelated. clear - fields child.
       induction fields; [easy |]. destruct child as [<- |]; eauto using nth_error_In. }
  assert (names = [link] /\ children = [middle]) as [-> ->].
  { pose proof (forest_roots _ _ _ _ junk subtrees ltac:(trivial)) as no_junk.
    pose proof (forest_roots _ _ _ _ middle subtrees ltac:(trivial)) as one_middle.
    specialize (once' middle). clear - fields child no_junk one_middle once' dangling'.
    destruct fields as [| ? ? ? ? [[-> ->] | ->]%linked_fields fields];
      [easy | | exfalso; revert no_junk; count_at junk].
    destruct fields as [| ? ? ? ? [[-> ->] | ->]%linked_fields _]; [easy | exfalso..];
      [revert one_middle; count_at middle | revert no_junk; count_at junk]. }
  apply (forest_at below _ _ (linked middle last) [last]) in subtrees as (rest & ? & ?);
    auto using incl_refl.
  - exists rest. split; [heaps |]. intros g segment ?. now apply forest_append with (1 := segment).
  - now apply once_functional.
  - repeat constructor. apply linked_link.
Qed.

End Links.

Definition mentioned (s : valuation) (a : spatial) : list Z :=
  match a with
  | PointsTo root _ => [value s root]
  | TreeOf _ stop root => [value s root; value s stop]
  end.

Lemma two_cells_suffice s η π link first last Π' Σ' g others :
  forest [link] last [first] g -> first <> last -> fits s η π (g ++ others) ->
  (forall junk middle,
     let h := linked link junk first middle :: linked link junk middle last :: others in
     middle <> last -> fits s η π h -> Forall (pure_holds s) Π' /\ star (spatial_holds s) Σ' h) ->
  Forall (pure_holds s) Π' /\ star (spatial_holds s) Σ' (g ++ others).
Proof.
  intros segment differs fit two.
  pose proof (forest_roots _ _ _ _ first segment differs) as starts.
  rewrite tally_cons, tally_nil in starts. unfold hit in starts. rewrite Z.eqb_refl in starts.
  destruct (fresh_above ((0%Z :: first :: last :: reserved s η π ++ map address others) ++
                         flat_map contents others ++ flat_map (mentioned s) Σ')) as [middle fresh].
  pose (junk := (middle + 1)%Z). specialize (two junk). cbv zeta in two.
  assert (unused : forall v, (middle <= v)%Z -> v <> 0%Z /\ v <> first /\ v <> last /\
                                                tally (reserved s η π) v = 0 /\ uses others v = 0).
  { intros v new%fresh. rewrite tally_in in new. revert new. unfold uses. clear. count_at v. }
  assert (unnamed : forall v a, (middle <= v)%Z -> In a Σ' -> ~ In v (mentioned s a)).
  { intros v a new%fresh ? ?. apply new. rewrite !in_app_iff, !in_flat_map. eauto. }
  assert (unstored : forall c, In c others -> ~ In middle (contents c)).
  { intros c ? ?. apply (fresh middle); [lia |]. rewrite !in_app_iff, !in_flat_map. eauto. }
  pose proof (unused middle ltac:(lia)) as new_middle.
  pose proof (unused junk ltac:(lia)) as new_junk.
  clear fresh unused.
  assert (shorter : forall v, v <> first ->
            0 < uses g v \/ v = middle ->
              fits s η π (linked link junk first v :: linked link junk v last :: others)).
  { clear two unnamed unstored. intros v ? origin. apply fits_iff. intros x.
    unfold linked, make_cell.
    destruct (Z.eq_dec x first) as [-> |]; [clear new_middle new_junk; count_at first |].
    destruct (Z.eq_dec x v) as [-> | elsewhere]; [| clear - fit elsewhere n; count_at x].
    clear new_junk starts.
    destruct origin as [| ->]; [clear new_middle; count_at v | count_at middle]. }
  pose proof (shorter middle ltac:(tauto) ltac:(tauto)) as fit_two.
  destruct (two middle) as [pure spatial]; [tauto | trivial |]. split; trivial.
  apply star_owner with (c := linked link junk middle last) in spatial
    as (a & rest & t & k & order & split & inside & owner & framed); [| cbn; auto].
  assert (listed : In a Σ') by (rewrite order; now left).
  pose proof (unnamed middle a ltac:(lia) listed) as not_middle.
  pose proof (unnamed junk a ltac:(lia) listed) as not_junk.
  destruct a as [root fields | names stop root]; cbn in not_middle, not_junk.
  { apply points_to_iff in owner as (c & -> & same & _). destruct inside as [-> | []]. cbn in same.
    lia. }
  apply tree_iff in owner. pose proof (forest_stop _ _ _ _ owner) as avoided.
  apply (splice link junk _ _ first middle last) in owner as (t' & split' & spliced);
    [| lia | lia | | | trivial | cbn; lia |].
  2: { clear - split new_junk. unfold linked, make_cell in *. count_at junk. }
  2: { clear - split fit_two. intros v. count_at v. }
  2: { intros c within. apply (incl_split _ _ _ _ split (incl_refl _)) in within as [| [|]]; auto. }
  destruct (PeanoNat.Nat.eq_dec (uses g (value s stop)) 0) as [| intrudes].
  { apply star_perm with (1 := Permutation_sym order), star_cons with (g ++ t') k;
      [heaps | | trivial].
    now apply tree_iff, spliced. }
  exfalso. assert (remains : Permutation others (t' ++ k)) by heaps.
  assert (later : value s stop <> first).
  { clear - split' avoided. unfold linked, make_cell in *. count_at (value s stop). }
  pose proof (shorter _ later ltac:(lia)) as fit_stop.
  destruct (two (value s stop)) as [_ spatial]; trivial.
  { pose proof (forest_stop _ _ _ _ segment). congruence. }
  apply star_perm with (1 := order), star_cons_iff in spatial
    as (u & k' & split'' & avoids%tree_iff%forest_stop & framed').
  apply (star_precise _ _ _ _ (fits_functional _ _ _ _ fit_stop) framed) in framed'.
  - clear - framed' split'' avoids remains later fit_stop. unfold linked, make_cell in *.
    count_at (value s stop).
  - do 2 apply incl_tl. apply (incl_split _ _ _ _ remains), incl_refl.
  - apply (incl_split _ _ _ _ split''), incl_refl.
Qed.

Theorem unroll_list η π Π Σ Π' Σ' link a b :
  entails η π (Equal a b :: Π) Σ Π' Σ' /\
  (forall x, entails η π (Unequal a b :: Unequal b x :: Π)
                     (PointsTo a [(link, x)] :: PointsTo x [(link, b)] :: Σ) Π' Σ') <->
  entails η π Π (ls link a b :: Σ) Π' Σ'.
Proof.
  assert (one : forall s e f c, spatial_holds s (PointsTo e [(link, f)]) [c] <->
                                address c = value s e /\ field c link = Some (value s f)).
  { intros. rewrite points_to_iff. split.
    - intros (? & [= <-] & ? & all). split; trivial. apply (all (link, f)). now left.
    - intros []. exists c. repeat split; trivial. now intros ? [<- | []]. }
  split.
  - intros [none two] s h fit pure spatial. destruct (Z.eq_dec (value s a) (value s b)).
    { apply none; [trivial | now constructor | now apply star_empty_tree in spatial]. }
    apply star_cons_iff in spatial as (g & others & split & segment%tree_iff & rest).
    destruct (two_cells_suffice s η π link _ _ Π' Σ' g others segment) as [? spatial];
      [trivial | fitting | | split; trivial; now apply star_heap with (1 := spatial)].
    cbv zeta. intros junk middle ? ?.
    apply (two (Val middle)); [trivial | repeat constructor; cbn; auto |].
    do 2 (eapply (star_cons _ _ _ _ [_]); [cbn; reflexivity | apply one; auto using linked_link |]).
    trivial.
  - intros conclusion. split; [intros s h ? ? ? | intros x s h ? ? spatial]; facts;
      apply conclusion; try easy; [now apply star_empty_tree |].
    apply star_cons_iff in spatial as (g & ? & ? & first & (k & l & ? & second & ?)%star_cons_iff).
    destruct (proj1 (points_to_iff _ _ _ _) first) as (c & -> & _).
    destruct (proj1 (points_to_iff _ _ _ _) second) as (d & -> & _).
    apply one in first as [start ?], second as [next ?].
    apply star_cons with [c; d] l; [heaps | | trivial]. apply tree_iff. rewrite <- start.
    apply forest_node with [address d] [d]; [lia | repeat constructor; now rewrite next | easy |].
    apply forest_node with [value s b] [];
      [lia | now repeat constructor | easy | repeat constructor].
Qed.
