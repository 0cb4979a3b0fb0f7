// Walks the explorer's graph. Every move, state and sentence is looked up in
// it: no script knows a rule of the protocol.
/* global data */
/* exported stateAt, messagesAlong, pathFor, addressOf, guidedMove */

const harms = new Map(data.harms);

function moveOf([actor, byIssuer, ...lines]) {
  const [operation, message, action, outcome, departure] =
    lines.map(each => data.texts[each]);
  return { actor, byIssuer, operation, message, action, outcome, departure };
}

// A state is its totals, its purses' local states, and then each of its moves
// with the state that it leads to. The deliveries that would change nothing are
// listed with each purse instead, and lead back to the same state.
function stateAt(node) {
  const [sums, ...rest] = data.states[node];
  const count = Object.keys(data.names).length;
  const locals = rest.slice(0, count).map(each => data.locals[each]);
  const sent = locals.flatMap(local => local.sent);
  const moves = [];
  for (let i = count; i < rest.length; i += 2) {
    const harm = harms.get(`${node}.${moves.length}`);
    moves.push({ ...moveOf(data.moves[rest[i]]), to: rest[i + 1],
      harm: harm?.map(at => data.texts[at]) });
  }
  const goesOn = moves.length > 0;
  for (const { futile } of goesOn ? locals : []) {
    for (const index of sent.flatMap(each => futile[each] ?? [])) {
      const move = moveOf(data.futile_moves[index]);
      if (!moves.some(each => each.action === move.action)) {
        moves.push({ ...move, to: node, isFutile: true });
      }
    }
  }
  return { totals: data.totals[sums], locals, goesOn,
    sent: sent.map(each => data.texts[each]),
    moves: moves.map((move, choice) => ({ ...move, choice })) };
}

// The oldest comes first.
function messagesAlong(path) {
  return [...new Set(path.flatMap(move => stateAt(move.to).sent))];
}

function addressOf(path) {
  return path.map(move => move.choice).join(".");
}

// It goes as far as the address makes sense.
function pathFor(address) {
  const path = [];
  for (const choice of address === "" ? [] : address.split(".")) {
    const { moves } = stateAt(path.at(-1)?.to ?? 0);
    if (!/^\d+$/.test(choice) || !moves[choice]) break;
    path.push(moves[choice]);
  }
  return path;
}

// How many moves of the honest payment have been made, or -1 if the run has
// left it. A move that changed nothing does not count.
function guidedMove(path) {
  const made = path.filter(move => !move.isFutile);
  return made.every((move, i) => move.choice === data.guide[i])
    ? made.length : -1;
}
