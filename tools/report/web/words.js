// Puts text on the page, with the glossary at hand for each word of it.
/* exported data, make, row, grouped, section, button, term, rich, plain, prose,
   sentenceOf, explain */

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

// The docs put code in backquotes.
function prose(text) {
  return text.split("`").map(
    (part, i) => i % 2 ? make("code", "", part) : part);
}

// The sentence for a word, from the first of these tables that has it.
function sentenceOf(word, ...tables) {
  for (const table of tables) {
    const found = new Map(Object.entries(data.glossary[table])).get(word);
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
  };
  element.onkeydown = event => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    element.onclick(event);
  };
  return element;
}

// In a run's texts a purse's name is its number between two marks that no
// user's file can hold. <bdi> keeps a right-to-left name from moving the rest.
const NAME = /\u2068(\d+)\u2069/;

function plain(text, names) {
  return text.split(NAME).map(
    (part, i) => i % 2 ? make("bdi", "", names[part] ?? part) : part);
}

const PARTY = "(\\u2068\\d+\\u2069|\\w+)";
const PAYMENT = new RegExp(`${PARTY}>${PARTY}:(\\d+)@(\\d+),(\\d+)`);
const PHRASES = ["in purses", "in transit", "real purse"];
const TOKEN = new RegExp([PAYMENT.source, NAME.source, ...PHRASES,
  "[\\w-]+(?:/[\\w-]+/[\\w-]+)?"].join("|"), "g");

function paymentTerm(text, names) {
  const [, payer, payee, value, payerSeq, payeeSeq] = PAYMENT.exec(text);
  return term(plain(text, names), plain(
    `a payment of ${value} from ${payer} to ${payee}. It has the payer's ` +
    `sequence number ${payerSeq} and the payee's ${payeeSeq}, which tell it ` +
    "from every other payment between them.", names));
}

// Some of these are everyday words too, and are explained only as headings.
const EVERYDAY = ["next", "balance", "payment", "purse", "status", "read",
  "waiting", "archive", "variant", "run", "step"];

function wordTerm(word, names) {
  if (PAYMENT.test(word)) return paymentTerm(word, names);
  if (NAME.test(word)) return plain(word, names);
  const [level, , property] = word.split("/");
  if (property) {
    return term(word, [sentenceOf(property, "Properties",
      "Invariants", "Intermediate invariants"),
    `Level \`${level}\`:`, sentenceOf(level, "Levels")].join(" "));
  }
  if (EVERYDAY.includes(word)) return word;
  return term(word,
    sentenceOf(word, "Statuses", "Operations", "Refusals", "Bounds", "Words"));
}

// The text, with each payment, property and word of the protocol as a term.
function rich(text, names = {}) {
  const parts = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(TOKEN)) {
    parts.push(text.slice(done, index), wordTerm(word, names));
    done = index + word.length;
  }
  return [...parts, text.slice(done)].flat();
}
