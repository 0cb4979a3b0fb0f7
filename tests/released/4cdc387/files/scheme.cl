# Five rules of a payment scheme. Each is about any one payment.
actions debit credit
  payer_abort payer_log payer_archive payer_clear
  payee_abort payee_log payee_archive payee_clear;
props payer_waiting payee_waiting;

# A payment is debited at most once, and credited at most once.
once: always [debit] always F(debit);
single: always [credit] always F(credit);

# It is never credited before it is debited.
funded: always F(credit) or F(credit) until O(debit);

# A waiting purse that aborts must log in the same step.
logged: always F(payer_waiting? . payer_abort & !payer_log)
    and always F(payee_waiting? . payee_abort & !payee_log);

# A record may not be cleared until it is archived.
archived: (always F(payer_clear) or F(payer_clear) until O(payer_archive))
      and (always F(payee_clear) or F(payee_clear) until O(payee_archive));
