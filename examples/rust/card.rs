//! A Mondex card for Cortex-M, behind the four functions of `mondex.h`.
//!
//! The rules are in docs/protocol.md and the bytes in docs/card-format.md.
//! The card adds two things of its own, which touch neither the purse nor its
//! tags: SELECT answers with an FCI, and GET DATA describes the firmware.

#![no_std]

use core::arch::asm;
use core::ffi::c_void;
use core::{mem, ptr, slice};

const VERSION: u8 = 1;
pub const CARD_SIZE: usize = 480;
const MAX_RESPONSE: usize = 80;
const MAX_RECORDS: usize = 8;
const PAYMENT_SIZE: usize = 32;
const SLOT_SIZE: usize = 357;
const TAG_SIZE: usize = 16;

const AID: [u8; 8] = *b"\xF0MONDEX\x01";
const FIRMWARE: &[u8] = b"mondex-rs 1.0";

const CLA_ISO: u8 = 0x00;
const CLA_PURSE: u8 = 0x80;
const INS_SELECT: u8 = 0xA4;
const INS_GET_DATA: u8 = 0xCA;

type Tag = [u8; TAG_SIZE];
type Slot = [u8; SLOT_SIZE];
type Result<T = ()> = core::result::Result<T, Refusal>;

/// These are the status words other than 9000.
#[derive(Clone, Copy)]
enum Refusal {
    OwnName,
    SeqExhausted,
    LogFull,
    InsufficientFunds,
    BalanceLimit,
    Unexpected,
    WrongPayment,
    NoSuchRecord,
    WrongName,
    Waiting,
    LogEmpty,
    WrongCode,
    NotWaiting,
    WrongLength,
    LeBelow(u8),
    WrongCla,
    WrongIns,
    WrongP1P2,
    NoSuchApplication,
    NotAuthentic,
    WrongData,
    StalePermit,
    WriteFailed,
    ReadFailed,
    NoPurse,
    NewerStorage,
    AlreadyIssued,
}

impl Refusal {
    fn word(self) -> u16 {
        match self {
            Self::OwnName => 0x9D01,
            Self::SeqExhausted => 0x9D02,
            Self::LogFull => 0x6A84,
            Self::InsufficientFunds => 0x9D04,
            Self::BalanceLimit => 0x9D05,
            Self::Unexpected => 0x6985,
            Self::WrongPayment => 0x9D07,
            Self::NoSuchRecord => 0x6A83,
            Self::WrongName => 0x9D09,
            Self::Waiting => 0x9D0A,
            Self::LogEmpty => 0x9D0B,
            Self::WrongCode => 0x9D0C,
            Self::NotWaiting => 0x9D0D,
            Self::WrongLength => 0x6700,
            Self::LeBelow(size) => 0x6C00 | u16::from(size),
            Self::WrongCla => 0x6E00,
            Self::WrongIns => 0x6D00,
            Self::WrongP1P2 => 0x6A86,
            Self::NoSuchApplication => 0x6A82,
            Self::NotAuthentic => 0x6982,
            Self::WrongData => 0x6A80,
            Self::StalePermit => 0x9D20,
            Self::WriteFailed => 0x6581,
            Self::ReadFailed => 0x9D30,
            Self::NoPurse => 0x9D31,
            Self::NewerStorage => 0x9D32,
            Self::AlreadyIssued => 0x9D33,
        }
    }
}

fn status_word(result: Result) -> u16 {
    result.map_or_else(Refusal::word, |()| 0x9000)
}

fn need(condition: bool, refusal: Refusal) -> Result {
    if condition {
        Ok(())
    } else {
        Err(refusal)
    }
}

// Bytes

/// Takes big-endian fields from bytes whose length has been checked.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn array<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_at(N);
        self.0 = rest;
        let mut bytes = [0; N];
        bytes.copy_from_slice(field);
        bytes
    }

    fn u8(&mut self) -> u8 {
        u8::from_be_bytes(self.array())
    }

    fn u32(&mut self) -> u32 {
        u32::from_be_bytes(self.array())
    }

    fn u64(&mut self) -> u64 {
        u64::from_be_bytes(self.array())
    }

    fn payment(&mut self) -> Payment {
        Payment(self.array())
    }
}

/// Collects up to `N` bytes.
struct Writer<const N: usize> {
    bytes: [u8; N],
    size: usize,
}

type Reply = Writer<MAX_RESPONSE>;

impl<const N: usize> Writer<N> {
    fn new() -> Self {
        Self {
            bytes: [0; N],
            size: 0,
        }
    }

    fn put(&mut self, field: &[u8]) {
        self.bytes[self.size..][..field.len()].copy_from_slice(field);
        self.size += field.len();
    }

    fn written(&self) -> &[u8] {
        &self.bytes[..self.size]
    }

    /// Ends the bytes with their tag.
    fn seal(&mut self, host: &Host) {
        let tag = host.mac(self.written());
        self.put(&tag);
    }
}

/// Looks at every byte, so that timing does not tell how much was right.
fn same_tag(ours: &Tag, theirs: &[u8]) -> bool {
    let pairs = ours.iter().zip(theirs);
    pairs.fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}

// The purse

/// A payment stays in its wire format, which also gives the order of records.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Payment([u8; PAYMENT_SIZE]);

/// This is one end of a payment.
struct Party {
    name: u64,
    seq: u32,
}

impl Payment {
    const BLANK: Self = Self([0; PAYMENT_SIZE]);

    fn new(payer: Party, payee: Party, value: u64) -> Self {
        let mut out = Writer::new();
        out.put(&payer.name.to_be_bytes());
        out.put(&payee.name.to_be_bytes());
        out.put(&value.to_be_bytes());
        out.put(&payer.seq.to_be_bytes());
        out.put(&payee.seq.to_be_bytes());
        Self(out.bytes)
    }

    fn value(&self) -> u64 {
        Reader(&self.0[16..]).u64()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    EaFrom,
    EaTo,
    Epr,
    Epv,
    Epa,
}

impl Status {
    fn decode(byte: u8) -> Result<Self> {
        let all = [Self::EaFrom, Self::EaTo, Self::Epr, Self::Epv, Self::Epa];
        all.get(usize::from(byte)).copied().ok_or(Refusal::NoPurse)
    }
}

#[derive(Clone, PartialEq)]
struct Purse {
    scheme: u64,
    name: u64,
    balance: u64,
    status: Status,
    next_seq: u32,
    payment: Payment,
    records: u8,
    max_balance: u64,
    max_seq: u32,
    log_capacity: u8,
    log: [Payment; MAX_RECORDS],
}

/// The rules work on a copy that a refusal throws away, so a rule may abort
/// before it has checked all of its needs.
impl Purse {
    fn new(terms: &Terms) -> Result<Self> {
        let capacities = 1..=MAX_RECORDS as u32;
        need(terms.balance <= terms.max_balance, Refusal::WrongData)?;
        need(capacities.contains(&terms.log_capacity), Refusal::WrongData)?;
        Ok(Self {
            scheme: terms.scheme,
            name: terms.name,
            balance: terms.balance,
            status: Status::EaFrom,
            next_seq: 0,
            payment: Payment::BLANK,
            records: 0,
            max_balance: terms.max_balance,
            max_seq: terms.max_seq,
            log_capacity: terms.log_capacity as u8,
            log: [Payment::BLANK; MAX_RECORDS],
        })
    }

    fn is_waiting(&self) -> bool {
        matches!(self.status, Status::Epv | Status::Epa)
    }

    fn hold(&mut self, status: Status, payment: Payment) {
        self.status = status;
        self.payment = payment;
    }

    /// There is room in the log, because no payment starts without it.
    fn abort(&mut self) {
        if self.is_waiting() {
            self.log[usize::from(self.records)] = self.payment;
            self.records += 1;
        }
        self.hold(Status::EaFrom, Payment::BLANK);
    }

    /// Does what both starts do, and returns our end of the new payment.
    fn start(&mut self, other: &Party) -> Result<Party> {
        need(other.name != self.name, Refusal::OwnName)?;
        need(self.next_seq < self.max_seq, Refusal::SeqExhausted)?;
        self.abort();
        need(self.records < self.log_capacity, Refusal::LogFull)?;
        let (name, seq) = (self.name, self.next_seq);
        self.next_seq += 1;
        Ok(Party { name, seq })
    }

    fn start_from(&mut self, payee: Party, value: u64) -> Result {
        let payer = self.start(&payee)?;
        need(value <= self.balance, Refusal::InsufficientFunds)?;
        self.hold(Status::Epr, Payment::new(payer, payee, value));
        Ok(())
    }

    fn start_to(&mut self, payer: Party, value: u64) -> Result {
        let payee = self.start(&payer)?;
        // Adding the value to the balance instead could overflow.
        let fits = value <= self.max_balance - self.balance;
        need(fits, Refusal::BalanceLimit)?;
        self.hold(Status::Epv, Payment::new(payer, payee, value));
        Ok(())
    }

    fn expect(&self, status: Status, payment: &Payment) -> Result {
        need(self.status == status, Refusal::Unexpected)?;
        need(self.payment == *payment, Refusal::WrongPayment)
    }

    fn req(&mut self, payment: &Payment) -> Result {
        self.expect(Status::Epr, payment)?;
        self.balance -= payment.value();
        self.status = Status::Epa;
        Ok(())
    }

    fn val(&mut self, payment: &Payment) -> Result {
        self.expect(Status::Epv, payment)?;
        self.balance += payment.value();
        self.hold(Status::EaTo, Payment::BLANK);
        Ok(())
    }

    fn ack(&mut self, payment: &Payment) -> Result {
        self.expect(Status::Epa, payment)?;
        self.hold(Status::EaFrom, Payment::BLANK);
        Ok(())
    }

    fn increase(&mut self, name: u64, seq: u32, amount: u32) -> Result {
        need(name == self.name, Refusal::WrongName)?;
        need(seq == self.next_seq, Refusal::StalePermit)?;
        let fits = amount <= self.max_seq - self.next_seq;
        need(fits, Refusal::SeqExhausted)?;
        self.next_seq += amount;
        Ok(())
    }

    fn resend(&self) -> Result<Kind> {
        match self.status {
            Status::Epv => Ok(Kind::Req),
            Status::Epa => Ok(Kind::Val),
            _ => Err(Refusal::NotWaiting),
        }
    }

    fn read(&mut self, index: u32) -> Result<Payment> {
        self.abort();
        need(index < u32::from(self.records), Refusal::NoSuchRecord)?;
        Ok(self.log[index as usize])
    }

    fn clear(&mut self, host: &Host, name: u64, code: &Tag) -> Result {
        need(name == self.name, Refusal::WrongName)?;
        need(!self.is_waiting(), Refusal::Waiting)?;
        need(self.records > 0, Refusal::LogEmpty)?;
        need(same_tag(&self.code(host), code), Refusal::WrongCode)?;
        self.abort();
        self.log = [Payment::BLANK; MAX_RECORDS];
        self.records = 0;
        Ok(())
    }

    /// The code names a set, so neither order nor repeats may affect it.
    fn code(&self, host: &Host) -> Tag {
        let mut log = self.log;
        let records = &mut log[..usize::from(self.records)];
        sort(records);
        let mut out = Writer::<{ 2 + MAX_RECORDS * PAYMENT_SIZE }>::new();
        out.put(&Kind::Code.header());
        for (i, record) in records.iter().enumerate() {
            if i == 0 || *record != records[i - 1] {
                out.put(&record.0);
            }
        }
        host.mac(out.written())
    }
}

/// An insertion sort is small, and fast enough for eight records.
fn sort(records: &mut [Payment]) {
    for next in 1..records.len() {
        let mut i = next;
        while i > 0 && records[i] < records[i - 1] {
            records.swap(i, i - 1);
            i -= 1;
        }
    }
}

// Formats

/// Everything under a MAC has a kind, so that no tag serves two purposes.
#[derive(Clone, Copy)]
enum Kind {
    Req = 1,
    Val = 2,
    Ack = 3,
    Result = 4,
    Clear = 5,
    Permit = 6,
    Code = 7,
    Slot = 8,
}

impl Kind {
    fn header(self) -> [u8; 2] {
        [VERSION, self as u8]
    }
}

impl Purse {
    fn put_summary<const N: usize>(&self, out: &mut Writer<N>) {
        out.put(&self.scheme.to_be_bytes());
        out.put(&self.name.to_be_bytes());
        out.put(&self.balance.to_be_bytes());
        out.put(&[self.status as u8]);
        out.put(&self.next_seq.to_be_bytes());
        out.put(&self.payment.0);
        out.put(&[self.records]);
        out.put(&self.max_balance.to_be_bytes());
        out.put(&self.max_seq.to_be_bytes());
        out.put(&[self.log_capacity]);
    }

    /// The fields are taken in the order in which they are written here.
    fn decode(fields: &mut Reader) -> Result<Self> {
        Ok(Self {
            scheme: fields.u64(),
            name: fields.u64(),
            balance: fields.u64(),
            status: Status::decode(fields.u8())?,
            next_seq: fields.u32(),
            payment: fields.payment(),
            records: fields.u8(),
            max_balance: fields.u64(),
            max_seq: fields.u32(),
            log_capacity: fields.u8(),
            log: [(); MAX_RECORDS].map(|()| fields.payment()),
        })
    }
}

/// This is what a slot holds.
struct Stored {
    generation: u64,
    purse: Purse,
}

impl Stored {
    fn encode(&self, host: &Host) -> Slot {
        let mut out = Writer::new();
        out.put(&Kind::Slot.header());
        out.put(&self.generation.to_be_bytes());
        self.purse.put_summary(&mut out);
        for record in &self.purse.log {
            out.put(&record.0);
        }
        out.seal(host);
        out.bytes
    }

    fn decode(slot: &Slot) -> Result<Self> {
        let mut fields = Reader(&slot[2..]);
        Ok(Self {
            generation: fields.u64(),
            purse: Purse::decode(&mut fields)?,
        })
    }
}

// The host

/// This is `mondex_host`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Host {
    context: *mut c_void,
    read: unsafe extern "C" fn(*mut c_void, u32, *mut u8) -> i32,
    write: unsafe extern "C" fn(*mut c_void, u32, *const u8) -> i32,
    mac: unsafe extern "C" fn(*mut c_void, *const u8, usize, *mut u8),
}

/// The calls are sound because each buffer has the size that `mondex.h` asks.
impl Host {
    fn read(&self, index: usize, slot: &mut Slot) -> Result {
        let bytes = slot.as_mut_ptr();
        let error = unsafe { (self.read)(self.context, index as u32, bytes) };
        need(error == 0, Refusal::ReadFailed)
    }

    fn write(&self, index: usize, slot: &Slot) -> Result {
        let bytes = slot.as_ptr();
        let error = unsafe { (self.write)(self.context, index as u32, bytes) };
        need(error == 0, Refusal::WriteFailed)
    }

    fn mac(&self, message: &[u8]) -> Tag {
        let mut tag = [0; TAG_SIZE];
        let (bytes, size) = (message.as_ptr(), message.len());
        unsafe { (self.mac)(self.context, bytes, size, tag.as_mut_ptr()) };
        tag
    }

    fn is_sealed(&self, bytes: &[u8]) -> bool {
        let (message, tag) = bytes.split_at(bytes.len() - TAG_SIZE);
        same_tag(&self.mac(message), tag)
    }

    /// Checks a protected message, and returns a reader of its body.
    fn open<'a>(&self, kind: Kind, message: &'a [u8]) -> Result<Reader<'a>> {
        need(self.is_sealed(message), Refusal::NotAuthentic)?;
        need(message[1] == kind as u8, Refusal::NotAuthentic)?;
        need(message[0] == VERSION, Refusal::WrongData)?;
        Ok(Reader(&message[2..]))
    }
}

// Storage

/// Reads a slot, and returns its generation if it is good.
fn inspect(host: &Host, index: usize, slot: &mut Slot) -> Result<u64> {
    host.read(index, slot)?;
    need(host.is_sealed(slot), Refusal::NoPurse)?;
    need(slot[0] <= VERSION, Refusal::NewerStorage)?;
    need(slot[..2] == Kind::Slot.header(), Refusal::NoPurse)?;
    Ok(Reader(&slot[2..]).u64())
}

/// This is what was found in the two slots.
struct Survey {
    slots: [Slot; 2],
    generations: [Result<u64>; 2],
}

impl Survey {
    fn take(host: &Host) -> Self {
        let mut slots = [[0; SLOT_SIZE]; 2];
        let generations = [0, 1].map(|i| inspect(host, i, &mut slots[i]));
        Self { slots, generations }
    }

    /// Chooses the slot to believe.
    fn newest(&self) -> Result<usize> {
        use Refusal::{NewerStorage, NoPurse, ReadFailed};
        match self.generations {
            [Err(NewerStorage), _] => Err(NewerStorage),
            [_, Err(NewerStorage)] => Err(NewerStorage),
            [Ok(first), Ok(second)] => Ok(usize::from(second > first)),
            [Ok(_), Err(_)] => Ok(0),
            [Err(_), Ok(_)] => Ok(1),
            [Err(ReadFailed), _] | [_, Err(ReadFailed)] => Err(ReadFailed),
            _ => Err(NoPurse),
        }
    }

    /// A failed read may have left anything in its buffer, so the bytes count
    /// only if both slots are good.
    fn is_at_rest(&self) -> bool {
        let both_good = self.generations.iter().all(Result::is_ok);
        both_good && self.slots[0] == self.slots[1]
    }
}

/// Finishes any torn write, without wearing slots that are equal already.
fn load(host: &Host) -> Result<Stored> {
    let survey = Survey::take(host);
    let newest = survey.newest()?;
    if !survey.is_at_rest() {
        host.write(1 - newest, &survey.slots[newest])?;
    }
    Stored::decode(&survey.slots[newest])
}

/// One slot is whole at every moment. Both must be new before any reply, or
/// later damage to one could undo a debit.
fn save(host: &Host, stored: &Stored) -> Result {
    let slot = stored.encode(host);
    host.write(1, &slot)?;
    host.write(0, &slot)
}

// Commands

struct Apdu<'a> {
    cla: u8,
    ins: u8,
    p1: u8,
    p2: u8,
    data: &'a [u8],
    /// An absent Le is kept as 0, since both allow a reply of any size.
    le: u8,
}

impl<'a> Apdu<'a> {
    fn parse(command: &'a [u8]) -> Result<Self> {
        need(command.len() >= 4, Refusal::WrongLength)?;
        let (data, le) = Self::parse_body(&command[4..])?;
        Ok(Self {
            cla: command[0],
            ins: command[1],
            p1: command[2],
            p2: command[3],
            data,
            le,
        })
    }

    fn parse_body(body: &[u8]) -> Result<(&[u8], u8)> {
        let lc = body.first().map_or(0, |lc| usize::from(*lc));
        match body {
            [] => Ok((&[], 0)),
            [le] => Ok((&[], *le)),
            [0, ..] => Err(Refusal::WrongLength),
            [_, data @ ..] if data.len() == lc => Ok((data, 0)),
            [_, data @ .., le] if data.len() == lc => Ok((data, *le)),
            _ => Err(Refusal::WrongLength),
        }
    }

    fn check_le(&self, reply: usize) -> Result {
        let fits = self.le == 0 || usize::from(self.le) >= reply;
        need(fits, Refusal::LeBelow(reply as u8))
    }

    fn check_sizes(&self, (data, reply): (usize, usize)) -> Result {
        need(self.data.len() == data, Refusal::WrongLength)?;
        self.check_le(reply)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Instruction {
    Enquire,
    StartFrom,
    StartTo,
    Req,
    Val,
    Ack,
    Abort,
    Increase,
    Resend,
    Read,
    Clear,
}

impl Instruction {
    fn decode(ins: u8) -> Result<Self> {
        match ins {
            0x10 => Ok(Self::Enquire),
            0x20 => Ok(Self::StartFrom),
            0x22 => Ok(Self::StartTo),
            0x24 => Ok(Self::Req),
            0x26 => Ok(Self::Val),
            0x28 => Ok(Self::Ack),
            0x2A => Ok(Self::Abort),
            0x2C => Ok(Self::Increase),
            0x2E => Ok(Self::Resend),
            0x30 => Ok(Self::Read),
            0x32 => Ok(Self::Clear),
            _ => Err(Refusal::WrongIns),
        }
    }

    /// Gives the sizes of the command's data and of its reply.
    fn sizes(self) -> (usize, usize) {
        match self {
            Self::Enquire => (0, 77),
            Self::StartFrom => (20, 0),
            Self::StartTo => (20, 50),
            Self::Req | Self::Val => (50, 50),
            Self::Ack => (50, 0),
            Self::Abort => (0, 0),
            Self::Increase => (34, 0),
            Self::Resend => (0, 50),
            Self::Read => (4, 58),
            Self::Clear => (42, 0),
        }
    }

    fn check(self, apdu: &Apdu) -> Result {
        let p2_allowed = apdu.p2 == 0 || self == Self::Enquire;
        need(apdu.p1 == 0 && p2_allowed, Refusal::WrongP1P2)?;
        apdu.check_sizes(self.sizes())
    }
}

/// This is one of the purse's commands, at work on a copy of the purse.
struct Exchange<'a> {
    host: &'a Host,
    apdu: &'a Apdu<'a>,
    purse: &'a mut Purse,
    reply: &'a mut Reply,
}

impl Exchange<'_> {
    fn run(&mut self, instruction: Instruction) -> Result {
        match instruction {
            Instruction::Enquire => self.enquire(),
            Instruction::StartFrom => self.start_from()?,
            Instruction::StartTo => self.start_to()?,
            Instruction::Req => self.req()?,
            Instruction::Val => self.val()?,
            Instruction::Ack => self.ack()?,
            Instruction::Abort => self.purse.abort(),
            Instruction::Increase => self.increase()?,
            Instruction::Resend => self.resend()?,
            Instruction::Read => self.read()?,
            Instruction::Clear => self.clear()?,
        }
        Ok(())
    }

    fn receive(&self, kind: Kind) -> Result<Payment> {
        Ok(self.host.open(kind, self.apdu.data)?.payment())
    }

    fn send(&mut self, kind: Kind, payment: Payment) {
        self.reply.put(&kind.header());
        self.reply.put(&payment.0);
        self.reply.seal(self.host);
    }

    /// Gives the other party and the value of a start message.
    fn proposal(&self) -> (Party, u64) {
        let mut fields = Reader(self.apdu.data);
        let (name, value, seq) = (fields.u64(), fields.u64(), fields.u32());
        (Party { name, seq }, value)
    }

    fn enquire(&mut self) {
        self.reply.put(&[VERSION]);
        self.purse.put_summary(self.reply);
        self.reply.put(&[self.apdu.p2]);
    }

    fn start_from(&mut self) -> Result {
        let (payee, value) = self.proposal();
        self.purse.start_from(payee, value)
    }

    fn start_to(&mut self) -> Result {
        let (payer, value) = self.proposal();
        self.purse.start_to(payer, value)?;
        self.send(Kind::Req, self.purse.payment);
        Ok(())
    }

    fn req(&mut self) -> Result {
        let payment = self.receive(Kind::Req)?;
        self.purse.req(&payment)?;
        self.send(Kind::Val, payment);
        Ok(())
    }

    fn val(&mut self) -> Result {
        let payment = self.receive(Kind::Val)?;
        self.purse.val(&payment)?;
        self.send(Kind::Ack, payment);
        Ok(())
    }

    fn ack(&mut self) -> Result {
        let payment = self.receive(Kind::Ack)?;
        self.purse.ack(&payment)
    }

    fn increase(&mut self) -> Result {
        let mut body = self.host.open(Kind::Permit, self.apdu.data)?;
        self.purse.increase(body.u64(), body.u32(), body.u32())
    }

    fn resend(&mut self) -> Result {
        let kind = self.purse.resend()?;
        self.send(kind, self.purse.payment);
        Ok(())
    }

    fn read(&mut self) -> Result {
        let record = self.purse.read(Reader(self.apdu.data).u32())?;
        self.reply.put(&Kind::Result.header());
        self.reply.put(&self.purse.name.to_be_bytes());
        self.reply.put(&record.0);
        self.reply.seal(self.host);
        Ok(())
    }

    fn clear(&mut self) -> Result {
        let mut body = self.host.open(Kind::Clear, self.apdu.data)?;
        self.purse.clear(self.host, body.u64(), &body.array())
    }
}

/// Answers with an FCI that names the application, unless P2 asks for none.
fn select(apdu: &Apdu, reply: &mut Reply) -> Result {
    need(apdu.ins == INS_SELECT, Refusal::WrongIns)?;
    let is_ours = apdu.p1 == 0x04 && apdu.data == AID;
    need(is_ours, Refusal::NoSuchApplication)?;
    need(matches!(apdu.p2, 0x00 | 0x0C), Refusal::WrongP1P2)?;
    if apdu.p2 == 0x00 {
        reply.put(&[0x6F, 2 + AID.len() as u8, 0x84, AID.len() as u8]);
        reply.put(&AID);
    }
    apdu.check_le(reply.size)
}

// The card

/// This is `mondex_terms`.
#[repr(C)]
pub struct Terms {
    scheme: u64,
    name: u64,
    balance: u64,
    max_balance: u64,
    max_seq: u32,
    log_capacity: u32,
}

/// This lives in the embedder's `mondex_card`.
pub struct Card {
    host: Host,
    /// This is what both slots hold, or `None` if that is not known.
    stored: Option<Stored>,
    /// This counts the commands since the last reset, for GET DATA.
    commands: u32,
}

const _: () = assert!(mem::size_of::<Card>() <= CARD_SIZE);
const _: () = assert!(mem::align_of::<Card>() <= mem::align_of::<u64>());

impl Card {
    fn new(host: Host) -> Self {
        Self {
            host,
            stored: None,
            commands: 0,
        }
    }

    fn issue(&mut self, terms: &Terms) -> Result {
        let purse = Purse::new(terms)?;
        match Survey::take(&self.host).newest() {
            Err(Refusal::NoPurse) => self.commit(1, purse),
            Err(refusal) => Err(refusal),
            Ok(_) => Err(Refusal::AlreadyIssued),
        }
    }

    fn power_up(&mut self) -> Result {
        *self = Self::new(self.host);
        self.loaded().map(|_| ())
    }

    fn loaded(&mut self) -> Result<&Stored> {
        match &mut self.stored {
            Some(stored) => Ok(stored),
            unknown => Ok(unknown.insert(load(&self.host)?)),
        }
    }

    fn commit(&mut self, generation: u64, purse: Purse) -> Result {
        // After a failed write only the slots can say which purse survived.
        self.stored = None;
        let stored = Stored { generation, purse };
        save(&self.host, &stored)?;
        self.stored = Some(stored);
        Ok(())
    }

    fn transmit(&mut self, command: &[u8]) -> Reply {
        self.commands = self.commands.saturating_add(1);
        let mut reply = Reply::new();
        let result = self.dispatch(command, &mut reply);
        if result.is_err() {
            // The reply may hold a val whose debit was never saved.
            reply = Reply::new();
        }
        reply.put(&status_word(result).to_be_bytes());
        reply
    }

    fn dispatch(&mut self, command: &[u8], reply: &mut Reply) -> Result {
        let apdu = Apdu::parse(command)?;
        match (apdu.cla, apdu.ins) {
            (CLA_ISO, _) => select(&apdu, reply),
            (CLA_PURSE, INS_GET_DATA) => self.get_data(&apdu, reply),
            (CLA_PURSE, _) => self.purse_command(&apdu, reply),
            _ => Err(Refusal::WrongCla),
        }
    }

    /// Gives the firmware's version and the count of commands, including this
    /// one. It needs no storage, so that it can identify a damaged card.
    fn get_data(&self, apdu: &Apdu, reply: &mut Reply) -> Result {
        need(apdu.p1 == 0 && apdu.p2 == 0, Refusal::WrongP1P2)?;
        reply.put(FIRMWARE);
        reply.put(&self.commands.to_be_bytes());
        apdu.check_sizes((0, reply.size))
    }

    fn purse_command(&mut self, apdu: &Apdu, reply: &mut Reply) -> Result {
        let instruction = Instruction::decode(apdu.ins)?;
        let host = self.host;
        let before = self.loaded()?;
        instruction.check(apdu)?;
        let mut purse = before.purse.clone();
        let mut exchange = Exchange {
            host: &host,
            apdu,
            purse: &mut purse,
            reply,
        };
        exchange.run(instruction)?;
        if purse == before.purse {
            return Ok(());
        }
        let generation = before.generation + 1;
        self.commit(generation, purse)
    }
}

/// Keeps interrupts off while it lives, so that no handler sees a command
/// half done. It restores the mask, since the caller may have had them off.
struct CriticalSection {
    primask: u32,
}

/// The assembly is not marked `nomem`, so no access can be moved across it.
impl CriticalSection {
    fn enter() -> Self {
        let primask;
        unsafe { asm!("mrs {}, primask", "cpsid i", out(reg) primask) };
        Self { primask }
    }
}

impl Drop for CriticalSection {
    fn drop(&mut self) {
        unsafe { asm!("msr primask, {}", in(reg) self.primask) };
    }
}

// The interface of mondex.h

/// # Safety
/// `card` must point to a `mondex_card`, and `host`'s functions must do what
/// `mondex.h` says.
#[no_mangle]
pub unsafe extern "C" fn mondex_card_init(card: *mut Card, host: &Host) {
    card.write(Card::new(*host));
}

#[no_mangle]
pub extern "C" fn mondex_card_issue(card: &mut Card, terms: &Terms) -> u16 {
    status_word(card.issue(terms))
}

#[no_mangle]
pub extern "C" fn mondex_card_power_up(card: &mut Card) -> u16 {
    status_word(card.power_up())
}

/// # Safety
/// `command` must point to `size` bytes, and `response` to room for
/// `MONDEX_MAX_RESPONSE`.
#[no_mangle]
pub unsafe extern "C" fn mondex_card_transmit(
    card: &mut Card,
    command: *const u8,
    size: usize,
    response: *mut u8,
) -> usize {
    let _section = CriticalSection::enter();
    // An empty command may be a null pointer, which no slice may be.
    let reply = card.transmit(match size {
        0 => &[],
        _ => slice::from_raw_parts(command, size),
    });
    // The buffers may be the same, so the response is not touched until now.
    ptr::copy_nonoverlapping(reply.bytes.as_ptr(), response, reply.size);
    reply.size
}

/// No command and no purse that keeps the invariants can lead here. A card
/// that gets here anyway stays mute until it is reset.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

/// The compiler calls these, and there is no C library to supply them. Their
/// accesses are volatile so that it cannot turn them into calls of themselves.
mod runtime {
    unsafe fn copy(to: *mut u8, from: *const u8, size: usize) {
        // The direction matters when the two ranges overlap.
        let forward = (to as usize) < from as usize;
        for step in 0..size {
            let i = if forward { step } else { size - 1 - step };
            to.add(i).write_volatile(from.add(i).read_volatile());
        }
    }

    unsafe fn fill(to: *mut u8, size: usize, byte: i32) {
        for i in 0..size {
            to.add(i).write_volatile(byte as u8);
        }
    }

    #[no_mangle]
    unsafe extern "C" fn memcmp(a: *const u8, b: *const u8, n: usize) -> i32 {
        for i in 0..n {
            let (x, y) = (a.add(i).read_volatile(), b.add(i).read_volatile());
            if x != y {
                return i32::from(x) - i32::from(y);
            }
        }
        0
    }

    /// Arm's run-time ABI has a name for each alignment of each function.
    macro_rules! export {
        ($($name:ident)* = $parameters:tt $body:block) => {$(
            #[no_mangle]
            unsafe extern "C" fn $name $parameters $body
        )*};
    }

    export!(__aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8
        __aeabi_memmove __aeabi_memmove4 __aeabi_memmove8 =
        (to: *mut u8, from: *const u8, size: usize) { copy(to, from, size) });
    export!(__aeabi_memset __aeabi_memset4 __aeabi_memset8 =
        (to: *mut u8, size: usize, byte: i32) { fill(to, size, byte) });
    export!(__aeabi_memclr __aeabi_memclr4 __aeabi_memclr8 =
        (to: *mut u8, size: usize) { fill(to, size, 0) });
}
