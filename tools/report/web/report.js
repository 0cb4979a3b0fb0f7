// Lays out the report: first what it found in words, then the evidence.
/* global data, make, row, grouped, section, button, nameTerm, rich, prose,
   sentenceOf, showDefinitions, showRuns, drawProof */

const { findings, runs } = data;
const main = document.querySelector("main");
const ENGINES = ["prove", "explore", "fuzz", "safety", "firmware", "replay"];
const engines = ENGINES.filter(name => findings[name]);
const passed = name => ["holds", "safe"].includes(findings[name].verdict);

function answer(word) {
  return nameTerm(word, "Answers");
}

function showVerdict() {
  const { summary, variant, change } = findings;
  const { verdict } = engines.join() === "safety" ? findings.safety : findings;
  const [run] = runs;
  document.title = `${data.title}: ${verdict}`;
  main.append(
    make("h1", "", data.title,
      variant ? [": variant ", make("bdi", "", variant)] : ""),
    make("p", `verdict ${verdict}`, make("b", "", answer(verdict)), ": ",
      rich(summary, run?.names)));
  const lead = (run?.explanation ?? []).map(
    line => make("p", "", rich(line, run.names)));
  if (change) {
    lead.splice(Math.min(lead.length, 2), 0, make("p", "change",
      make("b", "", "What this ",
        nameTerm("variant", "Words"),
        " changes: "), rich(change)));
  }
  main.append(make("div", "lead", lead), ...whatWasNotAsked(),
    make("p", "aside on-screen",
      "Choose any word with a dotted line under it to see what it means."));
}

function whatWasNotAsked() {
  const { without = [], only } = findings;
  const note = (...parts) => make("p", "inconclusive not-asked", ...parts);
  return [
    ...without.map(name => note("The invariant ",
      nameTerm(name, "Invariants", "Intermediate invariants"),
      " was dropped on purpose, so the proof neither assumes it nor shows " +
      "it. A failure below may mean only that the others need it. It says: ",
      prose(sentenceOf(name, "Invariants", "Intermediate invariants")))),
    ...only ? [note("Only what matches ", make("code", "", only),
      " was asked about. This page says nothing of the rest.")] : []];
}

// The first paragraph is in the lead. The rest often says what is not mended.
function showComment() {
  const [, ...rest] = findings.comment ?? [];
  if (rest.length === 0) return;
  section("What its file goes on to say",
    make("p", "aside", "These are its author's words. Nothing checks them."),
    rest.map(each => /^\s/.test(each)
      ? make("div", "scroll", make("pre", "as-typed", each))
      : make("p", "comment", rich(each))));
}

function offerFirstFailure() {
  const cell = main.querySelector("td.violated[title]");
  if (!cell) return;
  main.querySelector(".verdict").after(make("p", "on-screen",
    button("Go to the first refuted obligation", () => {
      cell.focus();
      cell.click();
    })));
}

function showWhatHolds() {
  const subject = findings.variant ? "this variant" : "the purse";
  const list = engines.filter(passed).map(name =>
    make("li", "", prose(sentenceOf(name, "What a pass means"))));
  // A part of a proof shows nothing about the money.
  if (list.length === 0 || findings.partial) return;
  section(`What holds of ${findings.firmware && !findings.prove
    ? "this program" : subject}`, make("ul", "holds-in-words", list));
}

function showEngines() {
  const scope = ({ summary, scenarios = [] }) => make("div", "",
    rich(summary, runs[0]?.names), scenarios.map(({ flags, states }) =>
      make("div", "world", rich(flags), `: ${grouped(states)} states`)));
  section("What was checked", make("table", "engines", engines.map(name =>
    row("td", [make("b", "tag", nameTerm(name, "Engines")),
      make("span", `tag ${findings[name].verdict}`,
        answer(findings[name].verdict)),
      scope(findings[name])]))));
}

function drawClaim([name, verdict], reasons) {
  const styles = { proved: "holds", violated: "violated" };
  const word = name.replace("property/", "");
  return row("td", [make("b", "tag", nameTerm(word, "Properties")),
    make("span", `tag ${styles[verdict] ?? "inconclusive"}`, verdict),
    make("div", "", make("p", "statement",
      prose(sentenceOf(word, "Own", "Properties"))),
    make("p", "", rich(reasons[name] ?? "")))]);
}

function list(className, items) {
  return make("ul", className, items.map(each => make("li", "", prose(each))));
}

function showClaims(claims, safety) {
  const { reasons = {}, notes, recoveries = [], have_room: room = [] } = safety;
  const ifRoom = room.length === 0 ? ""
    : `, if there is room for it on its ${room.join(" and on its ")}`;
  section("The claims", make("table", "engines claims",
    Object.entries(claims).map(claim => drawClaim(claim, reasons))),
  notes.map(each => make("p", "", "Note: ", rich(each), ".")),
  recoveries.length === 0 ? "" : [
    make("h3", "", "The recoveries"),
    make("p", "", rich("Even if no old message arrives, one of these closes any " +
      `open payment${ifRoom}. Each step names the card that it is about, ` +
      "and then the operation.")),
    make("ul", "recoveries",
      recoveries.map(each => make("li", "", rich(each))))]);
  if (!Object.values(claims).includes("proved")) return;
  section("What a proof of safety leaves out",
    list("leaves-out", findings.stolen
      ? data.safe_leaves_out.filter(each => !/^Stolen/.test(each))
      : data.safe_leaves_out));
}

function showSafety({ invariant = [], obligations, help, summary }) {
  if (!obligations) return;
  section("Is the money safe?",
    make("p", "", invariant.length > 0 ? ["This ",
      nameTerm("invariant", "Words"),
      " was found, and it proves the claims above."]
      : rich(`It is not known: ${summary}. ${help ?? ""}`)),
    invariant.flatMap(({ about, clauses }) => [
      make("h3", "", `For ${about}`),
      make("ul", "invariant",
        clauses.map(each => make("li", "", rich(each))))]),
    obligations.length > 0 ? drawProof(obligations) : "");
}

function showFirmware(proof) {
  const { scope, architecture, allowed, deepest_stack: stack } = proof;
  data.glossary.Own = { ...data.glossary.Own, ...Object.fromEntries(
    allowed.map(each => [each, sentenceOf("CLAINS", "Other rows")])) };
  nameTerm("clear", "Operations");
  section("The proof of machine code",
    make("p", "scope", "It is about ", make("bdi", "", findings.program),
      `, on a processor of the ${architecture} architecture, for ${scope}.`,
      stack === null ? "" : ` Its deepest stack is ${grouped(stack)} bytes, ` +
        "and what the host's functions need."),
    drawProof(proof.obligations));
}

function showAssumptions() {
  if (findings.firmware) {
    section("What the proof of machine code leaves out",
      list("leaves-out", data.firmware_leaves_out));
  }
  // Only a proof of machine code needs what is said of one.
  const needed = items => items.filter(
    each => findings.firmware || !each.includes("machine code"));
  section("What is assumed",
    make("p", "", findings.stolen ? "Any number of cards may be stolen, and " +
      `money may be created in their names. It is assumed that ${
        findings.assumes}. What follows about forgery and keys is assumed ` +
      "only of the other cards." : ""),
    list("assumes", needed(data.assumed)),
    make("h3", "", "Argued, but not checked by a machine"),
    list("assumes", needed(data.argued)));
}

function bars(title, table, entries, top, format) {
  return make("div", "", make("p", "", title), make("table", "coverage",
    entries.map(([name, amount]) => row("td", [nameTerm(name, table),
      format(amount),
      Object.assign(make("meter"), { value: amount / top })]))));
}

function showCoverage(explore, fuzz) {
  const fired = new Map();
  for (const scenario of explore.scenarios) {
    for (const [name, count] of Object.entries(scenario.fired)) {
      fired.set(name, (fired.get(name) ?? 0) + count);
    }
  }
  const count = `${grouped(fuzz.runs)} random run${fuzz.runs === 1 ? "" : "s"}`;
  const shares = (what, deep) => bars(
    `Share of ${count} that ${what}`, deep ? "Deep states" : "Refusals",
    Object.entries(fuzz.coverage).filter(
      ([name]) => fuzz.deep_states.includes(name) === deep),
    1, share => `${(100 * share).toFixed(1)}%`);
  section("Coverage", make("div", "columns",
    bars("Steps that the explorer took", "Operations", [...fired],
      Math.max(1, ...fired.values()), grouped),
    shares("reached a deep state", true), shares("met a refusal", false)));
}

const { prove, explore, fuzz, safety, firmware, replay } = findings;
const runComesFirst = findings.verdict === "violated" || replay;
showVerdict();
if (runComesFirst) showRuns(runs);
showComment();
showWhatHolds();
showEngines();
if (safety) showClaims(findings.claims, safety);
if (!replay && engines.some(passed)) showAssumptions();
if (safety) showSafety(safety);
if (prove) {
  section("The proof, by operation and property", drawProof(prove.obligations,
    new Set(runs.flatMap(run => run.broken))));
}
if (firmware) showFirmware(firmware);
if (fuzz) showCoverage(explore, fuzz);
if (!runComesFirst) showRuns(runs);
offerFirstFailure();
showDefinitions();
