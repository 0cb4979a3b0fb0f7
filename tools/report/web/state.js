// Draws the purses and the three totals at one point of a run.
/* global make, row, term, rich, plain, sentenceOf */
/* exported drawPurses, drawTotals, sumOf */

function heading(word) {
  return term(word, sentenceOf(word, "Words"));
}

// `purses` maps each name's number to its purse.
function drawPurses(purses, names, changed) {
  const columns = ["purse", "balance", "status", "next", "payment", "log"];
  const rows = [...purses].map(([number, purse]) => {
    const element = row("td", [plain(`\u2068${number}\u2069`, names),
      purse.balance, rich(purse.status), `${purse.next_seq}`,
      rich(purse.payment ?? "", names), rich(purse.log.join(" "), names)],
    number === changed ? "changed" : "");
    // On a phone each cell is a line of its own, and shows this label.
    columns.forEach((word, i) => { element.children[i].dataset.label = word; });
    return element;
  });
  return make("table", "purses", row("th", columns.map(heading)), rows);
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
