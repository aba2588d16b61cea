(* The checker of termination. Its evidence first refines the system into a graph whose nodes are
   cases of locations, each with an invariant; rules then remove all the graph's edges. *)
From Coq Require Import BinInt BinNat List Bool IndefiniteDescription.
From Surefoot Require Export Systems Linear Measures.
Import ListNotations.

(* Where a transition leads from a node. *)
Inductive routing :=
| Blocked (r : refutation)
| Enters (node : N) (hints : list refutation)
| Depends (condition : fact) (holds fails : routing).

Record node := Node { place : N; node_facts : list fact; routings : list routing }.

Inductive removal :=
| Order (heights : list Z)
| Descent (sums : list sum) (trends : list trend)
| Doubling (bits : N) (sums : list sum) (trends : list trend)
| Summaries (invariant : transition_invariant).

Record ranking := Ranking { nodes : list node; removals : list removal }.

Fixpoint gather {A B} (edges_of : A -> B -> option (list edge)) (items : list A) (evidence : list B)
  : option (list edge) :=
  match items, evidence with
  | [], _ => Some []
  | a :: items, b :: evidence =>
    match edges_of a b, gather edges_of items evidence with
    | Some first, Some rest => Some (first ++ rest)
    | _, _ => None
    end
  | _, [] => None
  end.

Lemma gather_sound {A B} (edges_of : A -> B -> _) items : forall evidence edges i a,
  gather edges_of items evidence = Some edges -> nth_error items i = Some a ->
  exists b part, nth_error evidence i = Some b /\ edges_of a b = Some part /\ incl part edges.
Proof.
  induction items as [| first items IH]; intros [| b evidence] edges [| i] a; try easy; cbn;
    destruct (edges_of first b) eqn:head, (gather edges_of items evidence) eqn:tail;
    intros [= <-] found.
  - injection found as <-. eauto 6 using incl_appl, incl_refl.
  - destruct (IH _ _ _ _ tail found) as (? & ? & ? & ? & ?). eauto 6 using incl_appr.
Qed.

Section Refinement.
  Variables (locations : system) (graph : list node).

  Fixpoint route (source : N) (t : transition) (facts : list fact) (r : routing) :
    option (list edge) :=
    match r with
    | Blocked r => if refutes facts r then Some [] else None
    | Enters i hints =>
      match nth_error graph (N.to_nat i) with
      | Some n =>
        if (place n =? target t)%N && hold_after (change_of (updates t)) facts (node_facts n) hints
        then Some [Edge source i facts (updates t)] else None
      | None => None
      end
    | Depends f holds fails =>
      match route source t (f :: facts) holds, route source t (fact_not f :: facts) fails with
      | Some first, Some second => Some (first ++ second)
      | _, _ => None
      end
    end.

  Definition node_edges (n : node) (number : nat) : option (list edge) :=
    let l := at_index (Location [] []) locations (place n) in
    gather (fun t => route (N.of_nat number) t (node_facts n ++ guard t ++ assumed l))
           (outgoing l) (routings n).

  Definition graph_edges : option (list edge) := gather node_edges graph (seq 0 (length graph)).

  Definition stands_for (i : N) (a : configuration) : Prop :=
    exists n, nth_error graph (N.to_nat i) = Some n /\ place n = fst a /\
      facts_hold (snd a) (node_facts n).

  Lemma route_sound source t v v' r : updated (updates t) v v' -> forall facts part edges,
    route source t facts r = Some part -> incl part edges -> facts_hold v facts ->
    exists i, stands_for i (target t, v') /\ linked edges (source, v) (i, v').
  Proof.
    intros changed. induction r as [r | i hints | f a IHa b IHb]; cbn; intros facts part edges.
    - destruct (refutes facts r) eqn:refuted; [| easy]. intros _ _ []%(refutes_sound _ _ _ refuted).
    - destruct (nth_error _ _) as [n |] eqn:found; [| easy].
      destruct (_ && _) eqn:checked; intros [= <-] inside all.
      apply andb_prop in checked as [same%N.eqb_eq holds]. exists i. split.
      + exists n. eauto using hold_after_sound.
      + eexists. split; [apply inside; now left | easy].
    - destruct (route source t (f :: facts) a) eqn:first,
               (route source t (fact_not f :: facts) b) eqn:second;
        intros [= <-] []%incl_app_inv all.
      destruct (fact_cases v f); [eapply IHa | eapply IHb]; eauto; now constructor.
  Qed.

  Lemma simulation edges i a b : graph_edges = Some edges ->
    stands_for i a -> system_step locations a b ->
    exists j, stands_for j b /\ linked edges (i, snd a) (j, snd b).
  Proof.
    intros gathered (n & found & placed & all) step.
    destruct step as [number l t v v' is_location [k is_transition]%In_nth_error ? ? changed].
    destruct (gather_sound _ _ _ _ _ _ gathered found) as (number' & part & numbered & of_node & ?).
    apply (nth_error_nth _ _ O) in numbered.
    rewrite seq_nth in numbered by (apply nth_error_Some; congruence).
    unfold node_edges, at_index in of_node. cbn in *. subst.
    rewrite (nth_error_nth _ _ _ is_location), Nnat.N2Nat.id in of_node.
    destruct (gather_sound _ _ _ _ _ _ of_node is_transition) as (r & own & _ & routed & ?).
    eapply route_sound; eauto using incl_tran. now repeat (apply Forall_app; split).
  Qed.

  Lemma refinement_sound edges : graph_edges = Some edges -> (forall v, stands_for 0 (0%N, v)) ->
    ~ endless edges -> terminates locations.
  Proof.
    intros gathered start finite (run & begins & steps). apply finite.
    assert (stands_for 0 (run 0)) as first by (destruct (run 0); cbn in *; now subst).
    pose (extend n (i : {i | stands_for i (run n)}) :=
            constructive_indefinite_description _ (simulation _ _ _ _ gathered (proj2_sig i)
              (steps n))).
    pose (path := nat_rect (fun n => {i | stands_for i (run n)}) (exist _ 0%N first)
                    (fun n i =>
                       exist (fun j => stands_for j _) _ (proj1 (proj2_sig (extend n i))))).
    exists (fun n => (proj1_sig (path n), snd (run n))). intros n.
    exact (proj2 (proj2_sig (extend n (path n)))).
  Qed.
End Refinement.

Definition remove_edges (r : removal) (edges : list edge) : option (list edge) :=
  match r with
  | Order heights => check_order heights edges
  | Descent sums trends => sift (check_descent sums) edges trends
  | Doubling bits sums trends => sift (check_doubling bits sums) edges trends
  | Summaries invariant => check_summaries invariant edges
  end.

Fixpoint removes_all (rs : list removal) (edges : option (list edge)) : bool :=
  match rs, edges with
  | _, Some [] => true
  | r :: rs, Some edges => removes_all rs (remove_edges r edges)
  | _, _ => false
  end.

Lemma removes_all_sound rs : forall found,
  removes_all rs found = true -> exists edges, found = Some edges /\ ~ endless edges.
Proof.
  assert (~ endless []) by (intros [run steps]; now destruct (steps 0) as (? & [] & _)).
  induction rs as [| r rs IH]; intros [[| e edges] |] checked; try easy; eauto.
  eexists. split; trivial. destruct (IH _ checked) as (kept & removed & finite). contradict finite.
  revert removed finite.
  destruct r;
    [apply order_sound | apply descent_sound | apply doubling_sound | apply summaries_sound].
Qed.

Definition check_termination (locations : system) (evidence : ranking) : bool :=
  match nodes evidence with
  | Node 0 [] _ :: _ => removes_all (removals evidence) (graph_edges locations (nodes evidence))
  | _ => false
  end.

Theorem check_termination_sound locations evidence :
  check_termination locations evidence = true -> terminates locations.
Proof.
  unfold check_termination. destruct (nodes evidence) as [| [[] [] rs] others]; try easy.
  intros (edges & gathered & finite)%removes_all_sound.
  apply (refinement_sound _ _ _ gathered); trivial. intros v. eexists. repeat split. constructor.
Qed.
