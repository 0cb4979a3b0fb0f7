// Draws a run as a sequence diagram that can be stepped through. Position 0 is
// the start, and n is after the nth step.
/* global make, grouped, section, button, term, rich, plain, defineWordsOf,
   drawPurses, drawTotals */
/* exported showRuns */

// A longer run is drawn, and printed, this many steps at a time.
const WINDOW = 1000;

function drawArrow({ label, ...ends }, run) {
  const [from, to] = [ends.from, ends.to].map(end => run.busy.indexOf(end));
  const line = make("div", from === to ? "" : "line");
  const percent = count => `${100 * count / run.busy.length}%`;
  line.style.marginLeft = percent(Math.min(from, to) + 0.5);
  line.style.width = percent(Math.abs(to - from));
  return make("div", from > to ? "arrow back" : "arrow",
    make("div", "label", plain(label, run.names)), line);
}

// The screen has the outcome beside the diagram, and paper has it within.
function drawStep(run, number) {
  const step = run.steps[number - 1];
  [step.action, step.outcome, ...step.alarms].forEach(defineWordsOf);
  const alarms = step.alarms.map((alarm, i) =>
    make("div", i === 0 ? "violated label" : "label on-paper",
      plain(alarm, run.names)));
  return make("div", step.refused ? "step refused" : "step",
    make("span", "number", `${number}`),
    step.arrows.map(arrow => drawArrow(arrow, run)),
    make("div", "label on-paper", plain(step.outcome, run.names),
      ` (totals ${step.totals.join(" + ")})`), alarms);
}

// A step has its actor's purse only as far as it has changed.
function pursesAt(run, position) {
  const purses = new Map(run.purses.map(({ name, purse }) => [name, purse]));
  for (const { actor, purse } of run.steps.slice(0, position)) {
    if (purse) purses.set(actor, { ...purses.get(actor), ...purse });
  }
  return purses;
}

// In a crowd, the purse that has changed could be far down the table.
function actorFirst(purses, actor) {
  return purses.size <= 3 || !purses.has(actor)
    ? purses : new Map([[actor, purses.get(actor)], ...purses]);
}

function drawState(run, position) {
  const step = run.steps[position - 1] ??
    { ...run, action: "At first", outcome: "" };
  const text = (className, line) => make("p", className, rich(line, run.names));
  return [
    make("p", "action", make("b", "", rich(step.action, run.names))),
    text("", step.outcome),
    ...(step.departure ? [text("inconclusive", step.departure)] : []),
    drawTotals(step.totals, run.totals),
    drawPurses(actorFirst(pursesAt(run, position), step.actor), run.names,
      step.purse ? step.actor : null),
    ...step.alarms.map(alarm => text("violated alarm", alarm))];
}

class RunView {
  constructor(given, onMove) {
    // Only the terminal's lane and those that some arrow reaches are drawn.
    const ends = given.steps.map(step => step.arrows[0].to);
    const busy = [...new Set([0, ...ends])].sort((a, b) => a - b);
    Object.assign(this, { run: { ...given, busy }, onMove, position: 0 });
    this.diagram = make("div", "diagram");
    this.diagram.style.setProperty("--lanes", busy.length);
    const longest = Math.max(...Object.values(given.names).map(
      name => name.length));
    this.diagram.style.setProperty("--letters", Math.min(longest, 16));
    this.state = make("div", "panel on-screen");
    this.note = make("p", "window");
    this.place = make("span", "place");
    this.back = button("Back", () => this.move(this.position - 1));
    this.next = button("Next", () => this.move(this.position + 1));
    this.slider = Object.assign(make("input"), { type: "range",
      max: given.steps.length, ariaLabel: "Step",
      oninput: () => this.move(Number(this.slider.value)) });
    const isWide = busy.length * Math.min(longest, 16) > 48;
    this.section = section(given.title,
      make("p", "aside limits", "Each purse has ", rich(given.limits), "."),
      make("div", "controls", this.back, this.next, this.slider, this.place),
      this.note,
      make("div", isWide ? "run wide" : "run", this.diagram, this.state));
    this.section.tabIndex = -1;
    this.section.onkeydown = event => this.stepByKey(event);
    this.drawEnds();
  }

  // Paper cannot be stepped through, so it gets the first state and the last.
  drawEnds() {
    const { run } = this;
    const end = (title, position) => make("div", "panel on-paper",
      make("h3", "", title),
      drawTotals((run.steps[position - 1] ?? run).totals, run.totals),
      drawPurses(pursesAt(run, position), run.names, null));
    const ends = [end("At first", 0),
      end(`After step ${run.steps.length}, the last`, run.steps.length)];
    addEventListener("beforeprint", () => {
      this.note.before(ends[0]);
      this.section.append(ends[1]);
    });
    addEventListener("afterprint", () => ends.forEach(each => each.remove()));
  }

  stepByKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.defaultPrevented || event.altKey || event.metaKey ||
      event.target.matches("input")) return;
    event.preventDefault();
    this.move(this.position + by);
  }

  move(position) {
    const hadFocus = this.section.contains(document.activeElement);
    this.go(position);
    this.onMove(this);
    // What had the focus may now be gone or disabled.
    const focus = document.activeElement;
    if (hadFocus && (focus.disabled || !this.section.contains(focus))) {
      this.section.focus({ preventScroll: true });
    }
  }

  go(wanted) {
    const { run } = this;
    const position = Math.min(Math.max(wanted, 0), run.steps.length);
    this.position = this.slider.value = position;
    this.back.disabled = position === 0;
    this.next.disabled = position === run.steps.length;
    this.place.textContent = `step ${position} of ${run.steps.length}`;
    this.state.replaceChildren(...drawState(run, position));
    const first = Math.floor(Math.max(position - 1, 0) / WINDOW) * WINDOW + 1;
    if (first !== this.first) this.drawWindow(first);
    this.rows.forEach((element, i) => {
      element.classList.toggle("current", first + i === position);
      element.classList.toggle("later", position > 0 && first + i > position);
    });
    this.scrollTo(this.rows[position - first]);
  }

  drawWindow(first) {
    const { run } = this;
    const last = Math.min(first + WINDOW - 1, run.steps.length);
    this.first = first;
    this.rows = [];
    for (let number = first; number <= last; ++number) {
      this.rows.push(Object.assign(drawStep(run, number),
        { onclick: () => this.move(number) }));
    }
    const lanes = run.busy.map(lane => make("b", "", term(
      plain(run.lanes[lane], run.names), run.roles[lane])));
    const lifelines = run.busy.map(() => make("span"));
    const cell = (part, content) =>
      make(part, "", make("tr", "", make("td", "", content)));
    this.diagram.replaceChildren(make("table", "",
      cell("thead", make("div", "lanes", lanes)),
      cell("tbody", make("div", "steps", make("div", "lifelines", lifelines),
        this.rows))));
    if (run.steps.length <= WINDOW) return;
    const jump = (label, to) => Object.assign(
      button(label, () => this.move(to)),
      { disabled: to < 1 || to > run.steps.length });
    this.note.replaceChildren(`Only steps ${grouped(first)} to ` +
      `${grouped(last)} of ${grouped(run.steps.length)} are drawn here. `,
    jump("Earlier steps", first - 1), jump("Later steps", last + 1));
  }

  // Only the diagram scrolls, so that the page stays where the reader put it.
  scrollTo(current) {
    const { diagram } = this;
    if (!current) return diagram.scrollTo(0, 0);
    const box = diagram.getBoundingClientRect();
    const step = current.getBoundingClientRect();
    const top = diagram.querySelector("thead").getBoundingClientRect().bottom;
    const below = Math.max(step.bottom - (box.top + diagram.clientHeight), 0);
    diagram.scrollTop += Math.min(below, step.top - top);
    const line = current.querySelector(".line")?.getBoundingClientRect();
    if (line) diagram.scrollLeft += line.right + 40 - box.right;
  }
}

// The address keeps the run and the step, for a reload or a link to find.
function showRuns(runs) {
  const views = runs.map((run, i) => new RunView(run, view =>
    history.replaceState(null, "", `#run=${i + 1}&step=${view.position}`)));
  const followAddress = () => {
    const saved = new URLSearchParams(location.hash.slice(1));
    const view = views[Number(saved.get("run") ?? 1) - 1];
    if (!saved.has("step") || !view) return;
    view.go(parseInt(saved.get("step")) || 0);
    view.section.focus();
  };
  for (const view of views) view.go(view.run.worst_step);
  addEventListener("hashchange", followAddress);
  addEventListener("load", followAddress);
}
