// Puts text on the page, with the glossary at hand for each word of it.
/* exported data, make, row, grouped, section, button, term, rich, plain, prose,
   sentenceOf, nameTerm, explain, defineWordsOf, showDefinitions */

const data = JSON.parse(document.getElementById("data").textContent);

// Children that are strings become text nodes. Nothing here parses markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat());
  return element;
}

function row(cellTag, cells, className) {
  return make("tr", className, cells.map(cell => make(cellTag, "", cell)));
}

function grouped(count) {
  return count.toLocaleString("en");
}

function section(title, ...children) {
  const element = make("section", "", make("h2", "", title), ...children);
  document.querySelector("main").append(element);
  return element;
}

function button(label, onclick) {
  return Object.assign(make("button", "", label), { onclick });
}

const PHRASES = ["in purses", "in transit", "real purse", "protocol's table",
  "passed its number", "passed their numbers", "accounted for", "ledger",
  "both domains", "MAC", "tags", "slots"];
const PHRASE = new RegExp(`\\b(${PHRASES.join("|")})\\b`);

// The docs put code in backquotes.
function prose(text) {
  return text.split("`").flatMap((part, i) => i % 2 ? make("code", "", part)
    : part.split(PHRASE).map(
      (each, j) => j % 2 ? nameTerm(each, "Words") : each));
}

// The sentence for a word, from the first of these tables that has it.
function sentenceOf(word, ...tables) {
  for (const table of tables) {
    const found = new Map(Object.entries(data.glossary[table] ?? {})).get(word);
    if (found) return found;
  }
  return "";
}

// One bar at the foot of the screen shows the last thing that was looked up.
const lookup = make("aside", "lookup");
lookup.setAttribute("aria-live", "polite");
document.body.append(lookup);
document.addEventListener("keydown", event => {
  if (event.key === "Escape") lookup.replaceChildren();
});

function explain(heading, ...sentence) {
  lookup.replaceChildren(
    make("p", "", make("b", "", heading), " ", ...sentence),
    button("Close", () => lookup.replaceChildren()));
}

// The bar must not cover the word that it explains.
function keepAboveLookup(element) {
  if (!element.isConnected) return;
  const covered = element.getBoundingClientRect().bottom + 40 -
    lookup.getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, covered);
}

// A word that can be clicked, tapped or reached with Tab to learn its meaning.
// It is not a <button>, since those cannot wrap within a sentence.
function term(content, sentence) {
  if (sentence.length === 0) return content;
  const element = make("span", "term", content);
  element.tabIndex = 0;
  element.setAttribute("role", "button");
  const copies = parts => [parts].flat().map(
    each => each instanceof Node ? each.cloneNode(true) : each);
  element.onclick = event => {
    event.stopPropagation();
    explain([...copies(content), ":"],
      typeof sentence === "string" ? prose(sentence) : copies(sentence));
    keepAboveLookup(element);
  };
  element.onkeydown = event => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    element.onclick(event);
  };
  return element;
}

// Each name that the page has shown, with its sentences.
const shown = new Map();

// A protocol's own sentence for a name comes before any of ours.
function nameTerm(word, ...tables) {
  const sentence = sentenceOf(word, "Own", ...tables);
  if (sentence) shown.set(word, (shown.get(word) ?? new Set()).add(sentence));
  return term(word, sentence);
}

// Paper has no look-up, so the page ends with all that it would have said. The
// sentences show further names, which the loop then comes to.
function showDefinitions() {
  const list = make("dl", "definitions");
  const fill = () => {
    const entries = [];
    for (const [word, sentences] of shown) {
      entries.push([make("dt", "", word),
        ...[...sentences].map(each => make("dd", "", prose(each)))]);
    }
    const key = ([word]) => word.textContent.replace(/^-+/, "");
    entries.sort((a, b) => key(a).localeCompare(key(b), "en"));
    list.replaceChildren(...entries.map(entry => make("div", "", entry)));
  };
  const details = make("details", "",
    make("summary", "", "Every word that this page uses"), list);
  details.ontoggle = fill;
  addEventListener("beforeprint", fill);
  nameTerm("payment", "Words");
  fill();
  section("Definitions", details);
}

// A browser prints only the parts that are open.
let closedOnScreen = [];
addEventListener("beforeprint", () => {
  closedOnScreen = [...document.querySelectorAll("details:not([open])")];
  for (const each of closedOnScreen) each.open = !each.querySelector(".answer");
});
addEventListener("afterprint", () => {
  for (const each of closedOnScreen) each.open = false;
});

// In a run's texts a purse's name is its number between two marks that no
// user's file can hold. <bdi> keeps a right-to-left name from moving the rest.
const NAME = /\u2068(\d+)\u2069/;

function plain(text, names) {
  return text.split(NAME).map(
    (part, i) => i % 2 ? make("bdi", "", names[part] ?? part) : part);
}

const PARTY = "(\\u2068\\d+\\u2069|\\w+)";
const PAYMENT = new RegExp(`${PARTY}>${PARTY}:(\\d+)@(\\d+),(\\d+)`);
const TOKEN = new RegExp([PAYMENT.source, NAME.source,
  ...PHRASES.filter(each => each.includes(" ")),
  "[\\w-]+(?:/[\\w-]+/[\\w-]+)?"].join("|"), "g");

function paymentTerm(text, names) {
  const [, payer, payee, value, payerSeq, payeeSeq] = PAYMENT.exec(text);
  return term(plain(text, names), plain(
    `a payment of ${value} from ${payer} to ${payee}. It has the payer's ` +
    `sequence number ${payerSeq} and the payee's ${payeeSeq}, which tell it ` +
    "from every other payment between them.", names));
}

// Some of these are everyday words too, and are explained only as headings.
const EVERYDAY = ["next", "balance", "payment", "purse", "status",
  "variant"];

function propertyTerm(name) {
  const [level, , property] = name.split("/");
  const tables = ["Properties", "Invariants", "Intermediate invariants"];
  nameTerm(property, ...tables);
  nameTerm(level, "Levels");
  return term(name, [sentenceOf(property, "Own", ...tables),
    `Level \`${level}\`:`, sentenceOf(level, "Levels")].join(" "));
}

// A refusal comes in brackets after "refused", and may be spelt like another
// word.
function wordTerm(word, names, before) {
  if (PAYMENT.test(word)) return paymentTerm(word, names);
  if (NAME.test(word)) return plain(word, names);
  if (word.includes("/")) return propertyTerm(word);
  if (/(refused|refuses that) \($/.test(before)) {
    return nameTerm(word, "Refusals");
  }
  const element = nameTerm(word, "Statuses", "Operations", "Bounds", "Words",
    ...word.includes("-") ? ["Refusals", "Properties", "Invariants"] : []);
  return EVERYDAY.includes(word) ? word : element;
}

// The text, with each payment, property and word of the protocol as a term.
function rich(text, names = {}) {
  const parts = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(TOKEN)) {
    parts.push(text.slice(done, index),
      wordTerm(word, names, text.slice(Math.max(index - 14, 0), index)));
    done = index + word.length;
  }
  return [...parts, text.slice(done)].flat();
}

// A text that only paper shows has no terms, but needs its definitions.
function defineWordsOf(text) {
  rich(text);
}
