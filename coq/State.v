(* The checker's symbolic states. A state describes one heap by its items. The part of the heap
   whose items are framed has a second description, the gathered atoms, which a proof folds until
   they are the conclusion. So framing forgets nothing, and existential variables need no rules. *)
From Coq Require Import Bool Lia.
From Surefoot Require Export Terms.

(** * Summaries of predicates *)

(* Something that is true of some of a predicate's models, said of its parameters. *)
Record situation := Situation { assumed : list fact; taken : list sum; vacant : bool }.

Record summary := Summary { arity : N; always : situation; cases : list situation }.

Definition owns (s : valuation) (h : heap) : list sum -> Prop :=
  Forall (fun t => allocated h (sum_value s t)).

Definition avoids (s : valuation) (h : heap) : list sum -> Prop :=
  Forall (fun t => ~ allocated h (sum_value s t)).

Definition situation_holds (s : valuation) (h : heap) (x : situation) : Prop :=
  facts_hold s (assumed x) /\ owns s h (taken x) /\ (vacant x = true -> h = []).

Definition summary_holds (y : summary) (values : list Z) (h : heap) : Prop :=
  situation_holds (stack_of values) h (always y) /\
  exists x, In x (cases y) /\ situation_holds (stack_of values) h x.

Definition any_situation : situation := Situation [] [] false.
Definition any_summary : summary := Summary 0 any_situation [any_situation].

Definition summary_for (summaries : list summary) (name : symbol) (count : nat) : summary :=
  match name with
  | Struct _ => Summary 0 (Situation [] [sum_variable 0] false) [any_situation]
  | Call p =>
    match member summaries p with
    | Some y => if Nat.eqb count (N.to_nat (arity y)) then y else any_summary
    | None => any_summary
    end
  | _ => any_summary
  end.

Definition summaries_hold (M : meaning) (summaries : list summary) : Prop :=
  forall name values h, M name values h -> well_formed h ->
  summary_holds (summary_for summaries name (length values)) values h.

Definition situation_at (values : list sum) (x : situation) : situation :=
  Situation (map (fact_map (instance values)) (assumed x)) (map (instance values) (taken x))
            (vacant x).

Lemma situation_at_holds s values h x :
  situation_holds s h (situation_at values x) <->
  situation_holds (stack_of (map (sum_value s) values)) h x.
Proof.
  unfold situation_holds, owns; cbn. pose proof (instance_carries s values) as carried.
  now rewrite (facts_carried _ _ _ carried), (all_carried _ _ _ carried).
Qed.

(** * States *)

(* A piece of the heap, with some of its addresses. A proof refers to it by its label. *)
Record item := Item { label : N; content : option atom; owned : list sum; framed : bool }.

Record state := State {
  slots : list sum;  (* the values that the conclusion is about *)
  known : list fact;
  absent : list sum; (* no addresses of the heap *)
  next_label : N;
  items : list item;
  gathered : list atom }.

Definition with_facts (added : list fact) (st : state) : state :=
  State (slots st) (assume added (known st)) (absent st) (next_label st) (items st) (gathered st).

Definition with_items (l : list item) (st : state) : state :=
  State (slots st) (known st) (absent st) (next_label st) l (gathered st).

Definition with_gathered (l : list atom) (st : state) : state :=
  State (slots st) (known st) (absent st) (next_label st) (items st) l.

Definition item_map (change : sum -> sum) (it : item) : item :=
  Item (label it) (option_map (atom_map change) (content it)) (map change (owned it)) (framed it).

Definition state_map (change : sum -> sum) (st : state) : state :=
  State (map change (slots st)) (assume (map (fact_map change) (known st)) [])
        (map change (absent st)) (next_label st) (map (item_map change) (items st))
        (map (atom_map change) (gathered st)).

Definition mark (it : item) : item := Item (label it) (content it) (owned it) true.

Definition take_item (name : N) : list item -> option (item * list item) :=
  take (fun it => (label it =? name)%N).

(* The other atoms, if the wanted ones are there. *)
Fixpoint take_atoms (known : list fact) (wanted l : list atom) : option (list atom) :=
  match wanted with
  | [] => Some l
  | a :: more => let? (_, rest) := take (atoms_agree known a) l in take_atoms known more rest
  end.

Definition introduce (summaries : list summary) (a : atom) : situation :=
  situation_at (arguments a) (always (summary_for summaries (head a) (length (arguments a)))).

(* Adds a piece that is new to the items, or, if [is_framed], new to the gathered atoms. *)
Definition add_atom (summaries : list summary) (is_framed : bool) (st : state) (a : atom) : state :=
  let x := introduce summaries a in
  let known := assume (assumed x) (known st) in
  if is_framed then State (slots st) known (absent st) (next_label st) (items st) (a :: gathered st)
  else State (slots st) known (absent st) (N.succ (next_label st))
             (Item (next_label st) (Some a) (taken x) false :: items st) (gathered st).

(* Adds an instance of a clause, whose existential variables are numbered from [first]. *)
Definition add_clause summaries is_framed (first : N) (values : list sum) (c : clause) st : state :=
  let room := make_room first (bound c) in
  let f := formula_map (instance (map room values ++ new_variables first (N.to_nat (bound c))))
                       (body c) in
  fold_left (add_atom summaries is_framed) (atoms f) (with_facts (facts f) (state_map room st)).

Section Meaning.
Context (M : meaning) (whole : heap) (values : list Z).

Definition item_holds (s : valuation) (it : item) (h : heap) : Prop :=
  match content it with Some a => atom_holds M s a h | None => True end /\ owns s h (owned it).

(* The items describe [h], and the framed ones [f]. *)
Fixpoint parts (s : valuation) (l : list item) (h f : heap) : Prop :=
  match l with
  | [] => h = [] /\ f = []
  | it :: rest => exists g h' f', item_holds s it g /\ parts s rest h' f' /\
      Permutation h (g ++ h') /\ Permutation f ((if framed it then g else []) ++ f')
  end.

(* While a rule is at work, the items may leave out [loose], and the gathered atoms [missing]. *)
Record covers (s : valuation) (st : state) (loose missing : heap) : Prop := {
  covers_slots : map (sum_value s) (slots st) = values;
  covers_known : facts_hold s (known st);
  covers_absent : avoids s whole (absent st);
  covers_heap : exists h f g, parts s (items st) h f /\ star (atom_holds M s) (gathered st) g /\
                              Permutation whole (loose ++ h) /\ Permutation f (missing ++ g) }.

Definition possible (st : state) : Prop := exists s, covers s st [] [].

Lemma parts_perm s l k : Permutation l k -> forall h f, parts s l h f -> parts s k h f.
Proof.
  induction 1 as [| it l k _ IH | a b l |]; auto; cbn; intros h f.
  - intros (g & h' & f' & ? & ?%IH & ? & ?). eauto 8.
  - intros (g & h' & f' & ? & (g' & h'' & f'' & ? & ? & ? & ?) & ? & ?).
    exists g', (g ++ h''), ((if framed b then g else []) ++ f'').
    split; [trivial | split; [eauto 8 | split; heaps]].
Qed.

Lemma parts_star s l : forall h f, parts s l h f ->
  star (item_holds s) l h /\
  exists live, Permutation h (f ++ live) /\ (forallb framed l = true -> live = []).
Proof.
  induction l as [| it l IH]; cbn; intros h f.
  - intros [-> ->]. split; [constructor | now exists []].
  - intros (g & h' & f' & ? & (? & live & ? & ?)%IH & ? & ?). split; [econstructor; eauto |].
    destruct (framed it); [exists live | exists (g ++ live)]; (split; [heaps | easy]).
Qed.

Lemma covers_items s st loose missing : covers s st loose missing ->
  exists h, Permutation whole (loose ++ h) /\ star (item_holds s) (items st) h.
Proof. intros [_ _ _ (h & f & g & []%parts_star & _ & ? & _)]. eauto. Qed.

Lemma covers_facts s st loose missing added :
  covers s st loose missing -> facts_hold s added -> covers s (with_facts added st) loose missing.
Proof. intros [] ?. split; trivial. now apply assume_holds. Qed.

Lemma covers_map change s s' st loose missing : carries change s s' ->
  covers s st loose missing -> covers s' (state_map change st) loose missing.
Proof.
  intros carried [? ? ? (h & f & g & pieces & ? & ?)]. split; cbn.
  - now rewrite (sums_carried _ _ _ carried).
  - apply assume_holds; [now apply (facts_carried _ _ _ carried) | constructor].
  - now apply (all_carried _ _ _ carried (fun a => ~ allocated whole a)).
  - exists h, f, g. rewrite (atoms_carried _ _ _ carried). split; auto.
    clear - pieces carried. revert h f pieces. induction (items st) as [| it l IH]; cbn; trivial.
    intros h f (g & h' & f' & [] & ?%IH & ?). exists g, h', f'. split; auto. split; cbn.
    + destruct (content it); cbn; trivial. now rewrite (atom_carried _ _ _ carried).
    + now apply (all_carried _ _ _ carried).
Qed.

(* An item may give way to any others for the same piece. *)
Lemma covers_item s st loose missing name it rest :
  covers s st loose missing -> take_item name (items st) = Some (it, rest) ->
  exists g others, item_holds s it g /\ Permutation whole (g ++ others) /\
    (forall it', item_holds s it' g -> framed it' = framed it ->
                 covers s (with_items (it' :: rest) st) loose missing) /\
    (g = [] -> covers s (with_items rest st) loose missing) /\
    (framed it = false -> covers s (with_items rest st) (g ++ loose) missing).
Proof.
  intros [? ? ? (h & f & k & pieces & ? & ? & ?)] [_ same]%take_sound.
  apply (parts_perm _ _ _ same) in pieces as (g & h' & f' & ? & ? & ? & ?).
  exists g, (loose ++ h'). split; [trivial | split; [heaps | split; [| split]]].
  - intros it' ? side. split; trivial. exists h, f, k. cbn. rewrite side. eauto 10.
  - intros ->. split; trivial. exists h', f', k. destruct (framed it); repeat split; trivial; heaps.
  - intros live. rewrite live in *. split; trivial. exists h', f', k. repeat split; trivial; heaps.
Qed.

Lemma covers_push s st loose missing it g loose' :
  covers s st loose missing -> item_holds s it g -> Permutation loose (g ++ loose') ->
  covers s (with_items (it :: items st) st) loose' ((if framed it then g else []) ++ missing).
Proof.
  intros [? ? ? (h & f & k & ? & ? & ? & ?)] ? ?. split; trivial.
  exists (g ++ h), ((if framed it then g else []) ++ f), k. cbn.
  split; [eauto 8 | repeat split; trivial; heaps].
Qed.

Lemma covers_gather s st loose missing a g missing' :
  covers s st loose missing -> atom_holds M s a g -> Permutation missing (g ++ missing') ->
  covers s (with_gathered (a :: gathered st) st) loose missing'.
Proof.
  intros [? ? ? (h & f & k & ? & ? & ? & ?)] ? ?. split; trivial.
  exists h, f, (g ++ k). repeat split; trivial; [now apply star_cons with g k | heaps].
Qed.

Lemma covers_heaps s st loose missing loose' missing' : covers s st loose missing ->
  Permutation loose loose' -> Permutation missing missing' -> covers s st loose' missing'.
Proof.
  intros [? ? ? (h & f & k & ? & ? & ? & ?)] ? ?. split; trivial.
  exists h, f, k. repeat split; trivial; heaps.
Qed.

Lemma take_atoms_sound s known wanted : facts_hold s known -> forall l rest h,
  take_atoms known wanted l = Some rest ->
  star (atom_holds M s) l h -> star (atom_holds M s) (wanted ++ rest) h.
Proof.
  intros all; induction wanted as [| a wanted IH]; cbn; intros l rest h; [now intros [= <-] |].
  destruct (take _ l) as [[b others] |] eqn:found; [| easy].
  apply take_sound in found as [agree same].
  intros more (h1 & h2 & ? & ? & ?)%(star_perm _ _ _ _ same)%star_cons_iff.
  apply star_cons with h1 h2; eauto. now rewrite (atoms_agree_sound M s _ _ _ agree).
Qed.

Lemma covers_take s st f rest : covers s st [] [] -> forallb (knows (known st)) (facts f) = true ->
  take_atoms (known st) (atoms f) (gathered st) = Some rest ->
  exists g, formula_holds M s f g /\ covers s (with_gathered rest st) [] g.
Proof.
  intros [? all ? (h & k & g & ? & spatial & ? & ?)] pure found.
  apply (take_atoms_sound s _ _ all _ _ _ found), star_app in spatial as (g1 & g2 & ? & ? & ?).
  exists g1. split; [split; [now apply (knows_all s (known st)) | trivial] |].
  split; trivial. exists h, k, g2. repeat split; trivial; heaps.
Qed.

Context (summaries : list summary) (summarised : summaries_hold M summaries).

Lemma atom_summary s a h : atom_holds M s a h -> well_formed h ->
  summary_holds (summary_for summaries (head a) (length (arguments a)))
                (map (sum_value s) (arguments a)) h.
Proof. intros. rewrite <- (map_length (sum_value s)). now apply summarised. Qed.

Definition awaits s st (is_framed : bool) (g : heap) : Prop :=
  if is_framed then covers s st [] g else covers s st g [].

Lemma add_atoms_sound s is_framed l : forall st g,
  awaits s st is_framed g -> star (atom_holds M s) l g -> well_formed g ->
  covers s (fold_left (add_atom summaries is_framed) l st) [] [].
Proof.
  induction l as [| a l IH]; cbn; intros st g waiting.
  - intros ->%star_nil_iff _. now destruct is_framed.
  - intros (h1 & h2 & split & first & others)%star_cons_iff
      [formed ?]%(well_formed_parts _ _ _ split).
    apply IH with h2; trivial.
    destruct (atom_summary s a h1 first formed) as [(pure & ? & _)%situation_at_holds _].
    destruct is_framed; apply (covers_facts _ _ _ _ _) with (2 := pure) in waiting.
    + exact (covers_gather _ _ _ _ _ _ _ waiting first split).
    + pose (it := Item (next_label st) (Some a) (taken (introduce summaries a)) false).
      destruct (covers_push _ _ _ _ it h1 h2 waiting); now try split.
Qed.

Lemma add_clause_sound s is_framed first arguments c st g :
  awaits s st is_framed g -> clause_holds M c (map (sum_value s) arguments) g -> well_formed g ->
  possible (add_clause summaries is_framed first arguments c st).
Proof.
  intros waiting (more & size & inner) formed.
  destruct (room_for s first _ _ size) as (s' & carried & news). exists s'.
  rewrite <- news, <- (sums_carried _ _ _ carried), <- map_app in inner.
  apply (formula_carried _ _ _ (instance_carries s' _)) in inner as [pure spatial].
  apply add_atoms_sound with g; trivial.
  destruct is_framed; apply covers_facts; eauto using covers_map.
Qed.

End Meaning.
