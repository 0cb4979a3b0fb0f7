(** * Part 3: the proof *)

(** ** The invariant *)

@invariant@

Definition Invariant (w : World) : Prop := forall n p q l, Facts w n p q l.

(** ** The recoveries *)

Definition attempt (w : World) (p : Payment) (me : Z) (op : Operation)
    (rest : World -> bool) : bool :=
  (balance (cards w me) <=? balance (cards (next w me op) me))
  && (negb (open (next w me op) p) || rest (next w me op)).

@recoveries@

Definition is_recovered (w : World) (p : Payment) : bool :=
  open w p && authentic w (payer p) && authentic w (payee p) && has_room w p
  ==> recovers (lose_messages w) p.

Definition is_as_claimed (w : World) (n : Z) (p q : Payment) : bool :=
  within n max64 && is_payment p && is_payment q
  ==> is_card (cards w n) && properties w n p q.

(** ** Reasoning about truths

    Each connective is an "if". A clause lists truths that cannot all be so. *)

Notation T t := (t = true) (only parsing).
Notation F t := (t = false) (only parsing).
Definition If (t c a b : bool) : Prop := t = if c then a else b.

Lemma cases (f : bool -> bool) c : If (f c) c (f true) (f false).
Proof. now destruct c. Qed.
Lemma so t : (F t -> False) -> T t.
Proof. destruct t; tauto. Qed.
Lemma no t : (T t -> False) -> F t.
Proof. destruct t; tauto. Qed.
Lemma clash {t} : T t -> F t -> False.
Proof. congruence. Qed.

Section Clauses.
  Context {t c a b : bool} (it : If t c a b).
  Ltac by_table := unfold If in it; destruct c; congruence.
  Lemma if0 : T t -> T c -> F a -> False. Proof. by_table. Qed.
  Lemma if1 : F t -> T c -> T a -> False. Proof. by_table. Qed.
  Lemma if2 : T t -> F c -> F b -> False. Proof. by_table. Qed.
  Lemma if3 : F t -> F c -> T b -> False. Proof. by_table. Qed.
  Lemma if4 : T t -> F a -> F b -> False. Proof. by_table. Qed.
  Lemma if5 : F t -> T a -> T b -> False. Proof. by_table. Qed.
End Clauses.

(** ** Reasoning about numbers and payments *)

Lemma same_fields p q : p = q <->
  payer p = payer q /\ payee p = payee q /\ value p = value q /\
  payer_seq p = payer_seq q /\ payee_seq p = payee_seq q.
Proof. destruct p, q; cbn; intuition congruence. Qed.

Lemma same_true p q : T (p == q) <-> p = q.
Proof. unfold same. rewrite same_fields, !andb_true_iff, !Z.eqb_eq. tauto. Qed.

Lemma same_false p q : F (p == q) <-> p <> q.
Proof. now rewrite <- same_true, not_true_iff_false. Qed.

Lemma payment_bounds p : T (is_payment p) <->
  0 <= payer p <= max64 /\ 0 <= payee p <= max64 /\ 0 <= value p <= max64 /\
  0 <= payer_seq p <= max32 /\ 0 <= payee_seq p <= max32.
Proof. unfold is_payment, within. rewrite !andb_true_iff, !Z.leb_le. tauto. Qed.

Lemma payment_unbounded p : F (is_payment p) -> ~ (
  0 <= payer p <= max64 /\ 0 <= payee p <= max64 /\ 0 <= value p <= max64 /\
  0 <= payer_seq p <= max32 /\ 0 <= payee_seq p <= max32).
Proof. now rewrite <- payment_bounds, not_true_iff_false. Qed.

Lemma other_fields (p q : Payment) : p <> q ->
  payer p <> payer q \/ payee p <> payee q \/ value p <> value q \/
  payer_seq p <> payer_seq q \/ payee_seq p <> payee_seq q.
Proof. rewrite same_fields. lia. Qed.

Ltac as_propositions := repeat match goal with
  | H : T (_ =? _) |- _ => apply Z.eqb_eq in H
  | H : F (_ =? _) |- _ => apply Z.eqb_neq in H
  | H : T (_ <=? _) |- _ => apply Z.leb_le in H
  | H : F (_ <=? _) |- _ => apply Z.leb_gt in H
  | H : T (_ <? _) |- _ => apply Z.ltb_lt in H
  | H : F (_ <? _) |- _ => apply Z.ltb_ge in H
  | H : T (_ == _) |- _ => apply same_true in H
  | H : F (_ == _) |- _ => apply same_false in H
  | H : T (is_payment _) |- _ => apply payment_bounds in H
  | H : F (is_payment _) |- _ => apply payment_unbounded in H
  end.

Ltac by_arithmetic :=
  repeat match goal with
  | H : @eq Payment _ _ |- _ => apply same_fields in H
  | H : ~ @eq Payment _ _ |- _ => apply other_fields in H
  | |- @eq Payment _ _ => apply same_fields
  end;
  cbn [payer payee value payer_seq payee_seq] in *; unfold max32, max64 in *;
  first [lia | Z.div_mod_to_equations; nia].

Ltac finish := first [congruence | by_arithmetic].

(* Notes that two results of one function are equal, if its arguments are. *)
Ltac relate x y :=
  try (assert (x = y) by first [congruence | f_equal; finish]).

@theory@

(** ** Each case

    The solver has only chosen these steps. Coq is told which definitions to
    unfold last, so that it compares terms without computing them. *)

@strategy@

@cases@

(** ** From the cases to every run *)

Lemma at_first is_authentic terms :
  (forall n, T (can_be_issued (terms n))) ->
  Invariant (start is_authentic terms).
Proof. intros H n p q l. exact (Case_start.holds _ terms n p q l H). Qed.

Lemma each_step w me op n p q l : Invariant w -> T (can_happen w me op) ->
  T (is_lawful w me op) /\ T (step_properties w me op) /\
  Facts (step w me op) n p q l.
Proof.
  intros I H. destruct op.
@operations@
Qed.

Lemma total_update (f g : Z -> Z) me names : NoDup names -> In me names ->
  (forall n, n <> me -> g n = f n) ->
  total g names = total f names + (g me - f me).
Proof.
  intros N I E. induction N as [|n names Out N IH]; [easy|].
  change (g n + total g names = f n + total f names + (g me - f me)).
  destruct I as [->|I].
  - enough (total g names = total f names) by lia.
    clear N IH. induction names as [|m names IH]; [easy|].
    change (g m + total g names = f m + total f names).
    rewrite IH, E; cbn in Out; tauto.
  - rewrite (IH I), (E n); [lia|congruence].
Qed.

Lemma take_out p opened : NoDup opened -> In p opened -> exists rest,
  NoDup rest /\ (forall q, In q rest <-> In q opened /\ q <> p) /\
  total value rest = total value opened - value p.
Proof.
  intros N I. destruct (in_split _ _ I) as (a & b & ->).
  apply NoDup_remove in N as [N Out]. exists (a ++ b). split; [easy|split].
  - intro q. rewrite !in_app_iff in *. cbn. intuition congruence.
  - clear. unfold total. induction a; cbn [app fold_right]; lia.
Qed.

Lemma lawful_adds_up w me op names terms : NoDup names -> In me names ->
  T (is_lawful w me op) -> adds_up w names terms ->
  adds_up (step w me op) names terms.
Proof.
  intros N I L (opened & Once & Open & Sum). unfold adds_up.
  rewrite (total_update (fun n => balance (cards w n)) _ me _ N I)
    by (intros n E; apply Z.eqb_neq in E; cbn [step cards]; now rewrite E).
  unfold is_lawful, is_debit, is_credit in L. apply andb_prop in L as [_ L].
  cbn [step cards open repaid]. rewrite Z.eqb_refl.
  set (o := perform me (cards w me) op) in *. fold (rise w me o).
  set (p := payment_of w me op o) in *.
  assert (Closing : T (open w p) -> exists rest, NoDup rest /\
      (forall q, In q rest <-> T (open w q && negb (q == p))) /\
      total value rest = total value opened - value p). {
    intro O. destruct (take_out p opened Once) as (rest & A & B & C).
    { now apply Open. }
    exists rest. repeat (split; [assumption|]). split; [|assumption]. intro q.
    now rewrite B, Open, andb_true_iff, negb_true_iff, same_false. }
  destruct (repays w me op o), (Z.ltb_spec (rise w me o) 0),
    (Z.ltb_spec 0 (rise w me o)); cbn [orb];
    rewrite ?orb_true_iff, ?andb_true_iff, ?negb_true_iff, ?Z.eqb_eq in L;
    try (exfalso; lia).
  - destruct Closing as (rest & A & B & C); [tauto|].
    exists rest. split; [exact A|]. split; [exact B|lia].
  - exists (p :: opened). split; [|split].
    + constructor; [rewrite Open; intuition congruence|assumption].
    + intro q. cbn [In]. rewrite orb_true_iff, same_true, Open.
      intuition congruence.
    + change (total value (p :: opened)) with (value p + total value opened).
      lia.
  - destruct L as [L|L]; [lia|].
    destruct Closing as (rest & A & B & C); [tauto|].
    exists rest. split; [exact A|]. split; [exact B|lia].
  - exists opened. split; [exact Once|]. split; [exact Open|lia].
Qed.

Lemma every_run names terms steps : NoDup names -> forall w,
  authentic w = among names -> Invariant w -> adds_up w names terms ->
  Invariant (run w steps) /\ adds_up (run w steps) names terms.
Proof.
  intro N. induction steps as [|[me op] steps IH]; intros w A I S; [now split|].
  cbn [run]. unfold next. destruct (can_happen w me op) eqn:H; apply IH; trivial.
  - intros n p q l. exact (proj2 (proj2 (each_step w me op n p q l I H))).
  - apply lawful_adds_up; trivial.
    + unfold can_happen in H. rewrite !andb_true_iff, A in H.
      destruct H as [[[_ H] _] _]. apply existsb_exists in H as (n & Is & E).
      apply Z.eqb_eq in E. now subst.
    + exact (proj1 (each_step w me op 0 blank blank empty_log I H)).
Qed.

Lemma attempt_closes w p me op rest : me = payer p \/ me = payee p ->
  (forall w, T (rest w) -> can_be_closed w p) ->
  T (attempt w p me op rest) -> can_be_closed w p.
Proof.
  intros Party Rest H. apply andb_prop in H as [Keeps H].
  apply (by_a_step w p me op Party); [now apply Z.leb_le|].
  apply orb_prop in H as [H|H]; [|now apply Rest].
  now apply it_is_closed, negb_true_iff.
Qed.

Lemma recovery_closes w p : T (recovers w p) -> can_be_closed w p.
Proof.
  unfold recovers. repeat match goal with
  | |- T (_ || _) -> _ =>
    let H := fresh in intro H; apply orb_prop in H as [H|H]; revert H
  | |- T (attempt _ _ _ _ _) -> _ => apply attempt_closes; [tauto|intro]
  | |- T false -> _ => discriminate
  end.
Qed.

Theorem safe : Safe.
Proof.
  intros names terms steps N Issued w.
  destruct (every_run names terms steps N (start (among names) terms))
    as [I S]; [reflexivity|now apply at_first| |fold w in I, S; clearbody w].
  { exists []. split; [constructor|]. split; [now split|].
    now rewrite !Z.add_0_r. }
  split; [exact S|]. split; [|split].
  - intros me op H.
    destruct (each_step w me op 0 blank blank empty_log I H) as (A & B & _).
    now split.
  - intros n p q H. pose proof (proj1 (Case_state.holds w n p q I)) as C.
    unfold is_as_claimed in C. now rewrite H in C.
  - intros p H. destruct (Case_state.holds w 0 p blank I) as (_ & C & _).
    unfold is_recovered in C. rewrite H in C. exact (recovery_closes _ _ C).
Qed.

Print Assumptions safe.
