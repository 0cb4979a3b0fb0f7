// Draws a proof's obligations as grids of operations by properties.
/* global make, nameTerm, rich, prose, sentenceOf, explain */
/* exported drawProof */

const SIGNS = { holds: "✓", violated: "✗", inconclusive: "?" };
const MEANINGS = { holds: "proved", violated: "refuted",
  inconclusive: "undecided" };

const STATEMENTS = ["Properties", "Invariants", "Intermediate invariants"];

function statementOf(property) {
  return sentenceOf(property, "Own", ...STATEMENTS);
}

// A line of a counterexample is a heading of eight columns, and then its text.
function partsOf(explanation) {
  let heading = "";
  return explanation.map(line => {
    const headed = /^(\w+ +| {8})/.exec(line)?.[0].length === 8;
    heading = headed ? line.slice(0, 8).trim() || heading : "";
    return { line, heading, text: headed ? line.slice(8) : line };
  });
}

// Marks what the property is false of, and within that what the step changed.
function markedLines(explanation) {
  const parts = partsOf(explanation);
  const subject = parts.find(part => part.heading === "false")?.text.slice(3);
  const about = (heading, part) =>
    part.heading === heading && part.text.startsWith(`${subject}: `);
  const facts = part => part.text.slice(subject.length + 2).split(", ");
  const before = parts.filter(part => about("before", part)).flatMap(facts);
  const marked = parts.some(part => about("after", part));
  return parts.map(part => {
    const { line, heading } = part;
    if (about("after", part)) {
      return make("mark", "", rich(line.slice(0, subject.length + 10)),
        facts(part).flatMap((fact, i) => [i ? ", " : "",
          make(before.includes(fact) ? "span" : "strong", "", rich(fact))]));
    }
    const fallback = !marked &&
      (heading === "step" || /^card +\S+:/.test(line));
    return make(fallback ? "mark" : "div", "", rich(line));
  });
}

function drawFailure({ name, verdict, explanation }) {
  const [level, , property] = name.split("/");
  const real = level === "firmware" || verdict !== "violated" ||
    explanation?.length === 1;
  return make("div", "failure",
    make("h3", "", rich(name), ` is ${MEANINGS[verdict]}`),
    make("p", verdict, verdict === "violated" ? "This is false below: "
      : "This was not decided: ", prose(statementOf(property) || property)),
    make("pre", "", markedLines(explanation ??
      ["Another failure stopped the proof before it came to this."])),
    make("p", "aside", real ? "" : "The first state meets the invariants, " +
      "but a run need not be able to reach it."));
}

function drawCell(obligation, brokenInRun, failures) {
  if (!obligation) return make("td");
  const { name, verdict } = obligation;
  const starred = verdict === "holds" && brokenInRun.has(name);
  const cell = make("td", verdict, SIGNS[verdict] + (starred ? "*" : ""));
  cell.title = cell.ariaLabel = `${name}: ${verdict}`;
  cell.tabIndex = verdict === "holds" ? -1 : 0;
  cell.onclick = () => {
    explain(`${name} is ${MEANINGS[verdict]}.`,
      prose(statementOf(name.split("/")[2])), starred
        ? " The run breaks it, but only after it has broken an invariant."
        : "");
    for (const [each, failure] of failures) {
      failure.classList.toggle("chosen", each === name);
    }
    failures.get(name)?.scrollIntoView({ block: "nearest" });
  };
  return cell;
}

// Tab stops once in a grid and at each failure. The arrow keys reach the rest.
function moveInGrid(event) {
  const cell = event.target.closest("td, th");
  if (!cell) return;
  if (event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    return (cell.querySelector(".term") ?? cell).click();
  }
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0],
    ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  if (down === undefined) return;
  event.preventDefault();
  const { rows } = event.currentTarget;
  for (let far = 1; far < 100; ++far) {
    const next = rows[cell.parentNode.rowIndex + far * down]
      ?.cells[cell.cellIndex + far * right];
    const target = next?.title ? next : next?.querySelector(".term");
    if (target) return target.focus();
  }
}

function drawGrid(obligations, brokenInRun, failures) {
  const named = new Map(obligations.map(each => [each.name, each]));
  const [[level], operations, properties] = [0, 1, 2].map(index =>
    [...new Set(obligations.map(each => each.name.split("/")[index]))]);
  const head = (word, ...tables) => make("th", "", nameTerm(word, ...tables));
  const grid = make("table", "grid",
    make("tr", "", make("th"),
      properties.map(each => head(each, ...STATEMENTS))),
    operations.map(operation => make("tr", "",
      head(operation, "Operations", "Other rows"),
      properties.map(each => drawCell(
        named.get(`${level}/${operation}/${each}`), brokenInRun, failures)))));
  for (const each of grid.querySelectorAll(".term")) each.tabIndex = -1;
  grid.querySelector("td[title]").tabIndex = 0;
  grid.onkeydown = moveInGrid;
  return make("div", "scroll", grid);
}

function drawLevel(level, obligations, brokenInRun, open) {
  const failed = obligations.filter(each => each.verdict !== "holds");
  const failures = new Map(failed.map(each => [each.name, drawFailure(each)]));
  failures.get((failed.find(each => each.explanation) ?? failed[0])?.name)
    ?.classList.add("chosen");
  const proved = obligations.length - failed.length;
  const details = make("details", "",
    make("summary", "", `${level}: ${proved} of ${obligations.length} proved`),
    make("p", "aside", prose(sentenceOf(level, "Levels"))),
    drawGrid(obligations, brokenInRun, failures), [...failures.values()]);
  details.open = open || failed.length > 0;
  return details;
}

// `brokenInRun` has the names of the properties that the page's run breaks.
function drawProof(obligations, brokenInRun = new Set()) {
  const levelOf = each => each.name.split("/")[0];
  const levels = [...new Set(obligations.map(levelOf))];
  const starred = obligations.some(
    each => each.verdict === "holds" && brokenInRun.has(each.name));
  return [
    make("p", "aside", "Each cell is one ",
      nameTerm("obligation", "Words"),
      ": ✓ proved, ✗ refuted, ? undecided. Choose a cell to read it, or " +
      "to see its counterexample."),
    make("p", "starred", starred ? "The run breaks the cells marked ✓*, " +
      "though they are proved. The proof of a step assumes that every " +
      "invariant held before it, and by then the run had already broken one."
      : ""),
    levels.map((level, i) => drawLevel(level,
      obligations.filter(each => levelOf(each) === level), brokenInRun,
      i === 0))].flat();
}
