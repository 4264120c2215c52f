"use strict";
// The address holds the state, as #PLACE?FILTERS, so that a link and Back both restore what was shown.
document.body.classList.add("scripted");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const findings = all("#finding-table > tbody");
const controls = all("[data-filter]");
const moved = new Map(Object.entries(JSON.parse(document.body.dataset.moved)));
const openAtFirst = new Set(all(".group[open]"));
let linked = null;

function address() {
  const [place, query] = location.hash.slice(1).split(/\?(.*)/);
  return { place, filters: new URLSearchParams(query) };
}

function hashOf(place, filters) {
  return `#${place}${String(filters) && `?${filters}`}`;
}

function go(place, filters, { scroll = false, replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", hashOf(place, filters));
  show(scroll);
}

function matches(finding, filters) {
  const text = (finding.rows[0].textContent + finding.querySelector("dl").textContent).toLowerCase();
  const words = (filters.get("q") ?? "").toLowerCase().split(/\s+/);
  const fits = (key) => !filters.get(key) || finding.dataset[key] === filters.get(key);
  return (
    (!filters.get("status") || finding.dataset.status.split(" ").includes(filters.get("status"))) &&
    ["rank", "kind", "target", "component"].every(fits) &&
    words.every((word) => text.includes(word))
  );
}

function setOpen(finding, open) {
  finding?.classList.toggle("opened", open);
  finding?.querySelector(".open").setAttribute("aria-expanded", open);
}

function followLink(place) {
  const id = place.startsWith("f-") ? place.slice(2) : null;
  const finding = id === null ? null : byId(`f-${moved.get(id) ?? id}`);
  const notice = byId("notice");
  notice.hidden = id === null || finding?.id === place;
  notice.textContent = finding ? `${id} is now part of ${moved.get(id)}.` : `This report has no finding with the id ${id}.`;
  finding?.querySelector(".detail td").prepend(notice);
  if (!finding) byId("findings").querySelector(".bar").after(notice);
  return finding;
}

function showFindings(filters) {
  const asksForKnown = ["status", "q", "component"].some((key) => filters.get(key));
  let folded = 0;
  for (const finding of findings) {
    const fits = matches(finding, filters);
    const folds = fits && "known" in finding.dataset && !asksForKnown && finding !== linked;
    finding.hidden = !fits || folds;
    folded += folds;
  }
  const shown = findings.filter((one) => !one.hidden).length;
  byId("shown").value = `${shown} of ${findings.length}`;
  byId("finding-table").parentElement.hidden = !shown;
  byId("no-match").hidden = shown + folded > 0;
  byId("folded").hidden = !folded;
  byId("folded").textContent = `Show ${folded} known finding${folded === 1 ? "" : "s"}`;
}

function showPasses(word) {
  for (const group of all(".group")) {
    const rows = all(".by-pass tbody tr", group);
    for (const row of rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(word);
    group.hidden = Boolean(word) && rows.every((row) => row.hidden);
    if (word !== (group.dataset.word ?? "")) group.open = Boolean(word) || openAtFirst.has(group);
    group.dataset.word = word;
  }
  byId("no-pass").hidden = !word || all("#passes .group").some((group) => !group.hidden);
}

function show(scroll) {
  const { place, filters } = address();
  for (const control of controls) {
    const value = filters.get(control.dataset.filter) ?? "";
    if (control.value !== value) control.value = value;
    if (control.value !== value) control.add(new Option(value, value, false, true)); // from another night's report
  }
  const finding = followLink(place);
  if (finding && !matches(finding, filters)) return go(place, "", { scroll, replace: true });
  if (scroll && finding !== linked) setOpen(linked, false);
  setOpen((linked = finding), true);
  if (findings.length) showFindings(filters);
  showPasses((filters.get("pass") ?? "").trim().toLowerCase());
  if (scroll) (finding ?? byId(place.startsWith("f-") ? "findings" : place))?.scrollIntoView();
}

function setFilter(key, value, place, isTyping = false) {
  const { filters } = address();
  const replace = isTyping && filters.has(key);
  if (value) filters.set(key, value);
  else filters.delete(key);
  go(place, filters, { replace });
}

function toggle(finding) {
  const open = !finding.classList.contains("opened");
  setOpen(finding, open);
  if (open || finding === linked) go(open ? finding.id : "findings", address().filters);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const grouped = table.classList.contains("grouped");
  const numeric = heading.classList.contains("n");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of all("thead th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const keyed = [...(grouped ? table.tBodies : table.tBodies[0].rows)].map((item) => {
    const cell = (grouped ? item.rows[0] : item).cells[heading.cellIndex];
    const text = cell.dataset.order ?? cell.textContent;
    return { item, key: numeric ? parseFloat(text.replaceAll(",", "")) : text.toLowerCase() };
  });
  keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0) * (descending ? -1 : 1));
  for (const { item } of keyed) (grouped ? table : table.tBodies[0]).append(item);
}

async function copy(button) {
  const script = button.closest("figure").querySelector("pre");
  try {
    await navigator.clipboard.writeText(script.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard interface.
    getSelection().selectAllChildren(script);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const heading = target.closest(".sortable thead th");
  const link = target.closest('a[href^="#"]');
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    const [place, query] = link.getAttribute("href").slice(1).split("?");
    go(place, query ?? address().filters, { scroll: true });
    (linked?.querySelector(".open") ?? byId(place))?.focus({ preventScroll: true });
  } else if (heading) sortBy(heading);
  else if (target.closest(".head")) toggle(target.closest("tbody"));
  else if (target.matches(".copy")) copy(target);
  else if (target.matches("#folded")) setFilter("status", "all", "findings");
});

document.addEventListener("mouseover", ({ target }) => {
  if (!target.matches(".heat tbody td")) return;
  const feature = target.closest("table").tHead.rows[0].cells[target.cellIndex].textContent;
  target.title = `${target.parentElement.cells[0].textContent} with ${feature}: ${target.textContent} checks`;
});

for (const control of controls) {
  const place = control.closest("section").id;
  control.addEventListener("input", () => setFilter(control.dataset.filter, control.value, place, control.type === "search"));
}
addEventListener("popstate", () => show(true));
addEventListener("pageshow", () => show(false));
show(true);
