// The register file, the allocator's own lists and cost vectors, and the value in focus.

const MOST_COST_ROWS = 12;
const heading = (...parts) => html("h3", {}, ...parts);
const aside = (text) => html("span", { class: "legend" }, text);

// From each unit to the values that hold it: at the cursor, and in a small function elsewhere too.
function findHolders(view) {
  const [from, to] = [2 * view.cursor, 2 * view.cursor + 2];
  const holders = new Map();
  for (const value of liveValues) {
    if (!isSmall && !overlaps(values[value].ranges, from, to)) continue;
    for (const piece of view.state.piecesOf(value)) {
      const here = piece.from < to && from < piece.to;
      if (piece.home === MEMORY || !(here || isSmall)) continue;
      for (const unit of registers[piece.home].units) {
        if (!holders.has(unit)) holders.set(unit, new Map());
        const known = holders.get(unit);
        if (here || !known.has(value)) known.set(value, { here, home: piece.home });
      }
    }
  }
  return holders;
}

const holdersOf = (holders, reg) => new Map(registers[reg].units.flatMap((unit) => [...(holders.get(unit) ?? [])]));

// Of a large file only the registers that hold a value at the cursor, a wide one as one cell.
function occupiedCells(holders, file) {
  const stays = file.cells.flatMap(({ reg }) => [...holdersOf(holders, reg).values()]);
  return [...new Set(stays.filter(({ here }) => here).map(({ home }) => home))].map((reg) => ({ reg, blocked: [] }));
}

function registerCell(view, holders, { reg, blocked }, withOthers) {
  const { name } = registers[reg];
  const held = holdersOf(holders, reg);
  const isHeld = [...held.values()].some(({ here }) => here);
  const isTaken = !isHeld && overlaps(blocked, 2 * view.cursor, 2 * view.cursor + 2);
  return html("div", { class: classes("cell", held.has(view.focus) && "focus") },
    html("b", { style: `background: ${tintOf(reg)}` }, name),
    [...held].filter(([, { here }]) => here || withOthers)
      .map(([value, { here, home }]) => chip(view, value, !here && "elsewhere", [home])),
    isTaken ? html("span", { class: "faint", title: "The code itself holds or clobbers it" }, "taken") : null);
}

function registerParts(view) {
  const holders = findHolders(view);
  return files.flatMap((file) => {
    const [few, many] = [file.cells.length <= 6, file.cells.length > 16];
    const name = files.length === 1 ? "Registers" : `Registers: ${file.name}`;
    const cells = many ? occupiedCells(holders, file) : file.cells;
    const which = !many ? "" : cells.length ? "those in use " : "none in use ";
    return [
      heading(name, aside(`${which}at instruction ${view.cursor}`)),
      html("div", { class: classes("cells", few && "few") }, cells.map((cell) => registerCell(view, holders, cell, few))),
    ];
  });
}

function listParts(view) {
  return [...view.state.lists].map(([name, list]) => {
    const row = chips(view, [...list], heading(name));
    if (!list.size || isSetAside(name)) row.append(html("span", { class: "faint" }, list.size ? "← top" : "–"));
    return row;
  });
}

function costRow(view, note) {
  const least = Math.min(...note.costs.map((cost) => cost ?? Infinity));
  const isNew = note.decision === view.step - 1 && note.before;
  return html("tr", {}, html("td", {}, chip(view, note.value)), note.costs.map((cost, option) => {
    const changed = isNew && note.before[option] !== cost;
    return html("td", {
      class: classes(cost === least && "least", changed && "changed"),
      title: changed ? `was ${numberText(note.before[option])}` : undefined,
    }, numberText(cost));
  }));
}

// Of many vectors: the one in focus, those that this step changed, and then its neighbours'.
function costParts(view) {
  const { costs } = view.state;
  if (!costs.size) return [];
  let notes = [...costs.values()];
  if (notes.length > MOST_COST_ROWS) {
    const changed = notes.filter((note) => note.decision === view.step - 1).map((note) => note.value);
    const wanted = new Set([view.focus, ...changed, ...(neighbors[view.focus] ?? []), ...costs.keys()]);
    notes = [...wanted].filter((value) => costs.has(value)).slice(0, MOST_COST_ROWS).map((value) => costs.get(value));
  }
  const tables = new Map(); // one for each set of options
  for (const note of notes) {
    const key = note.regs.join();
    const names = ["", ...note.regs.map(homeName), "mem"];
    if (!tables.has(key)) tables.set(key, html("table", {}, html("tr", { class: "faint" }, names.map((name) => html("th", {}, name)))));
    tables.get(key).append(costRow(view, note));
  }
  const share = notes.length < costs.size ? `${notes.length} of ${costs.size}` : "";
  return [heading("Cost vectors", aside(share)), html("div", {}, [...tables.values()])];
}

function detailParts(view) {
  const { focus, state } = view;
  if (focus === NONE) return [];
  const value = values[focus];
  const homes = state.homesOf(focus).map(homeName).join(" and ");
  const leader = state.leaderOf(focus);
  const facts = [
    `class ${value.class}`,
    `spill cost ${numberText(value.cost)}`,
    leader !== focus && `merged into ${values[leader].name}`,
    homes && `in ${homes}`,
  ];
  const title = heading(counted(neighbors[focus].length, "neighbour"));
  return [heading(value.name, aside(facts.filter(Boolean).join(" · "))), graph && chips(view, neighbors[focus], title)];
}
