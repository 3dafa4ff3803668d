"use strict";
// Every text in the data is somebody's, so it enters the page only through text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const colors = new Map(Object.entries(data.colors));
const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withSwatch(label) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = colors.get(label);
  return [swatch, label];
}

// Tables

function summaryCell(text, column, index) {
  if (index === 0) return element("td", {}, ...withSwatch(text));
  const [figure, margin] = text.trim().split("±");
  const cell = element("td", { className: column.numeric ? "numeric" : "" }, figure);
  if (["cost ratio", "spilling"].includes(column.heading))
    cell.append(" ", element("span", { className: "margin" }, margin ? `±${margin}` : ""));
  return cell;
}

function showTables({ columns, sections, notes, latex }) {
  const heading = (column) => element("th", { className: column.numeric ? "numeric" : "" }, column.heading);
  for (const { title, rows } of sections)
    byId("summary").append(element("tbody", {},
      element("tr", { className: "group" }, element("th", { colSpan: columns.length }, title)),
      element("tr", { className: "headings" }, ...columns.map(heading)),
      ...rows.map((row) => element("tr", {}, ...row.map((text, c) => summaryCell(text, columns[c], c))))));
  byId("notes").append(...notes.map((note) => element("p", {}, note)));
  byId("latex").textContent = latex;
}

// Plots. As images, they can run nothing and can be saved as they are.

function showPlots() {
  for (const { title, caption, svg } of data.plots) {
    const image = element("img", { alt: title, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    image.style.maxWidth = `${1.1 * /viewBox="0 0 (\d+)/.exec(svg)[1]}px`;
    byId("figures").append(element("figure", {},
      element("figcaption", {}, element("h3", {}, title), element("p", { className: "faint" }, caption)), image));
  }
  byId("plot-error").hidden = !data.plotError;
  byId("plot-error").textContent = data.plotError ? `There are no plots: ${data.plotError}` : "";
}

// Functions

const PAGE = 25;
const number = (decimals) => (value) =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
const listColumns = [
  { key: "function" },
  { key: "target" },
  { key: "allocator" },
  { key: "instructions", format: number(0) },
  { key: "spills", format: number(0) },
  { key: "reloads", format: number(0) },
  { key: "moves", format: number(0) },
  { key: "cost", format: number(1) },
  { key: "reference", format: number(1) },
  { key: "ratio", format: number(3) },
];
const view = { key: "ratio", descending: true, limit: PAGE };

// A failure has no figures, and sorts as the greatest.
function compareEntries(a, b) {
  const [x, y] = [a[view.key] ?? Infinity, b[view.key] ?? Infinity];
  const order = typeof x === "string" ? x.localeCompare(y) : (x > y) - (x < y);
  return view.descending ? -order : order;
}

function listCell(entry, { key, format }) {
  if (key === "allocator") return element("td", {}, ...withSwatch(entry.allocator));
  if (!format) return element("td", { className: key === "function" ? "name" : "" }, entry[key]);
  const cell = element("td", { className: "numeric" }, key in entry ? format(entry[key]) : "");
  if (key === "ratio") {
    cell.classList.add(entry.ratio < 1 ? "good" : "bad");
    cell.append(entry.status ?? "");
  }
  return cell;
}

function listEntry(entry) {
  const detail = element("td", { colSpan: listColumns.length }, element("code", {}, entry.command));
  if (entry.reason) detail.prepend(element("div", { className: "bad" }, entry.reason));
  return element("tbody", {},
    element("tr", {}, ...listColumns.map((column) => listCell(entry, column))),
    element("tr", { className: "detail" }, detail));
}

function showList() {
  const chosen = (entry) => ["target", "allocator"].every((key) => ["", entry[key]].includes(byId(key).value));
  const entries = data.functions.filter(chosen).sort(compareEntries);
  const list = byId("list");
  list.replaceChildren(list.tHead, ...entries.slice(0, view.limit).map(listEntry));
  for (const heading of list.tHead.querySelectorAll("th"))
    heading.setAttribute("aria-sort", heading.dataset.key !== view.key ? "none" : view.descending ? "descending" : "ascending");
  byId("shown").textContent = `${Math.min(view.limit, entries.length)} of ${entries.length}`;
  byId("more").hidden = entries.length <= view.limit;
}

function sortingHeading({ key, format }) {
  const heading = element("th", { className: format ? "numeric" : "" }, element("button", {}, key));
  heading.dataset.key = key;
  heading.addEventListener("click", () => {
    view.descending = view.key === key ? !view.descending : Boolean(format);
    view.key = key;
    showList();
  });
  return heading;
}

function setUpList() {
  byId("most").textContent = data.mostListed;
  byId("list").tHead.append(element("tr", { className: "headings" }, ...listColumns.map(sortingHeading)));
  for (const key of ["target", "allocator"]) {
    for (const value of new Set(data.functions.map((entry) => entry[key])))
      byId(key).append(element("option", { value }, value));
    byId(key).addEventListener("change", showList);
  }
  byId("more").addEventListener("click", () => {
    view.limit += 4 * PAGE;
    showList();
  });
  showList();
}

showTables(data.table);
showPlots();
setUpList();
