// The page to play on: a guide, the moves, and what the last one did.
/* global data, make, grouped, section, button, term, rich, plain, prose,
   sentenceOf, nameTerm, drawPurses, drawTotals, sumOf, showDefinitions, stateAt,
   messagesAlong, pathFor, addressOf, guidedMove */

const { names } = data;
let path = [];
let beforeRestart = [];
let complaint = "";

const here = () => stateAt(path.at(-1)?.to ?? 0);
const nameOf = number => plain(`\u2068${number}\u2069`, names);
const line = (className, text) => make("p", className, rich(text, names));
const [news, verdict, guide, world, messages, choices, story] =
  ["news", "", "guide", "", "", "choices", ""].map(each => make("div", each));
const scenario = Object.assign(make("textarea"),
  { readOnly: true, rows: 8, ariaLabel: "The run as a scenario" });
const place = make("span", "place");

// A move redraws the page, so a second click or a held key would land on
// whatever has come to be there. The focus goes where no key makes a move,
// unless the keyboard is on a button that stays.
function actionButton(label, nextPath) {
  const element = button(label, event => {
    if (event.detail <= 1) {
      const next = nextPath();
      history.pushState(null, "", `#${addressOf(next)}`);
      show(next);
    }
    if (event.detail > 0 || !element.isConnected || element.disabled) {
      news.focus({ preventScroll: true });
    }
  });
  element.onkeydown = event => event.repeat && event.key === "Enter"
    ? event.preventDefault() : null;
  return element;
}

function moveButton(label, move) {
  const element = actionButton(label, () => [...path, move]);
  element.dataset.move = element.title =
    make("p", "", plain(move.action, names)).textContent;
  return element;
}

const undo = actionButton("Undo",
  () => path.length > 0 ? path.slice(0, -1) : beforeRestart);
const restart = actionButton("Start again", () => {
  beforeRestart = path;
  return [];
});

function drawNews() {
  const last = path.at(-1);
  const told = last
    ? [make("p", "action", make("b", "", rich(last.action, names))),
      line(last.isFutile ? "inconclusive" : "", last.outcome)]
    : [make("p", "", beforeRestart.length > 0
      ? "You have started again. Undo brings your run back."
      : "Nothing has happened yet.")];
  const harm = path.find(move => move.harm)?.harm;
  return [make("p", "violated", complaint), ...told,
    harm ? line("violated", harm[0]) : ""];
}

// The faulty rule is given away only once the player has made use of it.
function drawHarm() {
  const first = path.findIndex(move => move.harm);
  if (first < 0) return "";
  const departures = path.slice(0, first + 1).flatMap((move, i) =>
    move.departure ? [`At step ${i + 1}, ${move.departure}`] : []);
  return make("div", "verdict violated",
    [...path[first].harm, ...departures.slice(-3)].map(text => line("", text)));
}

function drawGuide(state) {
  const done = guidedMove(path);
  if (done < 0 || data.guide.length === 0) return [];
  if (done === data.guide.length) {
    return [make("h3", "", "You have made a payment"), make("p", "",
      "Now try to cheat. Give a card one of the messages below a second " +
      "time, or give it to the other card. Then begin a new payment, or " +
      "break one off half-way, and try the old messages again.")];
  }
  const next = state.moves[data.guide[done]];
  return [
    make("h3", "", `A first payment: move ${done + 1} of ${data.guide.length}`),
    make("p", "", make("b", "", next.operation), ": ",
      prose(sentenceOf(next.operation, "Own", "Operations"))),
    moveButton(plain(next.action, names), next)];
}

function drawMessage(message, state) {
  const moves = state.moves.filter(move => move.message === message);
  const taker = move => move.byIssuer ? "the issuer" : nameOf(move.actor);
  const isAlone = move => moves.filter(each =>
    each.actor === move.actor && each.byIssuer === move.byIssuer).length === 1;
  moves.sort((a, b) => a.byIssuer - b.byIssuer || a.actor - b.actor);
  const isForCards = moves.some(move => !move.byIssuer);
  return make("li", "", make("span", "message", rich(message, names)), " ",
    moves.map(move => moveButton(isAlone(move)
      ? ["Give to ", taker(move)].flat() : plain(move.action, names), move)),
    isForCards || !state.goesOn ? ""
      : make("span", "aside", "No card has an operation that takes this."));
}

function drawMessages(state) {
  const seen = messagesAlong(path);
  return [make("h3", "", "Messages that you have seen, oldest first"),
    seen.length === 0 ? make("p", "", "None yet.")
      : make("ol", "ether", seen.map(each => drawMessage(each, state)))];
}

// The moves that take no message, under the words for their operations.
function drawMoves(heading, moves, note) {
  const operations = [...new Set(moves.map(move => move.operation))];
  return make("div", "moves", make("h3", "", heading),
    operations.flatMap(operation => [
      make("p", "operation", nameTerm(operation, "Operations")),
      ...moves.filter(move => move.operation === operation).map(
        move => moveButton(plain(move.action, names), move))]),
    make("p", "aside", note));
}

function drawChoices(state) {
  if (!state.goesOn) {
    return [make("p", "end", path.some(move => move.harm)
      ? "The world ends here, since the harm has been done. "
      : "The world ends here: no move within its bounds changes anything. ",
    "Undo, or start again.")];
  }
  const own = state.moves.filter(move => !move.message);
  const ofIssuer = own.filter(move => move.byIssuer);
  const cards = state.locals.map(({ purse }, i) => {
    const moves = own.filter(move => move.actor === i + 1 && !move.byIssuer);
    const isSpent = purse.next_seq >= data.max_seq &&
      !moves.some(move => move.departure);
    return drawMoves(["Tell ", nameOf(i + 1)].flat(), moves, isSpent
      ? "This purse has used all the sequence numbers of this world." : "");
  });
  return ofIssuer.length === 0 ? cards
    : [...cards, drawMoves("Tell the issuer", ofIssuer, "")];
}

function show(next, trouble = "") {
  [path, complaint] = [next, trouble];
  if (path.length > 0) beforeRestart = [];
  const state = here();
  const purses = new Map(state.locals.map(({ purse }, i) => [i + 1, purse]));
  news.replaceChildren(...drawNews());
  verdict.replaceChildren(drawHarm());
  guide.replaceChildren(...drawGuide(state));
  world.replaceChildren(drawPurses(purses, names, path.at(-1)?.actor),
    drawTotals(state.totals, stateAt(0).totals));
  messages.replaceChildren(...drawMessages(state));
  choices.replaceChildren(...drawChoices(state));
  story.replaceChildren(make("ol", "", path.map(move => make("li", "",
    make("b", "", rich(move.action, names)), make("br"),
    rich(move.outcome, names)))));
  scenario.value = data.scenario + path.map(move =>
    `${make("p", "", plain(move.action, names)).textContent}\n`).join("");
  restart.disabled = path.length === 0;
  undo.disabled = path.length === 0 && beforeRestart.length === 0;
  place.textContent = `${path.length} move${path.length === 1 ? "" : "s"}; ` +
    `sum ${sumOf(state.totals)}`;
}

function followAddress() {
  const address = location.hash.slice(1);
  const found = pathFor(address);
  show(found, addressOf(found) === address ? ""
    : `The address has no move ${found.length + 1} that fits this page, so ` +
      "its run stops before that.");
}

function copyRun(event) {
  scenario.select();
  event.target.textContent =
    document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  setTimeout(() => { event.target.textContent = "Copy the run"; }, 2000);
}

function showIntroduction() {
  document.title = data.title;
  document.querySelector("main").append(
    make("h1", "", data.title,
      data.variant ? [": variant ", make("bdi", "", data.variant)] : ""),
    make("p", "", "Mondex moves money between two smartcards with no bank on " +
      "the line. You are the ", nameTerm("terminal", "Words"),
    " between them. You cannot forge their messages, but you can start " +
      "payments, and deliver any message late, twice or to the wrong card. ",
    make("b", "", "Can you change the sum of the money in purses, in transit " +
      "and lost?")),
    make("p", "", data.variant
      ? "These cards do not follow the real purse's rules, so perhaps you can. "
      : "These cards are the real purse, and it is proved that you cannot. " +
        "Try all the same, and see what stops you. ",
    make("span", "on-screen", "Choose any word with ",
      term("a dotted line", "Such a word has a meaning, which appears here."),
      " under it to see what it means.")));
}

function showBounds() {
  section("Where this world ends", make("p", "bounds", data.limits, " It has ",
    `${grouped(data.states.length)} states, and the page holds them all. A ` +
    "move that needs no message has a button only if it changes something."),
  make("p", "aside", rich(data.flags)),
  make("details", "", make("summary", "", "Can it be done here?"),
    make("p", "answer", data.shortest_harm === null
      ? "No. No run within these bounds creates money, makes it vanish or " +
        "sends it to the wrong purse. A larger world may have one."
      : `Yes. Harm can be done in ${data.shortest_harm} moves.`),
    make("p", "", data.change
      ? ["What this variant changes: ", ...rich(data.change)] : "")));
}

showIntroduction();
news.setAttribute("aria-live", "polite");
news.tabIndex = -1;
section("Your move",
  make("div", "top", make("div", "controls", undo, restart, place), news),
  verdict,
  make("div", "run", make("div", "options", guide, messages, choices),
    make("div", "panel", world)));
section("Your run", story, make("div", "on-screen", scenario,
  button("Copy the run", copyRun), make("p", "aside",
    "Save it in a file, and run ", make("code", "", data.replay), ".")));
showBounds();
addEventListener("hashchange", followAddress);
followAddress();
showDefinitions();
