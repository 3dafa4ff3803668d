// The data that story_page.c wrote, and an allocator's state after any number of its decisions.
// Points are as in function.h: instruction i reads at 2i and writes at 2i + 1.

const NONE = -1;
const MEMORY = -2;
const data = JSON.parse(document.getElementById("data").textContent);
const { values, registers, files, graph, stories } = data;
const code = data.blocks.flatMap((block) => block.code);
const liveValues = [...values.keys()].filter((value) => values[value].ranges.length);
const endOf = (to) => (to === NONE ? Infinity : to);

for (const story of stories) {
  story.decisions = story.decisions.map(([action, value, other, reg, from, to, at, headline, reason]) => (
    { action, value, other, reg, from: endOf(from), to: endOf(to), at, headline, reason }));
  story.notes = story.notes.map(([decision, value, list, regs, costs]) => ({ decision, value, list, regs, costs }));
  story.listNames = [...new Set(story.notes.map((note) => note.list))].filter((name) => name !== null);
  story.lastStep = story.decisions.length + 1; // step 0 is the start, and this one the result
}

const neighbors = values.map(() => []);
graph?.earlier.forEach((others, value) => {
  for (const other of others) {
    neighbors[value].push(other);
    neighbors[other].push(value);
  }
});

const overlaps = (ranges, from, to) => ranges.some((range) => range[0] < to && from < range[1]);

class State {
  constructor(listNames) {
    this.lists = new Map(listNames.map((name) => [name, new Set()])); // each in the order of joining
    this.forget();
  }

  forget() {
    this.stays = new Map(); // from a value to its disjoint {from, to, home}: a register or MEMORY
    this.members = new Map(); // from a value to those merged into it
    this.leaders = new Map();
    this.listOf = new Map();
    this.costs = new Map(); // from a value to its latest note, and the one before
    for (const list of this.lists.values()) list.clear();
  }

  place(value, from, to, home) {
    if (from >= to) return;
    const stays = [{ from, to, home }];
    for (const stay of this.stays.get(value) ?? []) {
      if (stay.from < from) stays.push({ ...stay, to: Math.min(stay.to, from) });
      if (stay.to > to) stays.push({ ...stay, from: Math.max(stay.from, to) });
    }
    this.stays.set(value, stays);
  }

  // A spilled value has a node for each use, so a member remembers which of them it joined.
  placeWithMembers(value, from, to, home) {
    this.place(value, from, to, home);
    for (const member of this.members.get(value) ?? []) {
      if (member.from < to && from < member.to) this.placeWithMembers(member.value, 0, Infinity, home);
    }
  }

  leaderOf(value) {
    while (this.leaders.has(value)) value = this.leaders.get(value);
    return value;
  }

  merge({ value, other, from, to }) {
    if (other === NONE || this.leaders.has(other) || this.leaderOf(value) === other) return;
    if (this.stays.get(other)?.some((stay) => stay.home === MEMORY)) return;
    this.leaders.set(other, value);
    this.members.set(value, [...(this.members.get(value) ?? []), { value: other, from, to }]);
  }

  decide(decision) {
    const { action, value, reg, from, to } = decision;
    if (action === "restart") this.forget();
    else if (value === NONE) return;
    else if (action === "assign" && reg !== NONE) this.placeWithMembers(value, from, to, reg);
    else if (action === "spill") this.placeWithMembers(value, from, to, MEMORY);
    else if (action === "coalesce") this.merge(decision);
  }

  note(note) {
    if (note.costs) {
      this.costs.set(note.value, { ...note, before: this.costs.get(note.value)?.costs });
      return;
    }
    this.lists.get(this.listOf.get(note.value))?.delete(note.value);
    this.listOf.set(note.value, note.list);
    this.lists.get(note.list)?.add(note.value);
  }

  // The result is the allocator's real answer, whatever its decisions said.
  finish(story) {
    this.forget();
    this.lists.clear();
    if (story.status === "failed") return;
    for (const value of liveValues) this.place(value, 0, Infinity, MEMORY);
    const byEnd = [...story.placements].sort((a, b) => (a[3] >>> 0) - (b[3] >>> 0));
    for (const [value, reg, from, to] of byEnd) this.place(value, endOf(from), endOf(to), reg);
  }

  // The stays of a value, cut to its live ranges, in order.
  piecesOf(value) {
    const pieces = [];
    for (const stay of this.stays.get(value) ?? []) {
      for (const [from, to] of values[value].ranges) {
        if (stay.from < to && from < stay.to) {
          pieces.push({ from: Math.max(from, stay.from), to: Math.min(to, stay.to), home: stay.home });
        }
      }
    }
    pieces.sort((a, b) => a.from - b.from);
    return pieces.reduce((joined, piece) => {
      const last = joined.at(-1);
      if (last?.to === piece.from && last.home === piece.home) last.to = piece.to;
      else joined.push(piece);
      return joined;
    }, []);
  }

  homesOf(value) {
    return [...new Set(this.piecesOf(value).map((piece) => piece.home))];
  }
}

// Replaying from the start takes milliseconds, and makes a step back the same as any other.
function stateAt(story, step) {
  const state = new State(story.listNames);
  if (step === story.lastStep) {
    state.finish(story);
    return state;
  }
  let next = 0;
  for (let d = NONE; d < step; d++) {
    if (d !== NONE) state.decide(story.decisions[d]);
    while (story.notes[next]?.decision === d) state.note(story.notes[next++]);
  }
  return state;
}
