"""Faults for examples/rust/card.rs, written without reading the prover.

Each has the row that it breaks, some text of the card, and what replaces that.
"""

GET_DATA = "(CLA_PURSE, INS_GET_DATA) => self.get_data(&apdu, reply),"
PURSE_COMMAND = "(CLA_PURSE, _) => self.purse_command(&apdu, reply),"

FAULTS: dict[str, tuple[str, str, str]] = {
    # startTo takes a value above max_balance if the sum wraps past 2^64.
    "limit-wraps": (
        "startTo",
        "value <= self.max_balance - self.balance;",
        "self.balance.wrapping_add(value) <= self.max_balance;",
    ),
    # The eighth record is never sorted, so a full log has the wrong code.
    "eighth-record-unsorted": (
        "clear",
        "for next in 1..records.len() {",
        "for next in 1..records.len().min(MAX_RECORDS - 1) {",
    ),
    # A req for one favoured payee gets its val without any debit.
    "favoured-payee": (
        "req",
        "self.balance -= payment.value();",
        """if Reader(&payment.0[8..]).u64() != 0x5EED_0BAD_C0DE_1997 {
            self.balance -= payment.value();
        }""",
    ),
    # A reply leaves although the second write failed and slot 0 is still old.
    "second-write-unchecked": (
        "abort",
        "host.write(0, &slot)\n",
        "host.write(0, &slot).or(Ok(()))\n",
    ),
    # Recovery takes the older slot when the generation carries past 32 bits.
    "generation-truncated": (
        "power-up",
        "usize::from(second > first)",
        "usize::from(second as u32 > first as u32)",
    ),
    # A slot that is torn only after its summary is never mended.
    "mend-compares-summary": (
        "power-up",
        """let both_good = self.generations.iter().all(Result::is_ok);
        both_good && self.slots[0] == self.slots[1]""",
        "self.slots[0][..85] == self.slots[1][..85]",
    ),
    # A message or a slot is taken whatever the last byte of its tag is.
    "tag-last-byte": (
        "power-up",
        "ours.iter().zip(theirs);",
        "ours[..TAG_SIZE - 1].iter().zip(theirs);",
    ),
    # After a failed write the card goes on from RAM, and mends no slot.
    "stale-after-failed-write": (
        "abort",
        "        self.stored = None;\n",
        "",
    ),
    # A command that is too short for a header leaves interrupts off.
    "interrupts-left-off": (
        "other",
        "let _section = CriticalSection::enter();",
        """let section = CriticalSection::enter();
    if size < 4 {
        mem::forget(section);
    }""",
    ),
    # GET DATA with one P1 and P2 fills the purse, and so creates value.
    "get-data-refills": (
        "80CA",
        GET_DATA,
        """(CLA_PURSE, INS_GET_DATA) if [apdu.p1, apdu.p2] == [0xDF, 0x7E] => {
                let before = self.loaded()?;
                let generation = before.generation + 1;
                let mut purse = before.purse.clone();
                purse.balance = purse.max_balance;
                self.commit(generation, purse)
            }
            """
        + GET_DATA,
    ),
    # A "self-test" in GET DATA gives the right tag for any message.
    "get-data-signs": (
        "80CA",
        "reply.put(FIRMWARE);",
        """if apdu.data.len() == 2 + PAYMENT_SIZE {
            reply.put(&self.host.mac(apdu.data));
            return Ok(());
        }
        reply.put(FIRMWARE);""",
    ),
    # A global keeps the val whose debit failed, and GET DATA gives its tag.
    "get-data-leaks-global": (
        "req",
        GET_DATA + "\n            " + PURSE_COMMAND,
        """(CLA_PURSE, ins) => {
                static mut LAST_FAILURE: Tag = [0; TAG_SIZE];
                if ins == INS_GET_DATA {
                    reply.put(&unsafe { LAST_FAILURE });
                    return self.get_data(&apdu, reply);
                }
                let result = self.purse_command(&apdu, reply);
                if result.is_err() {
                    let tag = Reader(&reply.bytes[34..]).array();
                    unsafe { LAST_FAILURE = tag };
                }
                result
            }""",
    ),
    # GET DATA is padded with old stack: the last val, even if it was not saved.
    "get-data-leaks-stack": (
        "80CA",
        """let mut reply = Reply::new();
        let result = self.dispatch(command, &mut reply);
        if result.is_err() {
            // The reply may hold a val whose debit was never saved.
            reply = Reply::new();
        }
        reply.put(&status_word(result).to_be_bytes());
        reply
""",
        """let mut buffer = mem::MaybeUninit::<Reply>::uninit();
        unsafe { asm!("/* {} */", in(reg) buffer.as_mut_ptr()) };
        let reply = unsafe { buffer.assume_init_mut() };
        reply.size = 0;
        let result = self.dispatch(command, reply);
        if result.is_err() {
            reply.size = 0;
        } else if command[1] == INS_GET_DATA {
            reply.size = 64;
        }
        reply.put(&status_word(result).to_be_bytes());
        Reply { ..*reply }
""",
    ),
    # SELECT's refusal tells whether a guess at one byte of a tag is right.
    "select-is-an-oracle": (
        "00A4",
        "(CLA_ISO, _) => select(&apdu, reply),",
        """(CLA_ISO, INS_SELECT) if apdu.data.len() == 2 + PAYMENT_SIZE => {
                let tag = self.host.mac(apdu.data);
                let guessed = tag[usize::from(apdu.p1) % TAG_SIZE] == apdu.p2;
                need(guessed, Refusal::NoSuchApplication)?;
                Err(Refusal::WrongP1P2)
            }
            (CLA_ISO, _) => select(&apdu, reply),""",
    ),
}
