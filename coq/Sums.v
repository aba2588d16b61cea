(* Trusted definitions: linear sums over the integers, and facts about them. *)
From Coq Require Import BinInt BinNat.
Local Open Scope Z_scope.

Definition valuation := N -> Z.

(* [Plus a x rest] is a * x + rest. *)
Inductive sum := Const (c : Z) | Plus (a : Z) (x : N) (rest : sum).

Fixpoint sum_value (v : valuation) (s : sum) : Z :=
  match s with
  | Const c => c
  | Plus a x rest => a * v x + sum_value v rest
  end.

Inductive fact := Nonnegative (s : sum) | Zero (s : sum) | Nonzero (s : sum).

Definition fact_holds (v : valuation) (f : fact) : Prop :=
  match f with
  | Nonnegative s => 0 <= sum_value v s
  | Zero s => sum_value v s = 0
  | Nonzero s => sum_value v s <> 0
  end.
