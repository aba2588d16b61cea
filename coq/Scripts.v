(* The checker of programs: symbolic execution, from each precondition and each invariant, along a
   script that says where to weaken the state. Execution.v proves it sound. *)
From Coq Require Import Bool.
From Surefoot Require Export Checker Symbolic.

Inductive hint :=
| Plain
| At (position : N)                                          (* of the cell, among the atoms *)
| Meeting (index : N) (witnesses : list sum)                 (* a postcondition *)
| Calling (outline index : N) (ghosts witnesses : list sum). (* a precondition of the callee *)

Inductive script :=
| Executes (h : hint) (next : list script)    (* one for each successor *)
| Weakens (disjuncts : list clause) (e : evidence) (next : list script)
| Unfolds (position : N) (next : list script) (* one for each clause of that atom *)
| Splits (f : fact) (next : list script)      (* for the fact and its negation *)
| Closes (annotation : N) (witnesses : list sum).

(* An invariant is about the contract's arguments and ghosts, and the registers. *)
Record annotation := Annotation { site : N; invariant : clause; onwards : script }.

Record outline := Outline {
  outlined : contract; entries : list script; annotations : list annotation }.

(* The promise has outline number 0, and the helpers follow. *)
Record program_proof := ProgramProof {
  depth : N; own_entries : list script; own_annotations : list annotation; helpers : list outline }.

Definition anything : clause := Exists 0 (Formula [] []).

Definition new_cell (k size : N) : clause :=
  Exists size (Formula [] [Atom (Struct k) (first_variables (1 + size))]).

Definition suppose (st : symbolic) (f : fact) (pc : N) : list (N * symbolic) :=
  if knows (pure st) (fact_not f) then [] else [(pc, with_pure st (assume [f] (pure st)))].

Definition invoke (st : symbolic) (next i : N) (actuals : list sum) (targets : list destination)
                  (c : contract) (index : N) (ghosts witnesses : list sum) :=
  let about := map (instance (registers st)) actuals ++ ghosts in
  let resume rest post :=
    (next, receive (with_spatial st rest) (result_count c) targets post about) in
  if (subject c =? i)%N && has_length actuals (argument_count c) &&
     has_length ghosts (ghost_count c)
  then match member (requires c) index with
       | Some pre =>
         option_map (fun rest => map (resume rest) (ensures c)) (without st pre about witnesses)
       | None => None
       end
  else None.

Definition given_count (o : outline) : N := argument_count (outlined o) + ghost_count (outlined o).

Section Checking.
  Variables (T : theory) (P : list procedure) (exactly : bool) (outlines : list outline).

  Definition only (st : symbolic) (c : clause) (about witnesses : list sum) : bool :=
    match without st c about witnesses with
    | Some rest => negb exactly || is_empty rest
    | None => false
    end.

  (* The successors of a state, or None if it may fault or break the contract. *)
  Definition execute (c : contract) (pc : N) (st : symbolic) (i : instruction) (h : hint)
    : option (list (N * symbolic)) :=
    let value := instance (registers st) in
    let next := N.succ pc in
    let assign r e := (next, with_registers st (set r e (registers st))) in
    match i, h with
    | Assign r e, _ => Some [assign r (value e)]
    | Choose r, _ => Some [(next, receive st 1 [Into r] anything [])]
    | Jump target, _ => Some [(target, st)]
    | Branch f yes no, _ =>
      let f := fact_map value f in Some (suppose st f yes ++ suppose st (fact_not f) no)
    | Load r p k field, At position =>
      match focus st position p k with
      | Some (fields, _) => option_map (fun e => [assign r e]) (member fields field)
      | None => None
      end
    | Store p k field e, At position =>
      match focus st position p k with
      | Some (fields, rest) =>
        let stored := Atom (Struct k) (value p :: set field (value e) fields) in
        option_map (fun _ => [(next, with_spatial st (stored :: rest))]) (member fields field)
      | None => None
      end
    | Allocate r k size may_fail, _ =>
      let failure := if may_fail then [assign r (Const 0)] else [] in
      Some ((next, receive st 1 [Into r] (new_cell k size) []) :: failure)
    | Free p k, At position =>
      option_map (fun '(_, rest) => [(next, with_spatial st rest)]) (focus st position p k)
    | Invoke i actuals targets, Calling o index ghosts witnesses =>
      match member outlines o with
      | Some o => invoke st next i actuals targets (outlined o) index ghosts witnesses
      | None => None
      end
    | Return results, Meeting index witnesses =>
      match member (ensures c) index with
      | Some post =>
        if has_length results (result_count c) &&
           only st post (initial st ++ map value results) witnesses
        then Some [] else None
      | None => None
      end
    | Stop, _ => Some []
    | _, _ => None
    end.

  Definition procedure_of (o : outline) : procedure := procedure_at P (subject (outlined o)).

  Definition register_count (o : outline) : N :=
    argument_count (outlined o) + locals (procedure_of o).

  (* An invariant may be relied on only after an instruction has run. *)
  Fixpoint follows (fuel : nat) (o : outline) (has_moved : bool) (pc : N) (st : symbolic)
                   (sc : script) : bool :=
    match fuel, sc with
    | O, _ => false
    | S fuel, Executes h next =>
      match execute (outlined o) pc st (instruction_at (procedure_of o) pc) h with
      | Some successors => pairwise (fun '(pc, st) => follows fuel o true pc st) successors next
      | None => false
      end
    | S fuel, Weakens disjuncts e next =>
      let count := variable_count st in
      let weakened c := conjoin (with_spatial st []) c (first_variables count) in
      check_valid (Entailment T count (Formula (pure st) (spatial st)) disjuncts exactly) e &&
      pairwise (fun c => follows fuel o has_moved pc (weakened c)) disjuncts next
    | S fuel, Unfolds position next =>
      match pick st position with
      | Some (Atom (Call p) about, rest) =>
        pairwise (fun c => follows fuel o has_moved pc (conjoin (with_spatial st rest) c about))
                 (nth (N.to_nat p) T []) next
      | _ => false
      end
    | S fuel, Splits f next =>
      pairwise (fun f => follows fuel o has_moved pc (with_pure st (assume [f] (pure st))))
               [f; fact_not f] next
    | S _, Closes index witnesses =>
      match member (annotations o) index with
      | Some a =>
        has_moved && (site a =? pc)%N && has_length (initial st) (given_count o) &&
        has_length (registers st) (register_count o) &&
        only st (invariant a) (initial st ++ registers st) witnesses
      | None => false
      end
    end.

  Definition entry (o : outline) (pre : clause) : symbolic :=
    let st := blank (given_count o) (locals (procedure_of o)) in
    let actuals := firstn (N.to_nat (argument_count (outlined o))) (initial st) in
    conjoin (with_registers st (actuals ++ registers st)) pre (initial st).

  Definition resumption (o : outline) (a : annotation) : symbolic :=
    let st := blank (given_count o) (register_count o) in
    conjoin st (invariant a) (initial st ++ registers st).

  Definition check_outline (fuel : nat) (o : outline) : bool :=
    pairwise (fun pre => follows fuel o true 0 (entry o pre)) (requires (outlined o)) (entries o) &&
    forallb (fun a => follows fuel o false (site a) (resumption o a) (onwards a)) (annotations o).
End Checking.

Definition check_program (x : specified) (proof : program_proof) : bool :=
  let all := Outline (promise x) (own_entries proof) (own_annotations proof) :: helpers proof in
  let fuel := N.to_nat (depth proof) in
  forallb (check_outline (definitions x) (procedures x) (loses_nothing x) all fuel) all.
