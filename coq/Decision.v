(* The tactic [decide_entailment], which proves goals [entails ...] and [~ entails ...] whose lists
   are written out. It applies inferences until none is left. If a sequent remains, it builds a
   countermodel from that, and evaluates the goal there. *)
From Coq Require Import Bool.
From Surefoot Require Export Moves Unrolling.

(* What the substitutions on the way to a sequent that is stuck have made of each variable. *)
Definition bindings := N -> expression.

Definition is_none {A} (o : option A) : bool := match o with None => true | _ => false end.

Fixpoint first_some {A B} (f : A -> option B) (l : list A) : option B :=
  match l with [] => None | a :: rest => f a otherwise first_some f rest end.

Fixpoint find_stuck (fuel : nat) (bound : bindings) (q : sequent) : option bindings :=
  match fuel, choose_move q with
  | S less, Some (Bind x e) => find_stuck less (fun y => put x e (bound y)) (bind x e q)
  | S less, Some (Premises l) => first_some (find_stuck less bound) l
  | _, _ => Some bound
  end.

Lemma find_stuck_sound fuel : forall bound q, find_stuck fuel bound q = None -> sequent_valid q.
Proof.
  induction fuel as [| fuel IH]; intros bound q; cbn [find_stuck]; [easy |].
  pose proof (choose_move_justifies q) as justified.
  destruct (choose_move q) as [[x e | l] |]; [| | easy]; intros closed; apply justified; [eauto |].
  clear justified. induction l as [| p l IHl]; cbn in closed; [constructor |].
  destruct (find_stuck fuel bound p) eqn:first; [easy | eauto].
Qed.

Definition expressions (q : sequent) : list expression :=
  held q ++ flat_map (fun p => [fst p; snd p]) (maybe_held q) ++
  flat_map (fun p => match p with Equal a b | Unequal a b => [a; b] end)
           (left_facts q ++ right_facts q) ++
  flat_map (fun a => match a with
                     | PointsTo e fields => e :: map snd fields
                     | TreeOf _ stop e => [e; stop]
                     end)
           (left_atoms q ++ right_atoms q).

(* More moves than any branch has: a fact, an atom or a field causes only a few. *)
Definition enough_fuel (q : sequent) : nat := 20 * S (length (expressions q)).

Definition stuck (q : sequent) : option bindings := find_stuck (enough_fuel q) Var q.

Theorem stuck_sound q : is_none (stuck q) = true -> sequent_valid q.
Proof. destruct (stuck q) eqn:found; [easy |]. now apply find_stuck_sound in found. Qed.

(** * Countermodels *)

Local Open Scope Z_scope.

(* Variables that the bindings do not equate get values that differ, above all the constants. *)
Definition general_stack (q : sequent) (bound : bindings) : valuation :=
  let top := fold_left Z.max (map (value (fun _ => 0)) (expressions q)) 0 in
  fun x => value (fun y => top + 1 + Z.of_N y) (bound x).

(* A tree gets a root and its children. Their addresses are those from [fresh] on, but the first may
   be an intruder. Fields that the atom leaves open hold [junk]. *)
Definition atom_cells (s : valuation) (junk fresh : Z) (intruder : option Z) (a : spatial) : heap :=
  let cell root links := make_cell root (map fst links) (fun name =>
    match find (fun link => (fst link =? name)%N) links with
    | Some link => snd link
    | None => junk
    end) in
  match a with
  | PointsTo root fields => [cell (value s root) (map (fun f => (fst f, value s (snd f))) fields)]
  | TreeOf names stop root =>
    if value s root =? value s stop then [] else
    let children :=
      map (fun i => match i, intruder with O, Some v => v | _, _ => fresh + Z.of_nat i end)
          (seq 0 (length names)) in
    cell (value s root) (combine names children) ::
    map (fun child => cell child (map (fun name => (name, value s stop)) names)) children
  end.

(* The general heap, and then each with one intruder in one segment. *)
Fixpoint heaps_for (s : valuation) (values : list Z) (junk fresh : Z) (l : list spatial) :
  heap * list heap :=
  match l with
  | [] => ([], [])
  | a :: rest =>
    let own := atom_cells s junk fresh None a in
    let (general, intruded) := heaps_for s values junk (fresh + Z.of_nat (length own)) rest in
    let intruders := match a with TreeOf [_] _ _ => values | _ => [] end in
    (own ++ general,
     map (fun v => atom_cells s junk fresh (Some v) a ++ general) intruders ++
       map (app own) intruded)
  end.

Definition find_countermodel (q : sequent) : option (valuation * heap) :=
  let? bound := stuck q in
  let s := general_stack q bound in
  let values := nodup Z.eq_dec (map (value s) (expressions q)) in
  let junk := fold_left Z.max values 0 + 1 in
  let (general, intruded) := heaps_for s values junk (junk + 1) (left_atoms q) in
  option_map (pair s) (find (refutes_sequent q s) (general :: intruded)).

Theorem find_countermodel_sound q : is_none (find_countermodel q) = false -> ~ sequent_valid q.
Proof.
  unfold find_countermodel. destruct (stuck q); [| easy]. destruct (heaps_for _ _ _ _ _).
  destruct (find _ _) eqn:found; [intros _ | easy]. apply find_some in found as [_ refuted].
  exact (refutes_sequent_sound _ _ _ refuted).
Qed.

(* A countermodel as it is shown: the value of each variable, and the heap. *)
Definition shown_countermodel (q : sequent) : option (list (N * Z) * heap) :=
  let? (s, h) := find_countermodel q in
  let used := flat_map (fun e => match e with Var x => [x] | _ => [] end) (expressions q) in
  Some (map (fun x => (x, s x)) (nodup N.eq_dec used), h).

Ltac decide_entailment :=
  lazymatch goal with
  | |- entails ?η ?π ?Π ?Σ ?Π' ?Σ' =>
    let q := constr:(Sequent η π Π Σ Π' Σ') in
    first [ apply (stuck_sound q); vm_compute; reflexivity
          | lazymatch eval vm_compute in (shown_countermodel q) with
            | Some (?s, ?h) => fail 1 "the entailment is false for the stack" s "and the heap" h
            | _ => fail 1 "the entailment is outside the fragment"
            end ]
  | |- ~ entails ?η ?π ?Π ?Σ ?Π' ?Σ' =>
    first [ apply (find_countermodel_sound (Sequent η π Π Σ Π' Σ')); vm_compute; reflexivity
          | fail 1 "no countermodel was found" ]
  | |- _ => fail "the goal is no entailment"
  end.

(** * Bringing the member at a position of a list to its front, for the rules *)

Definition to_front {A} (n : nat) (l : list A) : list A :=
  match skipn n l with a :: rest => a :: firstn n l ++ rest | [] => l end.

Lemma to_front_perm {A} n (l : list A) : Permutation l (to_front n l).
Proof.
  unfold to_front. pose proof (firstn_skipn n l) as parts. destruct (skipn n l); [easy |].
  rewrite <- parts at 1. symmetry. apply Permutation_middle.
Qed.

Theorem bring i j k l η π Π Σ Π' Σ' :
  entails η π (to_front i Π) (to_front j Σ) (to_front k Π') (to_front l Σ') ->
    entails η π Π Σ Π' Σ'.
Proof. apply reorder; auto using to_front_perm. Qed.

(* The positions, from 0, are in the facts and the atoms on the left, and then on the right. *)
Ltac bring i j k l := apply (bring i j k l); cbn [to_front skipn firstn app].
