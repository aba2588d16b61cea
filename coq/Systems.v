(* Trusted definitions: integer transition systems, and what it is for one to terminate. *)
From Coq Require Import BinInt BinNat List.
From Surefoot Require Export Definitions.

(* Variable number i becomes the value of update number i. Any later variable gets an arbitrary
   value, which is how a system makes choices. *)
Record transition := Transition { guard : list fact; target : N; updates : list sum }.

(* A run is stuck at a location unless what is assumed there holds. *)
Record location := Location { assumed : list fact; outgoing : list transition }.

Definition system := list location.

(* The number of a location, and the values of the variables. *)
Definition configuration := (N * valuation)%type.

Definition updated (updates : list sum) (v v' : valuation) : Prop :=
  forall x s, nth_error updates (N.to_nat x) = Some s -> v' x = sum_value v s.

Inductive system_step (locations : system) : configuration -> configuration -> Prop :=
| SystemStep number l t v v' :
    nth_error locations (N.to_nat number) = Some l -> In t (outgoing l) ->
    Forall (fact_holds v) (assumed l) -> Forall (fact_holds v) (guard t) ->
    updated (updates t) v v' ->
    system_step locations (number, v) (target t, v').

(* No infinite run starts at location 0, whatever values the variables have there. *)
Definition terminates (locations : system) : Prop :=
  ~ exists run : nat -> configuration,
      fst (run 0) = 0%N /\ forall n, system_step locations (run n) (run (S n)).
