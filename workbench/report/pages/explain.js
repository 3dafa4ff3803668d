// Stepping and selecting. Each allocator has its own step; the selected value is shared.

const LOG_REACH = 60; // decisions listed on either side of the current one
let selected = NONE;
let active;

function measuresText({ cost, spills, reloads, moves, remats, saved }) {
  return `It has ${counted(spills, "spill")}, ${counted(reloads, "reload")}, ${counted(moves, "move")}, ` +
    `${counted(remats, "recomputation")} and ${counted(saved, "saved register")}, and costs ${cost.toFixed(1)}.`;
}

// The start and the result are told as if they were decisions.
function eventAt(story, step) {
  const plain = { value: NONE, other: NONE, at: NONE };
  if (step === 0) {
    const silence = story.silent ? " It reports no decisions, so the steps are the placements of its answer." : "";
    const summary = story.summary ? `${story.label}: ${story.summary}.` : "";
    const size = `${counted(liveValues.length, "value")} in ${counted(code.length, "instruction")}.`;
    return { ...plain, headline: "start", reason: `${size} ${summary}${silence}` };
  }
  if (step < story.lastStep) return story.decisions[step - 1];
  if (story.status === "ok") {
    return { ...plain, headline: "result", reason: `The checker accepts the allocation. ${measuresText(story.measures)}` };
  }
  const culprit = Number(/instruction (\d+)/.exec(story.reason)?.[1] ?? code.length);
  const at = culprit < code.length ? 2 * culprit : NONE;
  return { ...plain, action: "fault", headline: story.status, reason: story.reason, at };
}

// Where a value has most rivals, within some points: the place that best explains its fate.
function tightestPoint({ value, from = 0, to = Infinity }) {
  let best = NONE;
  const pressure = files[values[value]?.file]?.pressure;
  for (const range of values[value]?.ranges ?? []) {
    for (let point = Math.max(range[0], from); point < Math.min(range[1], to); point++) {
      if (best === NONE || pressure[point >> 1] > pressure[best >> 1]) best = point;
    }
  }
  return best;
}

class View {
  constructor(story) {
    this.story = story;
    this.root = document.getElementById("story").content.firstElementChild.cloneNode(true);
    document.querySelector("main").append(this.root);
    this.chart = new Chart(this.part(".chart"));
    this.graph = new GraphPanel(this.part(".graph"));
    this.cursor = 0;

    const isRight = story.status === "ok";
    this.part("h2").textContent = story.label;
    this.part(".verdict").textContent = isRight ? `cost ${story.measures.cost.toFixed(1)}` : story.status;
    this.part(".verdict").classList.add(isRight ? "good" : "bad");
    this.part(".listing").textContent = story.listing ?? "";
    this.part(".show-listing").disabled = story.listing === null;
    this.part(".slider").max = story.lastStep;
    this.listen();
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  listen() {
    const on = (selector, type, action) => this.part(selector).addEventListener(type, action);
    on(".first", "click", () => this.go(0));
    on(".back", "click", () => this.go(this.step - 1));
    on(".forward", "click", () => this.go(this.step + 1));
    on(".last", "click", () => this.go(Infinity));
    on(".slider", "input", (event) => this.go(Number(event.target.value)));
    on(".show-chart", "click", () => this.showListing(false));
    on(".show-listing", "click", () => this.showListing(true));
    this.root.addEventListener("focusin", () => activate(this));
    this.root.addEventListener("click", (event) => {
      activate(this);
      const { value, instruction, step } = event.target.closest("[data-value], [data-instruction], [data-step]")?.dataset ?? {};
      if (value) select(Number(value) === selected ? NONE : Number(value));
      else if (instruction) moveCursor(Number(instruction));
      else if (step) this.go(Number(step));
    });
  }

  showListing(shown) {
    this.part(".listing").hidden = !shown;
    this.part(".chart").hidden = shown;
    this.part(".show-listing").setAttribute("aria-pressed", shown);
    this.part(".show-chart").setAttribute("aria-pressed", !shown);
    this.draw();
  }

  get focus() {
    return selected === NONE ? this.event.value : selected;
  }

  go(step) {
    this.step = Math.max(0, Math.min(step, this.story.lastStep));
    this.state = stateAt(this.story, this.step);
    this.event = eventAt(this.story, this.step);
    const point = this.event.at === NONE ? tightestPoint(this.event) : this.event.at;
    if (point !== NONE) this.cursor = point >> 1;
    this.chart.reveal(this.cursor);
    this.draw();
    rememberPlace();
  }

  // Goes to the nearest decision in a direction that passes a test, if there is one.
  seek(direction, isWanted) {
    const { decisions } = this.story;
    for (let d = this.step - 1 + direction; d >= 0 && d < decisions.length; d += direction) {
      if (isWanted(decisions[d])) return this.go(d + 1);
    }
  }

  drawControls() {
    const { step, event, story } = this;
    this.part(".slider").value = step;
    this.part(".position").textContent = step === story.lastStep ? "result" : `${step} of ${story.decisions.length}`;
    // A button that was really disabled would swallow the keys while it had the focus.
    this.part(".first").ariaDisabled = this.part(".back").ariaDisabled = step === 0;
    this.part(".last").ariaDisabled = this.part(".forward").ariaDisabled = step === story.lastStep;
    this.part(".decision").className = classes("decision", event.action);
    this.part(".headline").textContent = event.headline.replace(" -> ", " → ");
    this.part(".reason").textContent = event.reason;
  }

  drawLog() {
    const list = this.part(".log ol");
    list.replaceChildren();
    const last = Math.min(this.step + LOG_REACH, this.story.lastStep);
    for (let step = Math.max(this.step - LOG_REACH, 0); step <= last; step++) {
      const { headline, reason, value, other } = eventAt(this.story, step);
      const isAbout = selected !== NONE && [value, other].includes(selected);
      list.append(html("li", {
        class: classes(step === this.step && "current", step > this.step && "future", isAbout && "about"),
        title: reason,
        "data-step": step,
      }, html("span", {}, step % this.story.lastStep ? String(step) : ""),
      html("code", {}, headline.replace(" -> ", " → ")), ` ${reason}`));
    }
    list.scrollTop = list.querySelector(".current").offsetTop - list.clientHeight / 2;
  }

  draw() {
    this.drawControls();
    this.chart.draw(this);
    this.graph.draw(this);
    const parts = { ".registers": registerParts, ".lists": listParts, ".costs": costParts, ".details": detailParts };
    for (const [selector, partsOf] of Object.entries(parts)) {
      this.part(selector).replaceChildren(...partsOf(this).filter(Boolean));
    }
    this.drawLog();
  }
}

function activate(view) {
  active = view;
  for (const other of views) other.root.classList.toggle("active", other === view);
}

function moveCursor(instruction) {
  for (const view of views) {
    view.cursor = Math.max(0, Math.min(instruction, code.length - 1));
    view.chart.reveal(view.cursor);
    view.draw();
  }
}

function select(value) {
  selected = value;
  for (const view of views) {
    const { from, to } = view.chart;
    const isOutOfSight = value !== NONE && values[value].ranges.length && !overlaps(values[value].ranges, from, to);
    if (isOutOfSight) view.chart.reveal(view.cursor = tightestPoint({ value }) >> 1);
    view.chart.wantsFocusInSight = true;
    view.draw();
  }
  rememberPlace();
}

const valueNamed = (name) => values.findIndex((value) => value.name === name || value.name === `%${name}`);

// The address keeps the steps and the selection, so that a link can point at one decision.
// Browsers limit how often it may change.
let rememberTimer;
function rememberPlace() {
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(() => {
    const name = selected === NONE ? "" : `&value=${encodeURIComponent(values[selected].name.replace(/^%/, ""))}`;
    history.replaceState(null, "", `#step=${views.map((view) => view.step).join(",")}${name}`);
  }, 300);
}

// Unless the address says otherwise, a faulty allocation opens at its fault.
function recallPlace() {
  const place = new URLSearchParams(location.hash.slice(1));
  const steps = place.get("step")?.split(",") ?? [];
  views.forEach((view, index) => {
    const step = steps[index] ?? (view.story.status === "ok" ? "0" : "end");
    view.go(step === "end" ? Infinity : parseInt(step, 10) || 0);
  });
  select(place.has("value") ? valueNamed(place.get("value")) : NONE);
}

function seekFocus(view, direction) {
  const { focus } = view;
  view.seek(direction, ({ value, other }) => focus !== NONE && (value === focus || other === focus));
}

const STEPPING_KEYS = {
  arrowright: (view) => view.go(view.step + 1),
  arrowleft: (view) => view.go(view.step - 1),
  pagedown: (view) => view.go(view.step + 10),
  pageup: (view) => view.go(view.step - 10),
  home: (view) => view.go(0),
  end: (view) => view.go(Infinity),
  s: (view) => view.seek(1, ({ action }) => action === "spill"),
  r: (view) => view.seek(1, ({ action }) => action === "restart"),
  n: (view) => seekFocus(view, 1),
  p: (view) => seekFocus(view, -1),
};
const OTHER_KEYS = {
  arrowdown: () => moveCursor(active.cursor + 1),
  arrowup: () => moveCursor(active.cursor - 1),
  escape: () => select(NONE),
  1: () => activate(views[0]),
  2: () => activate(views.at(-1)),
  "/": () => finder.focus(),
};

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches(".listing")) return;
  if (event.target === finder) {
    if (key === "enter" || key === "escape") finder.blur();
    return;
  }
  if (STEPPING_KEYS[key]) (event.shiftKey ? views : [active]).forEach(STEPPING_KEYS[key]);
  else if (OTHER_KEYS[key]) OTHER_KEYS[key]();
  else return;
  event.preventDefault();
}

document.querySelector("main").className = classes(stories.length > 1 && "pair", !isSmall && "large");
document.getElementById("pair-keys").hidden = stories.length === 1;
const finder = document.getElementById("find");
const views = stories.map((story) => new View(story));
finder.addEventListener("input", () => {
  select(valueNamed(finder.value.trim()));
  finder.setAttribute("aria-invalid", selected === NONE);
});
document.addEventListener("keydown", onKey);
addEventListener("resize", () => views.forEach((view) => view.draw()));
addEventListener("hashchange", recallPlace);
activate(views[0]);
recallPlace();
