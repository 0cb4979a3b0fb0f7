"""A bounded scenario without the issuer, as a model for SPIN or Rumur.

A peer cannot run our C++, so this restates the protocol. Nothing in the
product uses it: it is the baseline, and an outside check of the state counts.
Like `mondex explore --only accounting`, it checks that all value is accounted.

It is encoded to be quick for the peers. A payment has a bit for each side that
is set when the side starts waiting and cleared when it is answered. A set bit
on a payment that the purse no longer holds is a log record, so an abort only
counts. States map one to one onto the protocol's.
"""

import itertools
import re
from dataclasses import dataclass, field

EA_FROM, EA_TO, EPR, EPV, EPA = range(5)


@dataclass(frozen=True)
class Scenario:
    purses: int
    max_seq: int
    max_value: int
    balance: int
    log_capacity: int

    def flags(self) -> list[str]:
        pairs = [(f"--{name.replace('_', '-')}", str(value))
                 for name, value in vars(self).items()]
        return [*itertools.chain(*pairs), "--no-issuer"]


@dataclass
class Machine:
    """Guarded assignments, in order, with expressions in C's syntax."""

    ranges: dict[str, tuple[int, int]] = field(default_factory=dict)
    rules: list[tuple[str, dict[str, object]]] = field(default_factory=list)
    invariant: str = ""


def abort(n: int) -> dict[str, object]:
    return {f"log{n}": f"log{n} + (state{n} >= {EPV} ? 1 : 0)",
            f"state{n}": EA_FROM, f"held{n}": 0}


def add_payment(machine: Machine, s: Scenario, k: int, payer: int, payee: int,
                value: int, payer_seq: int, payee_seq: int) -> None:
    def start(n: int, seq: int, room: str, state: int,
              more: dict[str, object]) -> None:
        slot = f"{abort(n)[f'log{n}']} < {s.log_capacity}"
        machine.rules.append((
            f"next{n} == {seq} && {room} && {slot}",
            abort(n) | {f"state{n}": state, f"held{n}": k,
                        f"next{n}": seq + 1} | more))

    def receive(n: int, state: int, message: str,
                effect: dict[str, object]) -> None:
        machine.rules.append((
            f"held{n} == {k} && state{n} == {state} && {message}{k} == 1",
            effect))

    for bit in ("req", "val", "ack", "debited", "awaited"):
        machine.ranges[f"{bit}{k}"] = (0, 1)
    start(payer, payer_seq, f"cash{payer} >= {value}", EPR, {})
    start(payee, payee_seq, f"cash{payee} + {value} <= {s.purses * s.balance}",
          EPV, {f"req{k}": 1, f"awaited{k}": 1})
    receive(payer, EPR, "req", {
        f"cash{payer}": f"cash{payer} - {value}", f"state{payer}": EPA,
        f"val{k}": 1, f"debited{k}": 1})
    receive(payee, EPV, "val", {
        f"cash{payee}": f"cash{payee} + {value}", f"state{payee}": EA_TO,
        f"held{payee}": 0, f"ack{k}": 1, f"awaited{k}": 0})
    receive(payer, EPA, "ack", {
        f"state{payer}": EA_FROM, f"held{payer}": 0, f"debited{k}": 0})


def payments_in(s: Scenario) -> list[tuple[int, int, int, int, int]]:
    names, seqs = range(s.purses), range(s.max_seq)
    return [p for p in itertools.product(
        names, names, range(1, s.max_value + 1), seqs, seqs) if p[0] != p[1]]


def machine_of(s: Scenario) -> Machine:
    machine = Machine()
    names, payments = range(s.purses), payments_in(s)
    total = s.purses * s.balance
    for n in names:
        machine.ranges |= {
            f"cash{n}": (s.balance, total), f"next{n}": (0, s.max_seq),
            f"state{n}": (EA_FROM, EPA), f"held{n}": (0, len(payments)),
            f"log{n}": (0, s.log_capacity)}
        machine.rules += [
            (f"state{n} != {EA_FROM}", abort(n)),
            (f"next{n} < {s.max_seq}", {f"next{n}": f"next{n} + 1"})]
    terms = [f"cash{n}" for n in names]
    for k, payment in enumerate(payments, start=1):
        add_payment(machine, s, k, *payment)
        terms.append(f"debited{k} * awaited{k} * {payment[2]}")
    machine.invariant = f"{' + '.join(terms)} == {total}"
    return machine


def two_messages(s: Scenario) -> Machine:
    """examples/protocols/two-messages.hpp, which has fields of its own.

    An invoice is owed until its thanks are sent, and a payment is open from
    its money until then, so three bits say all. Sending the money again
    changes nothing, and has no rule here.
    """
    machine = Machine()
    payments = payments_in(s)
    total = s.purses * s.balance
    for n in range(s.purses):
        machine.ranges |= {
            f"cash{n}": (s.balance, total), f"next{n}": (0, s.max_seq),
            f"paying{n}": (0, 1), f"last{n}": (0, len(payments))}
    terms = [f"cash{n}" for n in range(s.purses)]
    for k, (a, b, value, a_seq, b_seq) in enumerate(payments, start=1):
        for bit in ("invoice", "money", "thanks"):
            machine.ranges[f"{bit}{k}"] = (0, 1)
        machine.rules += [
            (f"next{b} == {b_seq}", {f"next{b}": b_seq + 1, f"invoice{k}": 1}),
            (f"invoice{k} == 1 && paying{a} == 0 && next{a} == {a_seq}"
             f" && cash{a} >= {value}",
             {f"next{a}": a_seq + 1, f"cash{a}": f"cash{a} - {value}",
              f"paying{a}": 1, f"last{a}": k, f"money{k}": 1}),
            (f"money{k} == 1 && thanks{k} == 0"
             f" && cash{b} + {value} <= {total}",
             {f"cash{b}": f"cash{b} + {value}", f"thanks{k}": 1}),
            (f"thanks{k} == 1 && last{a} == {k} && paying{a} == 1",
             {f"paying{a}": 0})]
        terms.append(f"(money{k} - thanks{k}) * {value}")
    machine.invariant = f"{' + '.join(terms)} == {total}"
    return machine


def promela(machine: Machine) -> str:
    lines = [f"unsigned {name} : {top.bit_length()} = {first};"
             for name, (first, top) in machine.ranges.items()]
    lines.append("active proctype all() { end: do")
    lines.append(f":: d_step {{ !({machine.invariant}) -> assert(0) }}")
    for guard, effect in machine.rules:
        body = "; ".join(f"{name} = {to}" for name, to in effect.items())
        lines.append(f":: d_step {{ {guard} -> {body} }}")
    return "\n".join([*lines, "od }\n"]).replace(" ? ", " -> ")


def murphi(machine: Machine) -> str:
    def block(effect: dict[str, object]) -> str:
        body = " ".join(f"{name} := {to};" for name, to in effect.items())
        return f"begin {body} end;"

    lines = [f"var {name} : 0..{top};"
             for name, (_, top) in machine.ranges.items()]
    lines.append("startstate " + block(
        {name: first for name, (first, _) in machine.ranges.items()}))
    lines.append(f"invariant {machine.invariant};")
    lines += [f"rule {guard} ==> {block(effect)}"
              for guard, effect in machine.rules]
    return re.sub(r" ([=&])\1 ", r" \1 ", "\n".join(lines) + "\n")
