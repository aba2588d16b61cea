(* The algebra of heaps, and the laws of the least fixed point. *)
From Coq Require Import Lia.
From Surefoot Require Export Definitions.

(** * Rearranging heaps *)

Definition cell_dec (a b : cell) : {a = b} + {a <> b}.
Proof. repeat decide equality. Qed.

Definition occurs (x : cell) (h : heap) : nat := count_occ cell_dec h x.
Definition is_cell (x c : cell) : nat := if cell_dec c x then 1 else 0.

Lemma occurs_nil x : occurs x [] = 0.
Proof. reflexivity. Qed.

Lemma occurs_cons x c h : occurs x (c :: h) = is_cell x c + occurs x h.
Proof. unfold occurs, is_cell. cbn. now destruct (cell_dec c x). Qed.

Lemma occurs_app x g h : occurs x (g ++ h) = occurs x g + occurs x h.
Proof. apply count_occ_app. Qed.

Lemma permutation_occurs g h : Permutation g h <-> forall x, occurs x g = occurs x h.
Proof. apply Permutation_count_occ. Qed.

(* Proves that one heap is a permutation of another, from such hypotheses, by counting cells. *)
Ltac heaps :=
  let x := fresh "x" in
  apply permutation_occurs; intro x;
  repeat match goal with
         | H : @Permutation cell _ _ |- _ =>
           generalize (proj1 (permutation_occurs _ _) H x); clear H
         end;
  clear; repeat first [rewrite occurs_app | rewrite occurs_cons | rewrite occurs_nil]; lia.

Definition allocated (h : heap) (a : Z) : Prop := In a (map address h).

Lemma allocated_dec h a : allocated h a \/ ~ allocated h a.
Proof. destruct (in_dec Z.eq_dec a (map address h)); auto. Qed.

Lemma allocated_split h h1 h2 a :
  Permutation h (h1 ++ h2) -> allocated h a <-> allocated h1 a \/ allocated h2 a.
Proof. intros split. unfold allocated. now rewrite split, map_app, in_app_iff. Qed.

Lemma well_formed_split h h1 h2 : Permutation h (h1 ++ h2) ->
  well_formed h <->
  well_formed h1 /\ well_formed h2 /\ forall a, allocated h1 a -> allocated h2 a -> False.
Proof.
  intros split. unfold well_formed, allocated. rewrite split, map_app, !NoDup_cons_iff, in_app_iff.
  assert (disjoint : forall l k : list Z,
    NoDup (l ++ k) <-> NoDup l /\ NoDup k /\ forall a, In a l -> In a k -> False).
  { induction l as [| x l IH]; intros k; cbn.
    - intuition constructor.
    - rewrite !NoDup_cons_iff, IH, in_app_iff. intuition (subst; eauto). }
  rewrite disjoint. tauto.
Qed.

Lemma well_formed_parts h h1 h2 :
  Permutation h (h1 ++ h2) -> well_formed h -> well_formed h1 /\ well_formed h2.
Proof. intros split formed. apply (well_formed_split _ _ _ split) in formed. tauto. Qed.

Lemma well_formed_nil h : well_formed h -> ~ allocated h 0%Z.
Proof. now inversion 1. Qed.

(** * The separating conjunction *)

Section Star.
Context {A : Type} (P : A -> heap -> Prop).

Lemma star_nil_iff h : star P [] h <-> h = [].
Proof. split; [now inversion 1 | intros ->; constructor]. Qed.

Lemma star_cons_iff a l h :
  star P (a :: l) h <-> exists h1 h2, Permutation h (h1 ++ h2) /\ P a h1 /\ star P l h2.
Proof. split; [inversion 1; eauto | intros (h1 & h2 & ? & ? & ?); econstructor; eauto]. Qed.

Lemma star_one a h : P a h -> star P [a] h.
Proof. intros. apply star_cons with h []; [heaps | trivial | constructor]. Qed.

Lemma star_heap l h g : star P l h -> Permutation h g -> star P l g.
Proof.
  destruct 1 as [| a l h h1 h2]; intros same.
  - apply Permutation_nil in same as ->. constructor.
  - apply star_cons with h1 h2; trivial. heaps.
Qed.

Lemma star_app l k h :
  star P (l ++ k) h <-> exists h1 h2, Permutation h (h1 ++ h2) /\ star P l h1 /\ star P k h2.
Proof.
  revert h; induction l as [| a l IH]; intros h; cbn; split.
  - exists [], h. repeat split; trivial. constructor.
  - intros (h1 & h2 & split & ->%star_nil_iff & rest). now apply (star_heap _ h2).
  - intros (g & g' & ? & ? & (h1 & h2 & ? & ? & ?)%IH)%star_cons_iff.
    exists (g ++ h1), h2. repeat split; [heaps | | trivial]. now apply star_cons with g h1.
  - intros (h1 & h2 & ? & (g & g' & ? & ? & ?)%star_cons_iff & ?).
    apply star_cons with g (g' ++ h2); [heaps | trivial |]. apply IH. eauto.
Qed.

Lemma star_perm l k h : Permutation l k -> star P l h -> star P k h.
Proof.
  intros same; revert h; induction same; auto; intros h.
  - intros (h1 & h2 & ? & ? & ?)%star_cons_iff. apply star_cons with h1 h2; auto.
  - intros (h1 & g & ? & ? & (h2 & h3 & ? & ? & ?)%star_cons_iff)%star_cons_iff.
    apply star_cons with h2 (h1 ++ h3); [heaps | trivial |]. now apply star_cons with h1 h3.
Qed.

End Star.

Lemma star_mono {A} (P Q : A -> heap -> Prop) l h :
  (forall a g, P a g -> Q a g) -> star P l h -> star Q l h.
Proof. induction 2; econstructor; eauto. Qed.

Lemma star_map {A B} (P : B -> heap -> Prop) (f : A -> B) l h :
  star P (map f l) h <-> star (fun a => P (f a)) l h.
Proof.
  revert h; induction l as [| a l IH]; intros h; cbn.
  - now rewrite !star_nil_iff.
  - rewrite !star_cons_iff. now setoid_rewrite IH.
Qed.

(** * The least fixed point *)

Definition included (M M' : meaning) : Prop := forall n v g, M n v g -> M' n v g.

Lemma clause_holds_mono M M' c values h :
  included M M' -> clause_holds M c values h -> clause_holds M' c values h.
Proof.
  intros more (extra & ? & ? & spatial). exists extra. repeat split; trivial.
  revert spatial. apply star_mono. intros a g. apply more.
Qed.

Lemma unfolds_mono T M M' : included M M' -> included (unfolds T M) (unfolds T M').
Proof.
  intros more n v g []; econstructor; eauto using clause_holds_mono.
  eapply star_mono; [| eassumption]. intros a. apply more.
Qed.

Lemma holds_fold T : included (unfolds T (holds T)) (holds T).
Proof.
  intros n v g step M closed. apply closed. revert step. apply unfolds_mono.
  intros n' v' g' least. now apply least.
Qed.

Lemma holds_induction T (M : meaning) :
  included (unfolds T (fun n v g => holds T n v g /\ M n v g)) M -> included (holds T) M.
Proof.
  intros closed n v g least. apply (least (fun n v g => holds T n v g /\ M n v g)).
  clear n v g least. intros n v g step. split; [apply holds_fold | now apply closed].
  revert step. apply unfolds_mono. now intros ? ? ? [].
Qed.

Lemma holds_unfold T : included (holds T) (unfolds T (holds T)).
Proof. apply holds_induction, unfolds_mono. now intros ? ? ? []. Qed.

Lemma holds_struct T k values h :
  holds T (Struct k) values h <-> exists a fields, values = a :: fields /\ h = [Cell a k fields].
Proof.
  split.
  - intros step%holds_unfold. inversion step. eauto.
  - intros (a & fields & -> & ->). apply holds_fold. constructor.
Qed.

Lemma holds_call T p values h :
  holds T (Call p) values h <->
  exists c, In c (nth (N.to_nat p) T []) /\ clause_holds (holds T) c values h.
Proof.
  split.
  - intros step%holds_unfold. inversion step. eauto.
  - intros (c & ? & ?). apply holds_fold. econstructor; eauto.
Qed.

Lemma formula_holds_heap M s f h g :
  formula_holds M s f h -> Permutation h g -> formula_holds M s f g.
Proof. intros [] ?. split; eauto using star_heap. Qed.

Lemma clause_holds_heap M c values h g :
  clause_holds M c values h -> Permutation h g -> clause_holds M c values g.
Proof. intros (more & ? & ?) ?. exists more. eauto using formula_holds_heap. Qed.
