// Lays out the report: first what it found in words, then the evidence.
/* global data, make, row, grouped, section, term, rich, prose, sentenceOf,
   showRuns, drawProof */

const { findings, runs } = data;
const main = document.querySelector("main");
const ENGINES = ["prove", "explore", "fuzz", "safety", "firmware", "replay"];
const engines = ENGINES.filter(name => findings[name]);
const passed = name => ["holds", "safe"].includes(findings[name].verdict);

function answer(word) {
  return term(word, sentenceOf(word, "Answers"));
}

function showVerdict() {
  const { verdict, summary, variant, change } = findings;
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
        term("variant", sentenceOf("variant", "Words")),
        " changes: "), rich(change)));
  }
  main.append(make("div", "lead", lead), make("p", "aside on-screen",
    "Choose any word with a dotted line under it to see what it means."));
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
    row("td", [make("b", "tag", term(name, sentenceOf(name, "Engines"))),
      make("span", `tag ${findings[name].verdict}`,
        answer(findings[name].verdict)),
      scope(findings[name])]))));
}

function showClaims(claims, { reasons = {}, notes, recoveries = [] }) {
  const styles = { proved: "holds", violated: "violated" };
  section("The claims", make("table", "engines claims",
    Object.entries(claims).map(([name, verdict]) => row("td", [
      make("b", "tag", name),
      make("span", `tag ${styles[verdict] ?? "inconclusive"}`, verdict),
      rich(reasons[name] ?? "")]))),
  notes.map(each => make("p", "", "Note: ", rich(each), ".")),
  recoveries.length === 0 ? "" : [
    make("p", "", "One of these closes any open payment:"),
    make("ul", "recoveries",
      recoveries.map(each => make("li", "", rich(each))))]);
}

function showSafety({ invariant = [], obligations, help }) {
  if (!obligations) return;
  section("Is the money safe?",
    make("p", "", invariant.length > 0 ? ["This ",
      term("invariant", sentenceOf("invariant", "Words")),
      " was found, and it proves that the money is safe."] : help ?? ""),
    invariant.flatMap(({ about, clauses }) => [
      make("h3", "", `For ${about}`),
      make("ul", "invariant",
        clauses.map(each => make("li", "", rich(each))))]),
    obligations.length > 0 ? drawProof(obligations) : "");
}

function showFirmware({ scope, deepest_stack: stack, obligations }) {
  section("The proof of machine code",
    make("p", "", make("bdi", "", findings.program), `, for ${scope}.`,
      stack === null ? "" : ` Its deepest stack is ${grouped(stack)} bytes.`),
    drawProof(obligations));
}

function showAssumptions() {
  const list = items => make("ul", "assumes",
    items.map(each => make("li", "", prose(each))));
  section("What is assumed", list(data.assumed),
    make("h3", "", "Argued, but not checked by a machine"), list(data.argued));
}

function bars(title, entries, top, format) {
  return make("div", "", make("p", "", title), make("table", "coverage",
    entries.map(([name, amount]) => row("td", [rich(name), format(amount),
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
    `Share of ${count} that ${what}`,
    Object.entries(fuzz.coverage).filter(
      ([name]) => fuzz.deep_states.includes(name) === deep),
    1, share => `${(100 * share).toFixed(1)}%`);
  section("Coverage", make("div", "columns",
    bars("Steps that the explorer took", [...fired],
      Math.max(1, ...fired.values()), grouped),
    shares("reached a deep state", true), shares("met a refusal", false)));
}

// A browser prints only the parts that are open.
function openAllOnPaper() {
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = [...document.querySelectorAll("details:not([open])")];
    for (const each of closed) each.open = true;
  });
  addEventListener("afterprint", () => {
    for (const each of closed) each.open = false;
  });
}

const { prove, explore, fuzz, safety, firmware, replay } = findings;
const runComesFirst = findings.verdict === "violated" || replay;
showVerdict();
if (runComesFirst) showRuns(runs);
showWhatHolds();
showEngines();
if (!replay && engines.some(passed)) showAssumptions();
if (safety) showClaims(findings.claims, safety);
if (safety) showSafety(safety);
if (prove) {
  section("The proof, by operation and property", drawProof(prove.obligations,
    new Set(runs.flatMap(run => run.broken))));
}
if (firmware) showFirmware(firmware);
if (fuzz) showCoverage(explore, fuzz);
if (!runComesFirst) showRuns(runs);
openAllOnPaper();
