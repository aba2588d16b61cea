(* Trusted definitions: a sequential heap language, how it runs, and what a contract promises. *)
From Surefoot Require Export Definitions.

(* The variables of a sum or a fact are registers. A procedure has only its own. *)
Record destination := Into { register : N }.

Inductive instruction :=
| Assign (r : N) (value : sum)
| Choose (r : N)                                       (* any integer *)
| Jump (target : N)
| Branch (condition : fact) (yes no : N)
| Load (r : N) (pointer : sum) (kind field : N)
| Store (pointer : sum) (kind field : N) (value : sum)
| Allocate (r : N) (kind size : N) (may_fail : bool)   (* with any contents; failure gives 0 *)
| Free (pointer : sum) (kind : N)
| Invoke (callee : N) (actuals : list sum) (results : list destination)
| Return (results : list sum)
| Stop                                                 (* the run ends here, with no outcome *)
| Fail.

(* Its registers are the arguments, and then the locals, which start with any values. *)
Record procedure := Procedure { locals : N; code : list instruction }.

Definition instruction_at (p : procedure) (pc : N) : instruction := nth (N.to_nat pc) (code p) Fail.
Definition procedure_at (P : list procedure) (i : N) : procedure :=
  nth (N.to_nat i) P (Procedure 0 []).

Fixpoint set_nth {A} (i : nat) (a : A) (l : list A) : list A :=
  match l, i with
  | [], _ => []
  | _ :: rest, O => a :: rest
  | b :: rest, S i => b :: set_nth i a rest
  end.

Definition set {A} (i : N) : A -> list A -> list A := set_nth (N.to_nat i).

Fixpoint set_all {A} (targets : list destination) (values l : list A) : list A :=
  match targets, values with
  | Into r :: targets, a :: values => set_all targets values (set r a l)
  | _, _ => l
  end.

Definition eval (s : list Z) : sum -> Z := sum_value (stack_of s).

(* From a place, registers and a heap, an instruction leads to the next ones. *)
Inductive effect (pc : N) (s : list Z) (h : heap) : instruction -> N -> list Z -> heap -> Prop :=
| effect_assign r e : effect pc s h (Assign r e) (N.succ pc) (set r (eval s e) s) h
| effect_choose r z : effect pc s h (Choose r) (N.succ pc) (set r z s) h
| effect_jump target : effect pc s h (Jump target) target s h
| effect_yes f yes no : fact_holds (stack_of s) f -> effect pc s h (Branch f yes no) yes s h
| effect_no f yes no : ~ fact_holds (stack_of s) f -> effect pc s h (Branch f yes no) no s h
| effect_load r p k field fields rest z :
  Permutation h (Cell (eval s p) k fields :: rest) -> nth_error fields (N.to_nat field) = Some z ->
  effect pc s h (Load r p k field) (N.succ pc) (set r z s) h
| effect_store p k field e fields rest :
  Permutation h (Cell (eval s p) k fields :: rest) ->
  effect pc s h (Store p k field e) (N.succ pc) s
         (Cell (eval s p) k (set field (eval s e) fields) :: rest)
| effect_allocate r k size may_fail a fields :
  length fields = N.to_nat size -> well_formed (Cell a k fields :: h) ->
  effect pc s h (Allocate r k size may_fail) (N.succ pc) (set r a s) (Cell a k fields :: h)
| effect_no_memory r k size : effect pc s h (Allocate r k size true) (N.succ pc) (set r 0%Z s) h
| effect_free p k fields rest :
  Permutation h (Cell (eval s p) k fields :: rest) -> effect pc s h (Free p k) (N.succ pc) s rest.

(* An access faults unless there is a cell of that kind, with that field, at the address. *)
Definition faults (s : list Z) (h : heap) (i : instruction) : Prop :=
  match i with
  | Load _ p k field | Store p k field _ =>
    ~ exists fields, In (Cell (eval s p) k fields) h /\ N.to_nat field < length fields
  | Free p k => ~ exists fields, In (Cell (eval s p) k fields) h
  | Fail => True
  | _ => False
  end.

Inductive outcome := Fault | Returned (results : list Z) (h : heap).

(* The outcomes that a procedure may have from a place. A run that never ends has none. *)
Inductive runs (P : list procedure) (p : procedure) (pc : N) (s : list Z) (h : heap) :
  outcome -> Prop :=
| runs_fault : faults s h (instruction_at p pc) -> runs P p pc s h Fault
| runs_effect pc' s' h' o :
  effect pc s h (instruction_at p pc) pc' s' h' -> runs P p pc' s' h' o -> runs P p pc s h o
| runs_return results :
  instruction_at p pc = Return results -> runs P p pc s h (Returned (map (eval s) results) h)
| runs_into_fault i actuals targets more :
  instruction_at p pc = Invoke i actuals targets ->
  length more = N.to_nat (locals (procedure_at P i)) ->
  runs P (procedure_at P i) 0 (map (eval s) actuals ++ more) h Fault -> runs P p pc s h Fault
| runs_through i actuals targets more results h' o :
  instruction_at p pc = Invoke i actuals targets ->
  length more = N.to_nat (locals (procedure_at P i)) ->
  runs P (procedure_at P i) 0 (map (eval s) actuals ++ more) h (Returned results h') ->
  runs P p (N.succ pc) (set_all targets results s) h' o -> runs P p pc s h o.

(* Each precondition is about the arguments and some ghost values, and each postcondition about
   those and the results. Either list is a disjunction. *)
Record contract := Contract {
  subject : N; argument_count : N; ghost_count : N; result_count : N;
  requires : list clause; ensures : list clause }.

Record specified := Specified {
  definitions : theory; procedures : list procedure; promise : contract; loses_nothing : bool }.

(* Started in a precondition beside any frame, the procedure does not fault. If it returns, it has
   left the frame alone and the rest is a postcondition, with more only if it may lose cells. *)
Definition correct (x : specified) : Prop :=
  let c := promise x in
  let p := procedure_at (procedures x) (subject c) in
  forall actuals ghosts more pre h frame o,
    length actuals = N.to_nat (argument_count c) -> length ghosts = N.to_nat (ghost_count c) ->
    length more = N.to_nat (locals p) -> well_formed (h ++ frame) ->
    In pre (requires c) -> clause_holds (holds (definitions x)) pre (actuals ++ ghosts) h ->
    runs (procedures x) p 0 (actuals ++ more) (h ++ frame) o ->
    exists results h' post part lost,
      o = Returned results h' /\ length results = N.to_nat (result_count c) /\
      Permutation h' (part ++ lost ++ frame) /\ (loses_nothing x = true -> lost = []) /\
      In post (ensures c) /\
      clause_holds (holds (definitions x)) post ((actuals ++ ghosts) ++ results) part.
