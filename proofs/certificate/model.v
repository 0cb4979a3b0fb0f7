(* A certificate that a payment protocol is safe. Check it with `coqc FILE.v`.

@about@

   Part 1 is the model and part 2 the theorem. They are all that you need to
   read: Coq checks part 3, the proof. *)

From Coq Require Import Bool Lia List ZArith.
Import ListNotations.
Open Scope Z_scope.
Open Scope bool_scope.

Notation "a ==> b" := (implb a b) (at level 75, right associativity).
Notation "x |> f" := (f x) (at level 65, left associativity, only parsing).

(** * Part 1: the model *)

(** ** Machine words, payments and logs *)

Definition max8 : Z := 255.
Definition max32 : Z := 4294967295.
Definition max64 : Z := 18446744073709551615.
Definition within (x most : Z) : bool := (0 <=? x) && (x <=? most).

Record Payment := make_payment {
  payer : Z; payee : Z; value : Z; payer_seq : Z; payee_seq : Z }.

Definition blank : Payment := make_payment 0 0 0 0 0.

Definition same (p q : Payment) : bool :=
  (payer p =? payer q) && (payee p =? payee q) && (value p =? value q)
  && (payer_seq p =? payer_seq q) && (payee_seq p =? payee_seq q).
Infix "==" := same (at level 70).

Definition is_payment (p : Payment) : bool :=
  within (payer p) max64 && within (payee p) max64 && within (value p) max64
  && within (payer_seq p) max32 && within (payee_seq p) max32.

Record Slots := make_slots {
  slot0 : Payment; slot1 : Payment; slot2 : Payment; slot3 : Payment;
  slot4 : Payment; slot5 : Payment; slot6 : Payment; slot7 : Payment }.

Record Log := make_log { size : Z; records : Slots }.

Definition no_slots : Slots :=
  make_slots blank blank blank blank blank blank blank blank.
Definition empty_log : Log := make_log 0 no_slots.

Definition is_log (l : Log) : bool :=
  let s := records l in
  is_payment (slot0 s) && is_payment (slot1 s) && is_payment (slot2 s)
  && is_payment (slot3 s) && is_payment (slot4 s) && is_payment (slot5 s)
  && is_payment (slot6 s) && is_payment (slot7 s).

@logs@

(** ** Cards

    A field whose name begins with "account" is the issuer's, for that card. *)

@cards@

(** ** The rules

    A rule is given the name of its card, the card and its arguments. Where the
    C++ would wrap a word, leave an array or send a message that no rule can
    take, the outcome is undefined. The theorem says that this never happens. *)

Record Outcome := make_outcome {
  defined : bool;
  refusal : Z;
  after : Card;
  (* The message that is sent, unless its kind is 0. *)
  kind : Z; whose : Z; carried : Payment }.

Definition undefined (c : Card) : Outcome := make_outcome false 0 c 0 0 blank.
Definition refuse (why : Z) (c : Card) : Outcome :=
  make_outcome true why c 0 0 blank.
Definition accept (c : Card) : Outcome := make_outcome true 0 c 0 0 blank.
Definition send (k : Z) (p : Payment) (c : Card) : Outcome :=
  make_outcome true 0 c k 0 p.

@rules@

(** ** The world

    The terminal can give any card any operation, with any message that has ever
    been sent. So a message that it never gives is as good as lost. *)

Record World := make_world {
  authentic : Z -> bool;
  cards : Z -> Card;
  sent : Z -> Z -> Payment -> bool;
  authorised : Z -> Log -> bool;
  archived : Z -> Payment -> bool;
  (* The rest is the ledger, which no card can see. *)
  open : Payment -> bool;
  asked : Z -> Z -> Z -> bool;
  repaid : Z }.

Definition rise (w : World) (me : Z) (o : Outcome) : Z :=
  balance (after o) - balance (cards w me).

Definition is_debit (w : World) (me : Z) (o : Outcome) (p : Payment) : bool :=
  (rise w me o + value p =? 0) && (payer p =? me).

Definition is_credit (w : World) (me : Z) (o : Outcome) (p : Payment) : bool :=
  (rise w me o =? value p) && open w p && ((payee p =? me) || (payer p =? me)).

(* It is p if p accounts for the change of the balance, and else the other. *)
Definition either (w : World) (me : Z) (o : Outcome) (p other : Payment)
    : Payment :=
  if is_debit w me o p || is_credit w me o p then p else other.

@world@

Definition step (w : World) (me : Z) (op : Operation) : World :=
  let o := perform me (cards w me) op in
  let about := payment_of w me op o in
  {| authentic := authentic w;
     cards := fun (n : Z) => if n =? me then after o else cards w n;
     sent := fun (k n : Z) (p : Payment) =>
       sent w k n p
       || negb (kind o =? 0) && (k =? kind o) && (n =? whose o)
          && (p == carried o);
     authorised := fun (n : Z) (l : Log) =>
       authorised w n l || authorises me op n l;
     archived := fun (n : Z) (p : Payment) =>
       archived w n p || archives me op n p;
     open := fun (p : Payment) =>
       if rise w me o <? 0 then open w p || (p == about)
       else if (0 <? rise w me o) || repays w me op o
       then open w p && negb (p == about)
       else open w p;
     asked := fun (from to amount : Z) =>
       asked w from to amount
       || asks w me op o (make_payment from to amount 0 0);
     repaid := if repays w me op o then repaid w + value about else repaid w |}.

Definition can_happen (w : World) (me : Z) (op : Operation) : bool :=
  within me max64 && authentic w me && is_operation op && is_given w me op.

Definition next (w : World) (me : Z) (op : Operation) : World :=
  if can_happen w me op then step w me op else w.

Fixpoint run (w : World) (steps : list (Z * Operation)) : World :=
  match steps with
  | [] => w
  | (me, op) :: rest => run (next w me op) rest
  end.

Definition start (is_authentic : Z -> bool) (terms : Z -> Terms) : World :=
  {| authentic := is_authentic;
     cards := fun (n : Z) => new_card (terms n);
     sent := fun (k n : Z) (p : Payment) => false;
     authorised := fun (n : Z) (l : Log) => false;
     archived := fun (n : Z) (p : Payment) => false;
     open := fun (p : Payment) => false;
     asked := fun (from to amount : Z) => false;
     repaid := 0 |}.

Definition lose_messages (w : World) : World :=
  make_world (authentic w) (cards w)
    (fun (k n : Z) (p : Payment) => false) (fun (n : Z) (l : Log) => false)
    (archived w) (open w) (asked w) (repaid w).

(** ** What this protocol claims, and what its recovery assumes *)

@properties@

(** * Part 2: the theorem, which is the same for every protocol *)

Definition total {A} (amount : A -> Z) : list A -> Z :=
  fold_right (fun x sum => amount x + sum) 0.

Definition among (names : list Z) (n : Z) : bool := existsb (Z.eqb n) names.

(* A balance falls only as a terminal asked, to open a payment of that card's.
   Only a party to an open payment, or the issuer's repayment, closes it. *)
Definition is_lawful (w : World) (me : Z) (op : Operation) : bool :=
  let o := perform me (cards w me) op in
  let p := payment_of w me op o in
  defined o &&
  (if repays w me op o then (rise w me o =? 0) && open w p
   else if rise w me o <? 0 then
     is_debit w me o p && negb (open w p)
     && asked (step w me op) me (payee p) (value p)
   else (rise w me o =? 0) || is_credit w me o p).

Definition adds_up (w : World) (names : list Z) (terms : Z -> Terms) : Prop :=
  exists opened, NoDup opened /\ (forall p, In p opened <-> open w p = true) /\
    total (fun n => balance (cards w n)) names + total value opened + repaid w
    = total (fun n => issued (terms n)) names.

(* By steps at its two cards or their accounts, and with no new debit. *)
Inductive can_be_closed (w : World) (p : Payment) : Prop :=
  | it_is_closed : open w p = false -> can_be_closed w p
  | by_a_step me op : me = payer p \/ me = payee p ->
      balance (cards w me) <= balance (cards (next w me op) me) ->
      can_be_closed (next w me op) p -> can_be_closed w p.

Definition Safe : Prop :=
  forall names terms steps,
  NoDup names -> (forall n, can_be_issued (terms n) = true) ->
  let w := run (start (among names) terms) steps in
  adds_up w names terms
  /\ (forall me op, can_happen w me op = true ->
        is_lawful w me op = true /\ step_properties w me op = true)
  /\ (forall n p q, within n max64 && is_payment p && is_payment q = true ->
        is_card (cards w n) && properties w n p q = true)
  /\ (forall p, open w p && authentic w (payer p) && authentic w (payee p)
                && has_room w p = true -> can_be_closed (lose_messages w) p).

(** ** Runs of the native purse, which Coq repeats in the model *)

(* For each step: its refusal, the kind of its message and the card's balance. *)
Fixpoint answers (w : World) (steps : list (Z * Operation)) :=
  match steps with
  | [] => []
  | (me, op) :: rest =>
    let o := perform me (cards w me) op in
    (if can_happen w me op then Some (refusal o, kind o, balance (after o))
     else None) :: answers (next w me op) rest
  end.

@examples@

