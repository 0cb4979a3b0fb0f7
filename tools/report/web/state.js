// Draws the purses and the three totals at one point of a run.
/* global make, row, nameTerm, rich, plain */
/* exported drawPurses, drawTotals, sumOf */

function heading(word) {
  const [, owner = "", name] = /^(issuer's )?(.*)/.exec(word);
  return make("span", "", owner, nameTerm(name, "Words"));
}

function fieldText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return [value ?? ""].flat().join(" ");
}

// Each field of a purse as its heading and its value. A protocol that has no
// statuses has no use for the rest of our fields while they are blank.
function fieldsOf(purse) {
  const { balance, status, next_seq: next, payment, log } = purse;
  const ours = Object.entries({ balance, status, next, payment, log });
  const own = Object.entries(purse.fields ?? {}).concat(
    Object.entries(purse.account ?? {}).map(
      ([word, value]) => [`issuer's ${word}`, value]));
  return [
    ...ours.map(([word, value]) => ({ word, value,
      isIdle: status === null && ["", "0"].includes(fieldText(value)) &&
        word !== "balance" })),
    ...own.map(([word, value]) => ({ word, value }))];
}

// `purses` maps each name's number to its purse.
function drawPurses(purses, names, changed) {
  const all = [...purses.values()].map(fieldsOf);
  const isShown = (field, i) => !all.every(each => each[i].isIdle);
  const columns = [{ word: "purse" }, ...all[0].filter(isShown)];
  const rows = [...purses.keys()].map((number, at) => {
    const element = row("td", [plain(`\u2068${number}\u2069`, names),
      ...all[at].filter(isShown).map(
        ({ value }) => rich(fieldText(value), names))],
    number === changed ? "changed" : "");
    // On a phone each cell is a line of its own, and shows this label.
    columns.forEach(({ word }, i) => {
      element.children[i].dataset.label = word;
    });
    return element;
  });
  return make("table", "purses",
    row("th", columns.map(({ word }) => heading(word))), rows);
}

function sumOf(totals) {
  return totals.reduce((sum, each) => sum + BigInt(each), 0n);
}

function drawTotals(totals, atFirst) {
  const [sum, first] = [sumOf(totals), sumOf(atFirst)];
  const difference =
    sum > first ? `${sum - first} more` : `${first - sum} less`;
  return make("div", "",
    make("table", "totals",
      row("th", ["in purses", "in transit", "lost"].map(heading)),
      row("td", totals)),
    make("p", sum === first ? "sum" : "sum violated",
      `${totals.join(" + ")} = ${sum}, `,
      sum === first ? "as at first" : `which is ${difference} than at first`));
}
