"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// Children that are strings become text nodes. Nothing here parses markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function row(cellTag, cells, className) {
  return make("tr", className, ...cells.map(cell => make(cellTag, "", cell)));
}

function grouped(count) {
  return count.toLocaleString("en");
}

function section(title, ...children) {
  document.body.append(make("section", "", make("h2", "", title), ...children));
}

function scope({ summary, scenarios = [] }) {
  return make("div", "", summary, ...scenarios.map(({ flags, states }) =>
    make("div", "world", `${flags}: ${grouped(states)} states`)));
}

function showVerdict({ verdict, summary, variant, assumes, ...engines }) {
  document.title = `${data.title}: ${verdict}`;
  document.body.append(
    make("h1", "", data.title, variant ? `: variant ${variant}` : ""),
    make("p", `verdict ${verdict}`, make("b", "", verdict), `: ${summary}`),
    make("table", "", ...Object.entries(engines).map(([name, engine]) =>
      row("td", [make("b", "tag", name),
        make("span", `tag ${engine.verdict}`, engine.verdict),
        scope(engine)]))));
  if (!assumes) return;
  document.body.append(make("p", "assumes", `Assumes: ${assumes}.`));
}

// This part draws the table of proof obligations.

const SIGNS = { holds: "✓", violated: "✗", inconclusive: "?" };

function grid(obligations) {
  const named = new Map(obligations.map(each => [each.name, each]));
  const parts = index =>
    [...new Set(obligations.map(each => each.name.split("/")[index]))];
  const [[level], operations, conjuncts] = [0, 1, 2].map(parts);
  const cell = name => {
    const verdict = named.has(name) ? named.get(name).verdict : "";
    const element = make("td", verdict, SIGNS[verdict] || "");
    if (verdict) element.title = `${name}: ${verdict}`;
    return element;
  };
  return make("div", "scroll", make("table", "grid",
    row("th", ["", ...conjuncts]),
    ...operations.map(operation => make("tr", "", make("th", "", operation),
      ...conjuncts.map(each => cell(`${level}/${operation}/${each}`))))));
}

function showProof({ obligations }) {
  const levelOf = each => each.name.split("/")[0];
  const levels = [...new Set(obligations.map(levelOf))].map(level => {
    const list = obligations.filter(each => levelOf(each) === level);
    const proved = list.filter(each => each.verdict === "holds").length;
    const details = make("details", "",
      make("summary", "", `${level}: ${proved} of ${list.length} proved`),
      grid(list));
    details.open = level === "concrete" || proved < list.length;
    return details;
  });
  const stories = obligations.filter(each => each.explanation).map(each =>
    make("details", "",
      make("summary", "", `${each.name}: its state need not be reachable`),
      make("pre", "", each.explanation.join("\n"))));
  section("Operations by invariants and other obligations",
    ...levels, ...stories);
}

// This part draws what the fuzzer covered.

function bars(title, entries, top, format) {
  return make("div", "", make("p", "", title), make("table", "coverage",
    ...entries.map(([name, amount]) => {
      const meter = make("meter");
      meter.value = amount / top;
      return row("td", [name, format(amount), meter]);
    })));
}

function showCoverage(explore, fuzz) {
  const fired = new Map();
  for (const scenario of explore.scenarios) {
    for (const [name, count] of Object.entries(scenario.fired)) {
      fired.set(name, (fired.get(name) || 0) + count);
    }
  }
  const runs = `${grouped(fuzz.runs)} random run${fuzz.runs === 1 ? "" : "s"}`;
  const shares = (what, deep) => bars(
    `Share of ${runs} that ${what}`,
    Object.entries(fuzz.coverage).filter(
      ([name]) => fuzz.deep_states.includes(name) === deep),
    1, share => `${(100 * share).toFixed(1)}%`);
  section("Coverage", make("div", "columns",
    bars("Steps that the explorer took", [...fired],
      Math.max(1, ...fired.values()), grouped),
    shares("reached a deep state", true), shares("met a refusal", false)));
}

// This part draws runs. Position 0 is the start, and n is after the nth step.

// A long run is drawn this many steps at a time.
const WINDOW = 200;

// Only the terminal's lane and those that some arrow reaches are drawn.
function busyLanes(run) {
  const ends = run.steps.map(step => step.arrows[0].to);
  return [...new Set([0, ...ends])].sort((a, b) => a - b);
}

function drawArrow({ label, ...ends }, lanes) {
  const [from, to] = [lanes.indexOf(ends.from), lanes.indexOf(ends.to)];
  const kind = from === to ? "self" : from > to ? "back" : "";
  const element = make("div", `arrow ${kind}`, label);
  const percent = count => `${100 * count / lanes.length}%`;
  element.style.marginLeft = percent(Math.min(from, to) + 0.5);
  if (from !== to) element.style.width = percent(Math.abs(to - from));
  return element;
}

function drawStep(run, number, position) {
  const step = run.steps[number - 1];
  const element = make("div", "step", make("span", "number", `${number}`),
    ...step.arrows.map(arrow => drawArrow(arrow, run.busy)));
  const alarm =
    step.alarms.find(line => line.startsWith("MONEY")) || step.alarms[0];
  if (alarm) element.append(make("div", "violated", alarm));
  element.classList.toggle("refused", step.refused);
  element.classList.toggle("current", number === position);
  element.classList.toggle("later", position > 0 && number > position);
  return element;
}

function drawState(run, position) {
  const purses = new Map(run.purses.map(({ lane, purse }) => [lane, purse]));
  for (const { actor, purse } of run.steps.slice(0, position)) {
    if (purses.has(actor)) purses.set(actor, purse);
  }
  const step = run.steps[position - 1] ||
    { ...run, action: "At first", outcome: "" };
  return [
    make("p", "", make("b", "", step.action), make("br"), step.outcome),
    make("table", "purses",
      row("th", ["purse", "balance", "status", "next", "payment", "log"]),
      ...[...purses].map(([lane, purse]) => row("td",
        [run.lanes[lane], purse.balance, purse.status, `${purse.next_seq}`,
          purse.payment || "", purse.log.join(" ")],
        lane === step.actor && !step.refused ? "changed" : ""))),
    make("table", "totals", row("th", ["in purses", "in transit", "lost"]),
      row("td", step.totals)),
    ...step.alarms.map(alarm => make("div", "violated", alarm))];
}

function drawDiagram(diagram, run, position, go) {
  const first = Math.floor(Math.max(position - 1, 0) / WINDOW) * WINDOW + 1;
  const last = Math.min(first + WINDOW - 1, run.steps.length);
  const scrolled = diagram.scrollTop;
  diagram.replaceChildren(
    make("div", "lanes",
      ...run.busy.map(lane => make("b", "", run.lanes[lane]))));
  for (let number = first; number <= last; ++number) {
    const element = drawStep(run, number, position);
    element.onclick = () => go(number);
    diagram.append(element);
  }
  const current = diagram.querySelector(".current");
  const top = current ? current.offsetTop : 0;
  diagram.scrollTop = Math.min(
    Math.max(scrolled, top + 100 - diagram.clientHeight), top - 40);
}

function showRun(given) {
  const run = { ...given, busy: busyLanes(given) };
  const diagram = make("div", "diagram");
  const state = make("div");
  const place = make("span", "place");
  const slider = Object.assign(make("input"),
    { type: "range", max: run.steps.length, ariaLabel: "Step" });
  let position = 0;
  const go = wanted => {
    position = Math.min(Math.max(wanted, 0), run.steps.length);
    slider.value = position;
    place.textContent = ` step ${position} of ${run.steps.length}`;
    state.replaceChildren(...drawState(run, position));
    drawDiagram(diagram, run, position, go);
  };
  const button = (label, by) => Object.assign(make("button", "", label),
    { onclick: () => go(position + by) });
  slider.oninput = () => go(Number(slider.value));
  diagram.style.setProperty("--lanes", run.busy.length);
  section(run.title, make("div", "run", diagram, make("div", "panel",
    button("Back", -1), button("Next", 1), slider, place, state)));
  go(run.steps.findIndex(step => step.alarms.length > 0) + 1);
}

const { prove, explore, fuzz } = data.findings;
const broken = data.findings.verdict === "violated";
showVerdict(data.findings);
if (broken) data.runs.forEach(showRun);
if (prove) showProof(prove);
if (fuzz) showCoverage(explore, fuzz);
if (!broken) data.runs.forEach(showRun);
