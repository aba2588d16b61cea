(* Smallfoot's decidable fragment, as Tuerk and Gordon write it: a syntax for some formulas of
   Definitions.v, and entailments that remember what was framed. *)
From Surefoot Require Export Definitions.

Inductive expression := Var (x : N) | Val (v : Z).
Notation Nil := (Val 0).

Inductive pure := Equal (a b : expression) | Unequal (a b : expression).

(* A cell may have more fields than those listed. *)
Inductive spatial :=
| PointsTo (root : expression) (fields : list (N * expression))
| TreeOf (names : list N) (stop root : expression).

Notation ls link first stop := (TreeOf [link] stop first).
Notation bin_tree l r root := (TreeOf [l; r] Nil root).

Definition value (s : valuation) (e : expression) : Z := match e with Var x => s x | Val v => v end.

Definition pure_holds (s : valuation) (p : pure) : Prop :=
  match p with
  | Equal a b => value s a = value s b
  | Unequal a b => value s a <> value s b
  end.

Definition spatial_holds (s : valuation) (a : spatial) : heap -> Prop :=
  match a with
  | PointsTo root fields =>
    holds [] (Fields (map fst fields)) (value s root :: map (fun f => value s (snd f)) fields)
  | TreeOf names stop root => holds [] (Tree names) [value s stop; value s root]
  end.

(* The addresses of cells that were framed: each of [η], and the first of each pair in [π] whose
   two members differ. *)
Definition reserved s (η : list expression) (π : list (expression * expression)) : list Z :=
  map (value s) η ++
  flat_map (fun p => if (value s (fst p) =? value s (snd p))%Z then [] else [value s (fst p)]) π.

(* The heap is well formed, and would be with those cells too. *)
Definition fits s η π (h : heap) : Prop := NoDup (0%Z :: reserved s η π ++ map address h).

(* η, π, Π, Σ ⊢ Π', Σ' *)
Definition entails η π (Π : list pure) (Σ : list spatial) Π' Σ' : Prop :=
  forall s h, fits s η π h -> Forall (pure_holds s) Π -> star (spatial_holds s) Σ h ->
  Forall (pure_holds s) Π' /\ star (spatial_holds s) Σ' h.
