(* Rules that remove edges of a graph, when no infinite path can take them infinitely often. *)
From Coq Require Import BinInt BinNat List Bool Lia Zwf Classical_Prop Classical_Pred_Type.
From Coq Require Import Inverse_Image.
From Surefoot Require Import Systems Linear Ramsey.
Import ListNotations.
Local Open Scope Z_scope.

Definition at_index {A} (default : A) (items : list A) (i : N) : A :=
  nth (N.to_nat i) items default.

(* Each goal that is neither among the facts nor a true constant uses up one hint. *)
Definition evident (facts : list fact) (goal : fact) : bool :=
  match goal with
  | Nonnegative (Const c) => 0 <=? c
  | Zero (Const 0) => true
  | _ => existsb (fact_equal goal) facts
  end.

Fixpoint all_follow (facts goals : list fact) (hints : list refutation) : bool :=
  match goals with
  | [] => true
  | goal :: goals =>
    if evident facts goal then all_follow facts goals hints
    else match hints with
         | hint :: hints => implies facts goal hint && all_follow facts goals hints
         | [] => false
         end
  end.

Lemma evident_sound v facts goal : evident facts goal = true -> facts_hold v facts ->
  fact_holds v goal.
Proof.
  intros checked all.
  assert (existsb (fact_equal goal) facts = true -> fact_holds v goal).
  { intros (f & inside & ->%fact_equal_sound)%existsb_exists. revert inside.
    now apply Forall_forall. }
  destruct goal as [[] | [[] |] |]; auto; cbn in *; lia.
Qed.

Lemma all_follow_sound v facts goals : facts_hold v facts -> forall hints,
  all_follow facts goals hints = true -> facts_hold v goals.
Proof.
  intros all. induction goals as [| goal goals IH]; cbn; intros hints checked; [constructor |].
  destruct (evident facts goal) eqn:plain.
  - constructor; [eapply evident_sound | eapply IH]; eauto.
  - destruct hints; [easy |]. apply andb_prop in checked as [].
    constructor; [eapply implies_sound | eapply IH]; eauto.
Qed.

(* What a step tells of the next values: a sum for each variable that is not left arbitrary. *)
Definition change := N -> option sum.

Definition changes (c : change) (v v' : valuation) : Prop :=
  forall x s, c x = Some s -> v' x = sum_value v s.

Definition change_of (updates : list sum) : change := fun x => nth_error updates (N.to_nat x).

Fixpoint sum_after (c : change) (s : sum) : option sum :=
  match s with
  | Const _ => Some s
  | Plus a x rest =>
    match c x, sum_after c rest with
    | Some value, Some rest => Some (sum_add a value rest)
    | _, _ => None
    end
  end.

Lemma sum_after_value c v v' s : changes c v v' ->
  forall t, sum_after c s = Some t -> sum_value v t = sum_value v' s.
Proof.
  intros known. induction s as [| a x s IH]; cbn; [now intros ? [= <-] |].
  destruct (c x) eqn:value, (sum_after c s); intros ? [= <-].
  now rewrite sum_add_value, (IH _ eq_refl), (known _ _ value).
Qed.

(* A fact about an arbitrary value cannot be shown, and so becomes false. *)
Definition fact_after (c : change) (f : fact) : fact :=
  let s := match f with Nonnegative s | Zero s | Nonzero s => s end in
  match sum_after c s with Some t => fact_map (fun _ => t) f | None => Nonzero (Const 0) end.

Definition hold_after (c : change) (facts goals : list fact) : list refutation -> bool :=
  all_follow facts (map (fact_after c) goals).

Lemma hold_after_sound c v v' facts goals hints :
  hold_after c facts goals hints = true -> changes c v v' -> facts_hold v facts ->
    facts_hold v' goals.
Proof.
  intros checked known all. apply (all_follow_sound v _ _ all) in checked. unfold facts_hold in *.
  revert checked. rewrite Forall_map. apply Forall_impl.
  intros [s | s | s]; cbn; unfold fact_after; destruct (sum_after c s) eqn:after; cbn; try easy;
    now rewrite (sum_after_value _ _ _ _ known _ after).
Qed.

Record edge := Edge { from : N; to : N; known : list fact; next : list sum }.

Definition takes (e : edge) (a b : configuration) : Prop :=
  fst a = from e /\ fst b = to e /\ facts_hold (snd a) (known e) /\
  changes (change_of (next e)) (snd a) (snd b).

Definition linked (edges : list edge) (a b : configuration) : Prop :=
  exists e, In e edges /\ takes e a b.

Definition endless (edges : list edge) : Prop :=
  exists run, forall n, linked edges (run n) (run (S n)).

Lemma measure_removes (measure : configuration -> Z) edges kept :
  (forall e a b, In e edges -> takes e a b ->
     measure b <= measure a /\ (In e kept \/ measure b < measure a /\ 0 <= measure a)) ->
  endless edges -> endless kept.
Proof.
  intros trend [run steps]. remember (measure (run O)) as start eqn:is_start.
  revert run steps is_start.
  induction start as [start lower] using (well_founded_ind (Zwf_well_founded 0)).
  intros run steps ->.
  destruct (classic (forall n, linked kept (run n) (run (S n)))) as [| [n leaves]%not_all_ex_not];
    [now exists run |].
  assert (forall m, measure (run m) <= measure (run O)) as bounded.
  { induction m; [lia |]. destruct (steps m) as (e & inside & taken).
    destruct (trend _ _ _ inside taken). lia. }
  destruct (steps n) as (e & inside & taken), (trend _ _ _ inside taken) as [_ [stays | falls]].
  - destruct leaves. now exists e.
  - apply (lower (measure (run (S n)))) with (run := fun m => run (m + S n)%nat); cbn; trivial.
    specialize (bounded n). unfold Zwf. lia.
Qed.

(* What an edge does to a measure. A doubling multiplies it by [factor]; a descent ignores that. *)
Record trend := Trend { falls : bool; factor : Z; trend_hints : list refutation }.

Section Sift.
  Variable check : edge -> trend -> bool.

  Fixpoint sift (edges : list edge) (trends : list trend) : option (list edge) :=
    match edges, trends with
    | [], _ => Some []
    | e :: edges, t :: trends =>
      if check e t
      then option_map (fun kept => if falls t then kept else e :: kept) (sift edges trends)
      else None
    | _, [] => None
    end.

  Lemma sift_each edges e : forall trends kept, sift edges trends = Some kept -> In e edges ->
    exists t, check e t = true /\ (falls t = true \/ In e kept).
  Proof.
    induction edges as [| first edges IH]; intros [| t trends] kept; try easy. cbn.
    destruct (check first t) eqn:checked, (sift edges trends) eqn:rest; intros [= <-] [<- | later].
    - exists t. destruct (falls t); cbn; auto.
    - destruct (IH _ _ rest later) as (t' & ? & ?). exists t'. destruct (falls t); cbn; tauto.
  Qed.

  Lemma sift_sound (measure : configuration -> Z) edges trends kept :
    (forall e t a b, check e t = true -> takes e a b ->
       measure b <= measure a /\ (falls t = true -> measure b < measure a /\ 0 <= measure a)) ->
    sift edges trends = Some kept -> endless edges -> endless kept.
  Proof.
    intros sound sifted. apply (measure_removes measure). intros e a b inside taken.
    destruct (sift_each _ _ _ _ sifted inside) as (t & checked & ?).
    specialize (sound _ _ _ _ checked taken). tauto.
  Qed.
End Sift.

Definition sum_at : list sum -> N -> sum := at_index (Const 0).

Definition value_at (sums : list sum) (a : configuration) : Z :=
  sum_value (snd a) (sum_at sums (fst a)).

Definition on_edge (sums : list sum) (e : edge) (check : sum -> sum -> bool) : bool :=
  match sum_after (change_of (next e)) (sum_at sums (to e)) with
  | Some after => check (sum_at sums (from e)) after
  | None => false
  end.

Lemma on_edge_sound sums e check a b : on_edge sums e check = true -> takes e a b ->
  exists before after, check before after = true /\ facts_hold (snd a) (known e) /\
    value_at sums a = sum_value (snd a) before /\ value_at sums b = sum_value (snd a) after.
Proof.
  unfold on_edge, value_at. intros checked (-> & -> & all & changed).
  destruct (sum_after _ _) eqn:after; [| easy].
  rewrite <- (sum_after_value _ _ _ _ changed _ after). eauto 6.
Qed.

Definition fall_goals (before after : sum) : list fact :=
  [Nonnegative (sum_subtract (sum_subtract before after) (Const 1)); Nonnegative before].

Lemma fall_goals_sound v before after : facts_hold v (fall_goals before after) ->
  sum_value v after < sum_value v before /\ 0 <= sum_value v before.
Proof.
  intros [falls [bounded _]%Forall_cons_iff]%Forall_cons_iff. cbn [fact_holds] in *.
  rewrite !sum_subtract_value in falls. cbn in falls. lia.
Qed.

Definition check_descent (sums : list sum) (e : edge) (t : trend) : bool :=
  on_edge sums e (fun before after =>
    all_follow (known e)
      (if falls t then fall_goals before after else [Nonnegative (sum_subtract before after)])
      (trend_hints t)).

Lemma descent_sound sums edges trends kept :
  sift (check_descent sums) edges trends = Some kept -> endless edges -> endless kept.
Proof.
  apply (sift_sound _ (value_at sums)). intros e t a b checked taken.
  destruct (on_edge_sound _ _ _ _ _ checked taken) as (before & after & goals & all & -> & ->).
  apply (all_follow_sound _ _ _ all) in goals. destruct (falls t).
  - apply fall_goals_sound in goals. lia.
  - apply Forall_inv in goals. cbn [fact_holds] in goals. rewrite sum_subtract_value in goals. lia.
Qed.

(* Heights that no edge raises. Edges between strongly connected components go this way. *)
Definition check_order (heights : list Z) (edges : list edge) : option (list edge) :=
  let height node := Z.to_N (at_index 0 heights node) in
  if forallb (fun e => height (to e) <=? height (from e))%N edges
  then Some (filter (fun e => height (to e) =? height (from e))%N edges) else None.

Lemma order_sound heights edges kept :
  check_order heights edges = Some kept -> endless edges -> endless kept.
Proof.
  unfold check_order. destruct (forallb _ _) eqn:checked; intros [= <-].
  apply (measure_removes (fun a => Z.of_N (Z.to_N (at_index 0 heights (fst a))))).
  intros e a b inside (-> & -> & _). rewrite forallb_forall in checked.
  pose proof (checked _ inside) as level%N.leb_le. rewrite filter_In, N.eqb_eq.
  split; [lia |]. apply N.le_lteq in level as []; [right; lia | auto].
Qed.

(* A number that is doubled modulo a power of two gains a trailing zero, until it is 0. *)
Fixpoint sum_divisible (m : Z) (s : sum) : bool :=
  match s with
  | Const c => c mod m =? 0
  | Plus a _ rest => (a mod m =? 0) && sum_divisible m rest
  end.

Lemma sum_divisible_sound v m s : m <> 0 -> sum_divisible m s = true -> (m | sum_value v s).
Proof.
  intros nonzero. induction s; cbn; rewrite ?andb_true_iff, Z.eqb_eq, Z.mod_divide; trivial.
  intros []. auto using Z.divide_add_r, Z.divide_mul_l.
Qed.

Lemma power_of_two_divisor bits : forall g, (g | 2 ^ Z.of_nat bits) ->
  (2 ^ Z.of_nat bits | g) \/ (2 * g | 2 ^ Z.of_nat bits).
Proof.
  induction bits as [| bits IH]; intros g; [left; apply Z.divide_1_l |].
  rewrite Znat.Nat2Z.inj_succ, Z.pow_succ_r by lia. intros [q product].
  destruct (Z.Even_or_Odd q) as [[p ->] | [p ->]]; [right; exists p; lia |].
  destruct (Z.Even_or_Odd g) as [[h ->] | [h ->]]; [| lia].
  destruct (IH h); auto using Z.mul_divide_mono_l. exists (2 * p + 1). lia.
Qed.

Definition check_doubling (bits : N) (sums : list sum) (e : edge) (t : trend) : bool :=
  let m := 2 ^ Z.of_N bits in
  on_edge sums e (fun before after =>
    sum_divisible m (sum_add (- factor t) before after) &&
    (if falls t then
       Z.even (factor t) &&
       all_follow (known e)
         [Nonzero before; Nonnegative (sum_add (-1) before (Const (m - 1)));
          Nonnegative (sum_add 1 before (Const (m - 1)))] (trend_hints t)
     else true)).

Lemma doubling_sound bits sums edges trends kept :
  sift (check_doubling bits sums) edges trends = Some kept -> endless edges -> endless kept.
Proof.
  pose proof (power_of_two_divisor (N.to_nat bits)) as halves. rewrite Znat.N_nat_Z in halves.
  unfold check_doubling. assert (0 < 2 ^ Z.of_N bits) as positive by (apply Z.pow_pos_nonneg; lia).
  set (m := 2 ^ Z.of_N bits) in *.
  apply (sift_sound _ (fun a => m - Z.gcd (value_at sums a) m)). intros e t a b checked taken.
  destruct (on_edge_sound _ _ _ _ _ checked taken)
    as (before & after & [multiple goals]%andb_prop & all & -> & ->).
  apply (sum_divisible_sound (snd a)) in multiple; [| lia]. rewrite sum_add_value in multiple.
  set (x := sum_value (snd a) before) in *. set (y := sum_value (snd a) after) in *.
  assert (forall z, 0 < Z.gcd z m <= m) as range.
  { intros z. pose proof (Z.gcd_nonneg z m). pose proof (Z.gcd_eq_0_r z m).
    pose proof (Z.divide_pos_le _ _ positive (Z.gcd_divide_r z m)). lia. }
  assert (forall d, (d | factor t * x) -> (d | m) -> d <= Z.gcd y m) as grows.
  { intros d left right. apply Z.divide_pos_le; [apply range |]. apply Z.gcd_greatest; trivial.
    replace y with (- factor t * x + y + factor t * x) by lia.
    eauto using Z.divide_add_r, Z.divide_trans. }
  pose proof (Z.gcd_divide_l x m) as of_x. pose proof (Z.gcd_divide_r x m) as of_m.
  split; [specialize (grows _ (Z.divide_mul_r _ _ _ of_x) of_m); lia |].
  intros strict. rewrite strict in goals. apply andb_prop in goals as [[k even]%Z.even_spec goals].
  apply (all_follow_sound _ _ _ all) in goals. unfold facts_hold in goals.
  rewrite !Forall_cons_iff in goals. cbn [fact_holds] in goals. rewrite !sum_add_value in goals.
  fold x in goals. cbn [sum_value] in goals. destruct (halves _ of_m) as [whole | half].
  - destruct (Z.divide_trans _ _ _ whole of_x) as [q]. assert (q = 0) by nia. lia.
  - specialize (range x). enough (2 * Z.gcd x m <= Z.gcd y m) by lia. apply grows; trivial.
    rewrite even, <- Z.mul_assoc. auto using Z.mul_divide_mono_l, Z.divide_mul_r.
Qed.

(* A transition invariant relates the values with which a path left a cut to the present ones. In
   its facts, variable 2x is the present x, and variable 2x + 1 is the earlier x. *)
Definition paired (earlier present : valuation) : valuation :=
  fun x => if N.even x then present (N.div2 x) else earlier (N.div2 x).

Definition sum_present : sum -> sum := sum_substitute (fun x => sum_variable (N.double x)).
Definition sum_earlier : sum -> sum := sum_substitute (fun x => sum_variable (N.succ_double x)).

Lemma sum_present_value u v s : sum_value (paired u v) (sum_present s) = sum_value v s.
Proof. apply sum_substitute_value. intros x. rewrite sum_variable_value. now destruct x. Qed.

Lemma sum_earlier_value u v s : sum_value (paired u v) (sum_earlier s) = sum_value u s.
Proof. apply sum_substitute_value. intros x. rewrite sum_variable_value. now destruct x. Qed.

Definition change_paired (c : change) : change :=
  fun x => if N.even x then option_map sum_present (c (N.div2 x)) else Some (sum_variable x).

Lemma change_paired_sound c u v v' :
  changes c v v' -> changes (change_paired c) (paired u v) (paired u v').
Proof.
  intros changed x s. unfold change_paired, paired at 1. destruct (N.even x) eqn:parity.
  - destruct (c _) eqn:value; intros [= <-]. rewrite sum_present_value. auto.
  - intros [= <-]. rewrite sum_variable_value. unfold paired. now rewrite parity.
Qed.

Inductive extension :=
| CannotExtend (r : refutation)
| ExtendsTo (summary : N) (hints : list refutation).

Record ranked := Ranked { rank : N; rank_hints : list refutation }.

Record cut := Cut { cut_node : N; rankings : list ranked (* by summary *) }.

Record transition_invariant := TransitionInvariant {
  cuts : list cut;
  width : N; (* the number of variables at a cut *)
  ranks : list sum;
  summaries : list (list (list fact)); (* by node: every path from a cut satisfies one *)
  extensions : list (list extension) (* by edge, and by path to its source *)
}.

Section Summaries.
  Variable invariant : transition_invariant.

  Definition is_cut (node : N) : bool := existsb (fun c => cut_node c =? node)%N (cuts invariant).
  Definition summaries_at : N -> list (list fact) := at_index [] (summaries invariant).

  Definition empty_path : list fact :=
    map (fun i => let x := sum_variable (N.of_nat i) in
                  Zero (sum_subtract (sum_earlier x) (sum_present x)))
        (seq 0 (N.to_nat (width invariant))).

  Definition paths_to (node : N) : list (list fact) :=
    if is_cut node then empty_path :: summaries_at node else summaries_at node.

  Definition check_extensions (e : edge) : list extension -> bool :=
    let present := map (fact_map sum_present) (known e) in
    pairwise (fun path x =>
      match x with
      | CannotExtend r => refutes (path ++ present) r
      | ExtendsTo i hints =>
        match nth_error (summaries_at (to e)) (N.to_nat i) with
        | Some goals =>
          hold_after (change_paired (change_of (next e))) (path ++ present) goals hints
        | None => false
        end
      end) (paths_to (from e)).

  Definition check_ranked (summary : list fact) (r : ranked) : bool :=
    let s := sum_at (ranks invariant) (rank r) in
    all_follow summary (fall_goals (sum_earlier s) (sum_present s)) (rank_hints r).

  Definition check_summaries (edges : list edge) : option (list edge) :=
    if pairwise check_extensions edges (extensions invariant) &&
       forallb (fun c => pairwise check_ranked (summaries_at (cut_node c)) (rankings c))
         (cuts invariant)
    then Some (filter (fun e => negb (is_cut (from e))) edges) else None.

  Definition among (paths : N -> list (list fact)) (u : valuation) (a : configuration) : Prop :=
    exists path, In path (paths (fst a)) /\ facts_hold (paired u (snd a)) path.

  Lemma extension_sound edges evidence u a b : pairwise check_extensions edges evidence = true ->
    linked edges a b -> among paths_to u a -> among summaries_at u b.
  Proof.
    intros checked (e & inside & source & target & all & changed) (path & listed & holds).
    destruct (pairwise_sound _ _ _ _ checked inside) as [xs each]. rewrite source in listed.
    destruct (pairwise_sound _ _ _ _ each listed) as [x extended].
    assert (facts_hold (paired u (snd a)) (path ++ map (fact_map sum_present) (known e))) as both.
    { apply Forall_app. split; trivial. apply Forall_map. revert all. apply Forall_impl.
      intros []; cbn; now rewrite sum_present_value. }
    destruct x as [r | i hints]; [destruct (refutes_sound _ _ _ extended both) |].
    destruct (nth_error _ _) as [goals |] eqn:found; [| easy]. exists goals. rewrite target.
    eauto using nth_error_In, hold_after_sound, change_paired_sound.
  Qed.

  Lemma summaries_sound edges kept : check_summaries edges = Some kept -> endless edges ->
    endless kept.
  Proof.
    unfold check_summaries. destruct (_ && _) eqn:checked; intros [= <-] [run steps].
    apply andb_prop in checked as [closed all_ranked].
    pose (visits n := is_cut (fst (run n)) = true).
    destruct (finite_bounded visits) as [last none].
    2: { exists (fun n => run (n + last)%nat). intros n.
         destruct (steps (n + last)%nat) as (e & inside & taken). exists e. split; trivial.
         apply filter_In. split; trivial. destruct taken as [<- _].
         apply negb_true_iff, not_true_is_false, none. lia. }
    pose (lowers s (a b : configuration) := Zwf 0 (sum_value (snd b) s) (sum_value (snd a) s)).
    intros many.
    refine (no_infinite_cover run (map lowers (Const 0 :: ranks invariant)) _ _ many _).
    { apply Forall_map, Forall_forall. intros s _.
      apply (wf_inverse_image _ _ _ (fun a => sum_value (snd a) s) (Zwf_well_founded 0)). }
    intros i j first second later.
    assert (among summaries_at (snd (run i)) (run j)) as (summary & listed & holds).
    { clear second. induction later as [| j _ (path & ? & ?)];
        apply (extension_sound _ _ _ _ _ closed (steps _)); unfold among, paths_to.
      - rewrite first. exists empty_path. split; [now left |]. apply Forall_map, Forall_forall.
        intros x _. cbn zeta. cbn [fact_holds].
        rewrite sum_subtract_value, sum_earlier_value, sum_present_value. lia.
      - exists path. destruct (is_cut _); cbn; auto. }
    apply existsb_exists in second as (c & inside & same%N.eqb_eq). rewrite <- same in listed.
    rewrite forallb_forall in all_ranked. pose proof (all_ranked _ inside) as each.
    destruct (pairwise_sound _ _ _ _ each listed) as [r falls].
    apply (all_follow_sound _ _ _ holds), fall_goals_sound in falls.
    rewrite sum_earlier_value, sum_present_value in falls.
    apply Exists_map, Exists_exists. exists (sum_at (ranks invariant) (rank r)).
    split; [| now split]. unfold sum_at, at_index.
    edestruct nth_in_or_default; [right | left; symmetry]; eassumption.
  Qed.
End Summaries.
