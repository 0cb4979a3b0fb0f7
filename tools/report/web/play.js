// Walks the explorer's graph. Every move, state and sentence is looked up in
// it: this script knows no rule of the protocol.
/* global data, make, grouped, section, button, term, rich, plain, sentenceOf,
   drawPurses, drawTotals, sumOf */

const { names, texts, locals, states, totals, moves } = data;
const harms = new Map(data.harms);

// A state is its totals, its purses' local states, and then each of its moves
// with the state that it leads to.
function stateAt(node) {
  const [sums, ...rest] = states[node];
  const count = Object.keys(names).length;
  const edges = [];
  for (let i = count; i < rest.length; i += 2) {
    const [actor, ...lines] = moves[rest[i]];
    const [action, outcome, departure] = lines.map(each => texts[each]);
    edges.push({ choice: edges.length, to: rest[i + 1], actor, action, outcome,
      departure,
      harm: harms.get(`${node}.${edges.length}`)?.map(at => texts[at]) });
  }
  return { totals: totals[sums], edges,
    locals: rest.slice(0, count).map(each => locals[each]) };
}

const path = [];
const here = () => stateAt(path.at(-1)?.to ?? 0);
const [news, world, choices, story] = [0, 1, 2, 3].map(() => make("div"));
const scenario = Object.assign(make("textarea"),
  { readOnly: true, rows: 8, ariaLabel: "The run as a scenario" });
const undo = button("Undo", () => change(() => path.pop()));
const restart = button("Start again", () => change(() => path.splice(0)));
const place = make("span", "place");

function drawNews() {
  const last = path.at(-1);
  if (!last) return [make("p", "", "Nothing has happened yet.")];
  const line = (className, text) => make("p", className, rich(text, names));
  const told = [make("p", "action", make("b", "", rich(last.action, names))),
    line("", last.outcome)];
  const first = path.findIndex(edge => edge.harm);
  if (first < 0) return told;
  // The faulty rule is given away only once the player has made use of it.
  const departures = path.slice(0, first + 1).flatMap((edge, i) =>
    edge.departure ? [`At step ${i + 1}, ${edge.departure}`] : []);
  return [...told, make("div", "verdict violated",
    [...path[first].harm, ...departures.slice(-3)]
      .map(text => line("", text)))];
}

function drawWorld(state) {
  const purses = new Map(state.locals.map(({ purse }, i) => [i + 1, purse]));
  const sent = state.locals.flatMap(local => local.sent);
  return [drawTotals(state.totals, stateAt(0).totals),
    drawPurses(purses, names, path.at(-1)?.actor),
    make("h3", "", "Messages that you have seen"),
    sent.length === 0 ? make("p", "", "None yet.") : make("ul", "ether",
      sent.map(each => make("li", "", rich(texts[each], names))))];
}

function drawChoices(state) {
  if (state.edges.length === 0) {
    return [make("p", "end", path.some(edge => edge.harm)
      ? "The world ends here, since the harm has been done. "
      : "The world ends here: no move within its bounds changes anything. ",
    "Undo, or start again.")];
  }
  return state.locals.map(({ purse }, i) => make("div", "moves",
    make("h3", "", plain(`To \u2068${i + 1}\u2069`, names)),
    state.edges.filter(edge => edge.actor === i + 1).map(edge =>
      button(plain(edge.action, names), () => change(() => path.push(edge)))),
    make("p", "aside", purse.next_seq < data.max_seq ||
      state.edges.some(edge => edge.actor === i + 1 && edge.departure) ? ""
      : "This purse has used all the sequence numbers of this world.")));
}

function draw() {
  const state = here();
  news.replaceChildren(...drawNews());
  world.replaceChildren(...drawWorld(state));
  choices.replaceChildren(...drawChoices(state));
  story.replaceChildren(make("ol", "", path.map(edge => make("li", "",
    make("b", "", rich(edge.action, names)), make("br"),
    rich(edge.outcome, names)))));
  scenario.value = data.scenario + path.map(edge =>
    `${make("p", "", plain(edge.action, names)).textContent}\n`).join("");
  undo.disabled = restart.disabled = path.length === 0;
  place.textContent = `${path.length} move${path.length === 1 ? "" : "s"}; ` +
    `sum ${sumOf(state.totals)}`;
}

// The button that had the focus may be gone, so the keyboard gets another.
function change(edit) {
  edit();
  draw();
  history.replaceState(null, "", `#${path.map(edge => edge.choice).join(".")}`);
  const focus = document.activeElement;
  if (focus !== document.body && !focus.disabled) return;
  (choices.querySelector("button") ?? undo).focus({ preventScroll: true });
}

function followAddress() {
  for (const choice of location.hash.match(/\d+/g) ?? []) {
    const edge = here().edges[choice];
    if (!edge) return;
    path.push(edge);
  }
}

function copyRun(event) {
  scenario.select();
  event.target.textContent =
    document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  setTimeout(() => { event.target.textContent = "Copy the run"; }, 2000);
}

document.title = data.title;
document.querySelector("main").append(
  make("h1", "", data.title,
    data.variant ? [": variant ", make("bdi", "", data.variant)] : ""),
  make("p", "", "You are the ",
    term("terminal", sentenceOf("terminal", "Words")),
    " between these cards. You cannot forge their messages, but you can " +
    "start payments, and deliver any message late, twice or to the wrong " +
    "card. ", make("b", "", "Can you change the sum of the money in purses, " +
    "in transit and lost?")),
  make("p", "aside", rich(`An honest payment is ${data.honest_payment}. A ` +
    "start names the other purse, the value and the other purse's next " +
    "number. Only moves that change something have a button: if you cannot " +
    "deliver a message, that purse would refuse it. "),
  make("span", "on-screen", "Choose any word with a dotted line under it to " +
    "see what it means.")));
news.setAttribute("aria-live", "polite");
choices.className = "choices";
section("Your move", make("div", "controls", undo, restart, place),
  make("div", "run", choices, make("div", "panel", news, world)));
section("Your run", story, make("div", "on-screen", scenario,
  button("Copy the run", copyRun), make("p", "aside",
    "Save it in a file, and run ", make("code", "", data.replay), ".")));
section("Where this world ends", make("p", "bounds", data.limits, " It has ",
  `${grouped(states.length)} states, and the page holds them all.`),
make("p", "aside", rich(data.flags)),
make("details", "", make("summary", "", "Can it be done here?"),
  make("p", "answer", data.shortest_harm === null
    ? "No. No run within these bounds creates money, makes it vanish or " +
      "sends it to the wrong purse. A larger world may have one."
    : `Yes. Harm can be done in ${data.shortest_harm} moves.`),
  make("p", "", data.change
    ? ["What this variant changes: ", ...rich(data.change)] : "")));
followAddress();
draw();
