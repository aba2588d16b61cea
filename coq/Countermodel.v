(* The checker of invalid entailments. The same rules show that a concrete heap satisfies the
   premise, by folding its cells, and that it satisfies no conclusion, by unfolding each. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Checker.

Record countermodel := Countermodel {
  model_stack : list Z;
  model_heap : heap;
  satisfaction : list step;
  refutations : list (list step) }. (* one for each conclusion *)

Definition cell_atom (c : cell) : atom :=
  Atom (Struct (kind c)) (map Const (address c :: contents c)).

Lemma constants_values s l : map (sum_value s) (map Const l) = l.
Proof. rewrite map_map. apply map_id. Qed.

Lemma cells_describe T values h :
  clause_holds (holds T) (Exists 0 (Formula [] (map cell_atom h))) values h.
Proof.
  apply plain_clause. split; [constructor |]. apply star_map.
  induction h as [| [a k fields] h IH]; [constructor |].
  apply star_cons with [Cell a k fields] h; trivial. apply holds_struct.
  exists a, fields. split; trivial. apply constants_values.
Qed.

Definition is_struct (it : item) : bool :=
  match content it with Some (Atom (Struct _) _) => true | _ => false end.

(* There are more records than cells; or everything is unfolded, and some cell is left over. *)
Definition miscounts (size : nat) (is_exact : bool) (st : state) : bool :=
  let count := length (filter is_struct (items st)) in
  Nat.ltb size count || is_exact && forallb is_struct (items st) && Nat.ltb count size.

Lemma structs_count T s l h : star (item_holds (holds T) s) l h ->
  length (filter is_struct l) <= length h /\
  (forallb is_struct l = true -> length (filter is_struct l) = length h).
Proof.
  induction 1 as [| it l h g h' split [inner _] _ IH]; [easy |]. rewrite split, app_length. cbn.
  destruct (is_struct it) eqn:struct; [| split; [lia | easy]]. unfold is_struct in struct.
  destruct (content it) as [[[] ?] |]; try easy.
  apply holds_struct in inner as (? & ? & _ & ->). cbn. intuition lia.
Qed.

Lemma miscounts_sound T whole values size is_exact st :
  miscounts size is_exact st = true -> length whole <= size ->
  (is_exact = true -> length whole = size) -> ~ possible (holds T) whole values st.
Proof.
  intros wrong ? ? [s covered].
  destruct (covers_items _ _ _ _ _ _ _ covered) as (h & same%Permutation_length & ?%structs_count).
  unfold miscounts in wrong. rewrite orb_true_iff, !andb_true_iff, !PeanoNat.Nat.ltb_lt in wrong.
  cbn in same. intuition lia.
Qed.

Definition check_invalid (e : entailment) (m : countermodel) : bool :=
  let T := predicates e in
  let h := model_heap m in
  let values := map Const (model_stack m) in
  let setting := Setting T [] [] (fun _ => false) in
  has_length (model_stack m) (variables e) && all_differ (0%Z :: map address h) &&
  proves (setting None (concludes [Exists 0 (premise e)] true)) (variables e) values []
         (Exists 0 (Formula [] (map cell_atom h))) (satisfaction m) &&
  all_pairs (proves (setting (Some h) (fun st _ _ => miscounts (length h) (exact e) st))
                    (variables e) values [])
            (conclusions e) (refutations m).

Theorem check_invalid_sound e m : check_invalid e m = true -> invalid e.
Proof.
  intros [[[size%has_length_sound formed%all_differ_sound]%andb_prop satisfied]%andb_prop
          refuted]%andb_prop holds_e.
  pose proof (check_summaries_sound (predicates e) [] eq_refl) as summarised.
  pose proof (constants_values (stack_of []) (model_stack m)) as same.
  destruct (holds_e _ _ size formed) as (c & part & rest & inside & split & empty & inner).
  - apply plain_clause, concluded_exactly.
    apply (proves_sound (holds (predicates e)) (model_heap m) _ _ _)
      with (2 := satisfied) (3 := same);
      [| apply cells_describe | constructor].
    split; cbn; eauto using theory_defines, concludes_sound; easy.
  - destruct (all_pairs_in _ _ _ _ refuted inside) as [proof checked].
    apply proves_sound with (2 := checked) (3 := same) (4 := inner); [| constructor].
    split; cbn; eauto using theory_defines; try easy.
    + now apply (well_formed_parts _ _ _ split).
    + intros ? k ? g [= <-] (a & fields & -> & ->)%holds_struct within.
      exists (Cell a k fields). rewrite split. auto using in_or_app, in_eq.
    + intros st _ _ wrong. apply miscounts_sound with (1 := wrong); rewrite split, app_length.
      * lia.
      * now intros ->%empty.
Qed.
