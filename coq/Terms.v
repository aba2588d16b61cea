(* The checker's operations on sums, facts and formulas. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Linear Lists Semantics.
Local Open Scope Z_scope.

Definition sum_in (l : list sum) (t : sum) : bool := some (sum_equal t) l.

Lemma sum_in_sound l t : sum_in l t = true -> In t l.
Proof. now intros (u & ? & ->%sum_equal_sound)%some_sound. Qed.

(** * Facts in normal form: coprime coefficients, of which an equation's first is positive *)

Fixpoint sum_gcd (t : sum) : Z :=
  match t with Const _ => 0 | Plus a _ rest => Z.gcd a (sum_gcd rest) end.

Fixpoint sum_constant (t : sum) : Z :=
  match t with Const c => c | Plus _ _ rest => sum_constant rest end.

Fixpoint sum_divide (g : Z) (t : sum) : sum :=
  match t with Const c => Const (c / g) | Plus a x rest => Plus (a / g) x (sum_divide g rest) end.

Lemma sum_divide_value s g t : g <> 0 -> (g | sum_gcd t) ->
  sum_value s t = g * sum_value s (sum_divide g t) + sum_constant t mod g.
Proof.
  intros nonzero; induction t as [c | a x t IH]; cbn; intros divides.
  - now apply Z.div_mod.
  - apply Z.gcd_divide_iff in divides as [[q ->] ->%IH]. rewrite Z.div_mul; lia.
Qed.

Definition truth (b : bool) : fact := Zero (Const (if b then 0 else 1)).

Definition normal_comparison (make : sum -> fact) (if_apart : bool) (t : sum) : fact :=
  let g := match t with Plus (Zneg _) _ _ => - sum_gcd t | _ => sum_gcd t end in
  if (g =? 0) || (g =? 1) then make t
  else if sum_constant t mod g =? 0 then make (sum_divide g t) else truth if_apart.

Definition fact_normal (f : fact) : fact :=
  match f with
  | Nonnegative t => let g := sum_gcd t in if 1 <? g then Nonnegative (sum_divide g t) else f
  | Zero t => normal_comparison Zero false t
  | Nonzero t => normal_comparison Nonzero true t
  end.

Lemma normal_comparison_cases s make b t :
  (exists u, normal_comparison make b t = make u /\ (sum_value s u = 0 <-> sum_value s t = 0)) \/
  normal_comparison make b t = truth b /\ sum_value s t <> 0.
Proof.
  unfold normal_comparison. set (g := match t with Plus (Zneg _) _ _ => _ | _ => _ end).
  assert (divides : (g | sum_gcd t)).
  { subst g. destruct t as [| [] ? ?]; rewrite ?Z.divide_opp_l; reflexivity. }
  clearbody g. destruct (Z.eqb_spec g 0) as [| nonzero]; [left; now exists t |].
  destruct (g =? 1); [left; now exists t |]. cbn [orb].
  rewrite (sum_divide_value s g t nonzero divides).
  destruct (Z.eqb_spec (sum_constant t mod g) 0) as [-> | apart].
  - left. eexists. split; [reflexivity | nia].
  - right. split; trivial. intros zero. apply apart. rewrite <- Z.mod_mod by trivial.
    apply Z.mod_divide; trivial. exists (- sum_value s (sum_divide g t)). lia.
Qed.

Lemma fact_normal_holds s f : fact_holds s (fact_normal f) <-> fact_holds s f.
Proof.
  destruct f as [t | t | t]; cbn [fact_normal].
  - destruct (Z.ltb_spec 1 (sum_gcd t)); [cbn | easy].
    rewrite (sum_divide_value s (sum_gcd t) t); [| lia | reflexivity].
    pose proof (Z.mod_pos_bound (sum_constant t) (sum_gcd t)). nia.
  - destruct (normal_comparison_cases s Zero false t) as [(u & -> & ?) | [-> ?]]; cbn; lia.
  - destruct (normal_comparison_cases s Nonzero true t) as [(u & -> & ?) | [-> ?]]; cbn; lia.
Qed.

Definition evident (f : fact) : bool :=
  match f with
  | Nonnegative (Const c) => 0 <=? c
  | Zero (Const c) => c =? 0
  | Nonzero (Const c) => negb (c =? 0)
  | _ => false
  end.

Lemma evident_sound s f : evident f = true -> fact_holds s f.
Proof.
  destruct f as [[c |] | [c |] | [c |]]; cbn; try discriminate.
  - apply Z.leb_le.
  - apply Z.eqb_eq.
  - now destruct (Z.eqb_spec c 0).
Qed.

Definition evidently_false (f : fact) : bool := evident (fact_not f).

Lemma evidently_false_sound s fs : some evidently_false fs = true -> facts_hold s fs -> False.
Proof.
  intros (f & inside & wrong%(evident_sound s)%fact_not_holds)%some_sound all.
  apply wrong. revert inside. now apply Forall_forall.
Qed.

Fixpoint assume (added known : list fact) : list fact :=
  match added with
  | [] => known
  | f :: rest =>
    let f := fact_normal f in if evident f then assume rest known else f :: assume rest known
  end.

Lemma assume_holds s added known :
  facts_hold s added -> facts_hold s known -> facts_hold s (assume added known).
Proof.
  induction 1; intros old; cbn; trivial. destruct (evident _); auto.
  constructor; [now apply fact_normal_holds | now apply IHForall].
Qed.

Definition knows (known : list fact) (f : fact) : bool :=
  let f := fact_normal f in if evident f then true else some (fact_equal f) known.

Lemma knows_sound s known f : knows known f = true -> facts_hold s known -> fact_holds s f.
Proof.
  unfold knows. intros found all. apply fact_normal_holds.
  destruct (evident _) eqn:plain; [now apply evident_sound |].
  apply some_sound in found as (g & inside & ->%fact_equal_sound).
  revert inside. now apply Forall_forall.
Qed.

Lemma knows_all s known fs :
  forallb (knows known) fs = true -> facts_hold s known -> facts_hold s fs.
Proof.
  rewrite forallb_forall. intros found all. apply Forall_forall. eauto using knows_sound.
Qed.

Definition equation (t u : sum) : fact := Zero (sum_subtract t u).

Lemma equation_holds s t u : fact_holds s (equation t u) <-> sum_value s t = sum_value s u.
Proof. cbn. rewrite sum_subtract_value. lia. Qed.

(** * Atoms that known equations make equal *)

(* The checker leaves Fields and Tree alone. *)
Definition symbol_equal (a b : symbol) : bool :=
  match a, b with Struct j, Struct k | Call j, Call k => (j =? k)%N | _, _ => false end.

Definition sums_agree (known : list fact) (t u : sum) : bool :=
  if sum_equal t u then true else knows known (equation t u).

Definition atoms_agree (known : list fact) (a b : atom) : bool :=
  if symbol_equal (head a) (head b) then all_pairs (sums_agree known) (arguments a) (arguments b)
  else false.

Lemma atoms_agree_sound M s known a b : atoms_agree known a b = true -> facts_hold s known ->
  atom_holds M s a = atom_holds M s b.
Proof.
  unfold atoms_agree, atom_holds. destruct (symbol_equal _ _) eqn:same; [| easy].
  intros agree all. f_equal.
  - destruct (head a), (head b); try easy; apply N.eqb_eq in same; congruence.
  - apply all_pairs_sound in agree. induction agree as [| t u ? ? found]; cbn; f_equal; trivial.
    unfold sums_agree in found.
    destruct (sum_equal t u) eqn:equal; [now apply sum_equal_sound in equal as -> |].
    apply equation_holds. eauto using knows_sound.
Qed.

(** * Substitution *)

Definition atom_map (change : sum -> sum) (a : atom) : atom :=
  Atom (head a) (map change (arguments a)).

Definition formula_map (change : sum -> sum) (f : formula) : formula :=
  Formula (map (fact_map change) (facts f)) (map (atom_map change) (atoms f)).

(* The changed sums have in [s'] the values that the old ones have in [s]. *)
Definition carries (change : sum -> sum) (s s' : valuation) : Prop :=
  forall t, sum_value s' (change t) = sum_value s t.

Section Carrying.
Context (change : sum -> sum) (s s' : valuation) (carried : carries change s s').

Lemma sums_carried l : map (sum_value s') (map change l) = map (sum_value s) l.
Proof. rewrite map_map. now apply map_ext. Qed.

Lemma all_carried (P : Z -> Prop) l :
  Forall (fun t => P (sum_value s' t)) (map change l) <-> Forall (fun t => P (sum_value s t)) l.
Proof. rewrite Forall_map. split; apply Forall_impl; intros t; now rewrite carried. Qed.

Lemma facts_carried l : facts_hold s' (map (fact_map change) l) <-> facts_hold s l.
Proof.
  unfold facts_hold. rewrite Forall_map.
  split; apply Forall_impl; intros []; cbn; now rewrite carried.
Qed.

Lemma atom_carried M a : atom_holds M s' (atom_map change a) = atom_holds M s a.
Proof. unfold atom_holds; cbn. now rewrite sums_carried. Qed.

Lemma atoms_carried M l h :
  star (atom_holds M s') (map (atom_map change) l) h <-> star (atom_holds M s) l h.
Proof. rewrite star_map. split; apply star_mono; intros a g; now rewrite atom_carried. Qed.

Lemma formula_carried M f h : formula_holds M s' (formula_map change f) h <-> formula_holds M s f h.
Proof. unfold formula_holds; cbn. rewrite atoms_carried. now rewrite (facts_carried (facts f)). Qed.

End Carrying.

(* Variable n becomes the nth of the values. *)
Definition instance (values : list sum) : sum -> sum :=
  sum_substitute (fun x => nth (N.to_nat x) values (Const 0)).

Lemma instance_carries s values : carries (instance values) (stack_of (map (sum_value s) values)) s.
Proof.
  intros t. apply sum_substitute_value. intros x. now rewrite <- (map_nth (sum_value s)).
Qed.

Definition replace (x : N) (value : sum) : sum -> sum :=
  sum_substitute (fun y => if (x =? y)%N then value else sum_variable y).

Lemma replace_carries s x value : s x = sum_value s value -> carries (replace x value) s s.
Proof.
  intros equal t. apply sum_substitute_value. intros y.
  destruct (N.eqb_spec x y) as [<- |]; auto using sum_variable_value.
Qed.

(** * New variables *)

Fixpoint new_variables (first : N) (count : nat) : list sum :=
  match count with O => [] | S n => sum_variable first :: new_variables (N.succ first) n end.

(* Moves variables out of the way of new ones. A proof names new ones that are not in use, so this
   changes nothing, but soundness need not rely on that. *)
Fixpoint make_room (first count : N) (t : sum) : sum :=
  match t with
  | Const _ => t
  | Plus a x rest => Plus a (if x <? first then x else x + count)%N (make_room first count rest)
  end.

Lemma new_variables_values s values : forall first,
  (forall i, (i < length values)%nat -> s (first + N.of_nat i)%N = nth i values 0) ->
  map (sum_value s) (new_variables first (length values)) = values.
Proof.
  induction values as [| v values IH]; intros first given; cbn [length new_variables map]; trivial.
  rewrite sum_variable_value. f_equal.
  - rewrite <- (N.add_0_r first). apply (given O). cbn. lia.
  - apply IH. intros i small. change (nth i values 0) with (nth (S i) (v :: values) 0).
    rewrite <- given by (cbn; lia). f_equal. lia.
Qed.

Lemma room_for s first count values : length values = N.to_nat count ->
  exists s', carries (make_room first count) s s' /\
             map (sum_value s') (new_variables first (N.to_nat count)) = values.
Proof.
  intros size. exists (fun x => if x <? first then s x
    else if x <? first + count then stack_of values (x - first) else s (x - count))%N. split.
  - intros t; induction t as [| a x t IH]; cbn [make_room sum_value]; trivial.
    rewrite IH. do 2 f_equal. destruct (x <? first)%N eqn:below; [now rewrite below |].
    apply N.ltb_ge in below. rewrite !(proj2 (N.ltb_ge _ _)) by lia. f_equal. lia.
  - rewrite <- size. apply new_variables_values. intros i small.
    rewrite (proj2 (N.ltb_ge _ _)), (proj2 (N.ltb_lt _ _)) by lia. unfold stack_of. f_equal. lia.
Qed.

Lemma stack_variables values :
  map (sum_value (stack_of values)) (new_variables 0 (length values)) = values.
Proof. apply new_variables_values. intros i _. unfold stack_of. f_equal. lia. Qed.
