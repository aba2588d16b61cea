(* Symbolic states of a procedure, and what is done to them. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Programs Terms.

Record symbolic := Symbolic {
  variable_count : N;
  initial : list sum; (* the arguments and ghosts of the contract *)
  registers : list sum;
  pure : list fact;
  spatial : list atom }.

Definition with_registers (st : symbolic) (r : list sum) : symbolic :=
  Symbolic (variable_count st) (initial st) r (pure st) (spatial st).
Definition with_pure (st : symbolic) (known : list fact) : symbolic :=
  Symbolic (variable_count st) (initial st) (registers st) known (spatial st).
Definition with_spatial (st : symbolic) (l : list atom) : symbolic :=
  Symbolic (variable_count st) (initial st) (registers st) (pure st) l.

Definition first_variables (n : N) : list sum := new_variables 0 (N.to_nat n).

Definition blank (given count : N) : symbolic :=
  Symbolic (given + count) (first_variables given) (new_variables given (N.to_nat count)) [] [].

(* Adds a clause about some sums. Its existential variables become new variables of the state. *)
Definition conjoin (st : symbolic) (c : clause) (about : list sum) : symbolic :=
  let room := make_room (variable_count st) (bound c) in
  let fresh := new_variables (variable_count st) (N.to_nat (bound c)) in
  let added := formula_map (instance (map room about ++ fresh)) (body c) in
  Symbolic (variable_count st + bound c) (map room (initial st)) (map room (registers st))
           (assume (facts added) (map (fact_map room) (pure st)))
           (atoms added ++ map (atom_map room) (spatial st)).

(* Likewise, where the clause is also about some new values, which go into registers. *)
Definition receive (st : symbolic) (count : N) (targets : list destination) (c : clause)
                   (about : list sum) : symbolic :=
  let next := conjoin st (Exists (count + bound c) (body c)) about in
  with_registers next
    (set_all targets (new_variables (variable_count st) (N.to_nat count)) (registers next)).

(* The atoms that are left if the first ones are a clause, with those witnesses. *)
Definition without (st : symbolic) (c : clause) (about witnesses : list sum) : option (list atom) :=
  let wanted := formula_map (instance (about ++ witnesses)) (body c) in
  let count := length (atoms wanted) in
  if has_length witnesses (bound c) && forallb (knows (pure st)) (facts wanted) &&
     all_pairs (atoms_agree (pure st)) (atoms wanted) (firstn count (spatial st))
  then Some (skipn count (spatial st)) else None.

(* The atom at a position, and the others. *)
Definition pick (st : symbolic) (position : N) : option (atom * list atom) :=
  match skipn (N.to_nat position) (spatial st) with
  | a :: later => Some (a, firstn (N.to_nat position) (spatial st) ++ later)
  | [] => None
  end.

(* Likewise the fields of a cell, if a pointer of the program leads to it. *)
Definition focus (st : symbolic) (position : N) (pointer : sum) (k : N) :
  option (list sum * list atom) :=
  match pick st position with
  | Some (Atom (Struct j) (a :: fields), rest) =>
    if (j =? k)%N && sums_agree (pure st) a (instance (registers st) pointer)
    then Some (fields, rest) else None
  | _ => None
  end.

Lemma map_set {A B} (f : A -> B) i a l : map f (set i a l) = set i (f a) (map f l).
Proof. unfold set. generalize (N.to_nat i). induction l; intros []; cbn; congruence. Qed.

Lemma map_set_all {A B} (f : A -> B) targets : forall values l,
  map f (set_all targets values l) = set_all targets (map f values) (map f l).
Proof.
  induction targets as [| [r] targets IH]; intros [| a values] l; cbn; trivial.
  now rewrite IH, map_set.
Qed.

Lemma eval_middle (before values after : list Z) n : length before = N.to_nat n ->
  map (eval (before ++ values ++ after)) (new_variables n (length values)) = values.
Proof.
  intros size. apply new_variables_values. intros i small. unfold stack_of.
  rewrite app_nth2, app_nth1 by lia. f_equal. lia.
Qed.

Lemma room_carries values more n k : length values = N.to_nat n -> length more = N.to_nat k ->
  carries (make_room n k) (stack_of values) (stack_of (values ++ more)).
Proof.
  intros old new t. induction t as [| a x t IH]; cbn [make_room sum_value]; trivial.
  rewrite IH. do 2 f_equal. unfold stack_of. destruct (N.ltb_spec x n).
  - apply app_nth1. lia.
  - rewrite !nth_overflow; trivial; rewrite ?app_length; lia.
Qed.

Lemma sums_agree_value s known t u :
  sums_agree known t u = true -> facts_hold s known -> sum_value s t = sum_value s u.
Proof.
  unfold sums_agree. destruct (sum_equal t u) eqn:same; [now apply sum_equal_sound in same as -> |].
  intros. eapply equation_holds, knows_sound; eauto.
Qed.

Section Describing.
  Variable T : theory.

  Record describes (st : symbolic) (values given s : list Z) (h : heap) : Prop := {
    values_length : length values = N.to_nat (variable_count st);
    initial_values : map (eval values) (initial st) = given;
    register_values : map (eval values) (registers st) = s;
    pure_holds : facts_hold (stack_of values) (pure st);
    spatial_holds : star (atom_holds (holds T) (stack_of values)) (spatial st) h }.

  Lemma blank_sound given s m n : length given = N.to_nat m -> length s = N.to_nat n ->
    describes (blank m n) (given ++ s) given s [].
  Proof.
    intros left right. split; cbn; try constructor.
    - rewrite app_length. lia.
    - unfold first_variables. rewrite <- left. now apply (eval_middle []).
    - rewrite <- right, <- (app_nil_r (given ++ s)), <- app_assoc. now apply eval_middle.
  Qed.

  Lemma eval_instance st values given s h e :
    describes st values given s h -> eval values (instance (registers st) e) = eval s e.
  Proof. intros [_ _ <- _ _]. apply instance_carries. Qed.

  Lemma eval_instances st values given s h l : describes st values given s h ->
    map (eval values) (map (instance (registers st)) l) = map (eval s) l.
  Proof. intros [_ _ <- _ _]. apply sums_carried, instance_carries. Qed.

  Lemma conjoin_with st c about values given s h more added :
    describes st values given s h -> length more = N.to_nat (bound c) ->
    formula_holds (holds T) (stack_of (map (eval values) about ++ more)) (body c) added ->
    describes (conjoin st c about) (values ++ more) given s (added ++ h).
  Proof.
    intros [size <- <- known owned] count satisfied.
    pose proof (room_carries _ _ _ _ size count) as room.
    pose proof (eval_middle values more [] _ size) as fresh. rewrite app_nil_r, count in fresh.
    unfold eval in *. rewrite <- fresh, <- (sums_carried _ _ _ room), <- map_app in satisfied.
    apply (formula_carried _ _ _ (instance_carries _ _)) in satisfied as [? ?].
    split; cbn [conjoin variable_count initial registers pure spatial].
    - rewrite app_length. lia.
    - now apply sums_carried.
    - now apply sums_carried.
    - apply assume_holds; trivial. now apply (facts_carried _ _ _ room).
    - apply star_app. exists added, h. repeat split; trivial. now apply (atoms_carried _ _ _ room).
  Qed.

  Lemma conjoin_sound st c about values given s h added :
    describes st values given s h -> clause_holds (holds T) c (map (eval values) about) added ->
    exists values', describes (conjoin st c about) values' given s (added ++ h).
  Proof. intros ? (more & ? & ?). eauto using conjoin_with. Qed.

  Lemma receive_sound st count targets c about values given s h results added :
    describes st values given s h -> length results = N.to_nat count ->
    clause_holds (holds T) c (map (eval values) about ++ results) added ->
    exists values', describes (receive st count targets c about) values' given
      (set_all targets results s) (added ++ h).
  Proof.
    intros before size (more & bounded & satisfied). rewrite <- app_assoc in satisfied.
    exists (values ++ results ++ more).
    destruct (conjoin_with st (Exists (count + bound c) (body c)) about _ _ _ _ (results ++ more)
      added before)
      as [? ? same ? ?]; trivial; [rewrite app_length; cbn; lia |].
    split; trivial. cbn [receive with_registers registers].
    rewrite map_set_all, same, <- size, eval_middle; trivial. apply before.
  Qed.

  Lemma without_sound st c about witnesses rest values given s h :
    without st c about witnesses = Some rest -> describes st values given s h ->
    exists part others, Permutation h (part ++ others) /\
      clause_holds (holds T) c (map (eval values) about) part /\
      describes (with_spatial st rest) values given s others.
  Proof.
    unfold without. destruct (_ && _) eqn:checked; intros [= <-] [? ? ? known owned].
    apply andb_prop in checked as [[count%has_length_sound implied]%andb_prop matched].
    set (wanted := formula_map _ _) in *.
    rewrite <- (firstn_skipn (length (atoms wanted)) (spatial st)) in owned.
    apply star_app in owned as (part & others & ? & first & ?).
    exists part, others. repeat split; trivial.
    exists (map (eval values) witnesses). rewrite map_length, <- map_app. split; trivial.
    apply (formula_carried _ _ _ (instance_carries _ _)). fold wanted.
    split; [eapply knows_all; eauto |].
    apply all_pairs_sound in matched. clear - matched known first. revert part first.
    induction matched as [| a b ? ? same _ IH]; trivial.
    intros part (? & ? & ? & ? & ?)%star_cons_iff.
    econstructor; eauto. now rewrite (atoms_agree_sound _ _ _ _ _ same known).
  Qed.

  Lemma pick_sound st position a rest values given s h :
    pick st position = Some (a, rest) -> describes st values given s h ->
    exists own others, Permutation h (own ++ others) /\
      atom_holds (holds T) (stack_of values) a own /\
      describes (with_spatial st rest) values given s others.
  Proof.
    unfold pick. intros found [? ? ? ? owned].
    rewrite <- (firstn_skipn (N.to_nat position) (spatial st)) in owned.
    destruct (skipn _ _); [easy | injection found as -> <-].
    apply (star_perm _ _ _ _ (Permutation_sym (Permutation_middle _ _ _))), star_cons_iff in owned
      as (own & others & ? & ? & ?).
    now exists own, others.
  Qed.

  Lemma focus_sound st position p k fields rest values given s h :
    focus st position p k = Some (fields, rest) -> describes st values given s h ->
    exists others, Permutation h (Cell (eval s p) k (map (eval values) fields) :: others) /\
                   describes (with_spatial st rest) values given s others.
  Proof.
    unfold focus. intros found before. rewrite <- (eval_instance _ _ _ _ _ _ before).
    destruct (pick st position) as [[[[j | | |] [| a more]] later] |] eqn:picked; try easy.
    destruct (_ && _) eqn:checked; [injection found as -> -> | easy].
    apply andb_prop in checked as [->%N.eqb_eq same].
    apply sums_agree_value with (2 := pure_holds _ _ _ _ _ before) in same.
    destruct (pick_sound _ _ _ _ _ _ _ _ picked before)
      as (cell & others & split & (? & ? & [= <- <-] & ->)%holds_struct & ?).
    exists others. unfold eval. rewrite <- same. now split.
  Qed.
End Describing.
