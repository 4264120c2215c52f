"use strict";
document.body.classList.add("scripted");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const findings = all("#finding-table > tbody");
const choices = all("#findings select");
const search = document.getElementById("search");

function sortBy(heading) {
  const table = heading.closest("table");
  const grouped = table.classList.contains("grouped");
  const numeric = heading.classList.contains("n");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of all("thead th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const keyed = [...(grouped ? table.tBodies : table.tBodies[0].rows)].map((item) => {
    const text = (grouped ? item.rows[0] : item).cells[heading.cellIndex].textContent;
    return { item, key: numeric ? parseFloat(text.replaceAll(",", "")) : text.toLowerCase() };
  });
  keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0) * (descending ? -1 : 1));
  for (const { item } of keyed) (grouped ? table : table.tBodies[0]).append(item);
}

function filterFindings() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const finding of findings) {
    const text = (finding.rows[0].textContent + finding.querySelector("dl").textContent).toLowerCase();
    const chosen = choices.every((choice) => !choice.value || finding.dataset[choice.dataset.key] === choice.value);
    finding.hidden = !(chosen && words.every((word) => text.includes(word)));
  }
  document.getElementById("shown").value = `${findings.filter((one) => !one.hidden).length} of ${findings.length}`;
}

function setOpen(finding, open) {
  finding.classList.toggle("opened", open);
  finding.querySelector(".open").setAttribute("aria-expanded", open);
}

function openLinked() {
  const finding = findings.find((one) => `#${one.id}` === location.hash);
  if (!finding) return;
  finding.hidden = false;
  setOpen(finding, true);
  finding.scrollIntoView({ block: "nearest" });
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

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".sortable thead th");
  const finding = target.closest(".head")?.parentElement;
  if (heading) sortBy(heading);
  else if (finding) setOpen(finding, !finding.classList.contains("opened"));
  else if (target.matches(".copy")) copy(target);
});

document.addEventListener("mouseover", ({ target }) => {
  if (!target.matches(".heat tbody td")) return;
  const feature = target.closest("table").tHead.rows[0].cells[target.cellIndex].textContent;
  target.title = `${target.parentElement.cells[0].textContent} with ${feature}: ${target.textContent} checks`;
});

document.getElementById("pass-search").addEventListener("input", ({ target }) => {
  const word = target.value.trim().toLowerCase();
  for (const row of all(".by-pass tbody tr")) row.hidden = !row.cells[0].textContent.toLowerCase().includes(word);
});

if (search) {
  for (const control of [search, ...choices]) control.addEventListener("input", filterFindings);
  filterFindings();
}
addEventListener("hashchange", openLinked);
openLinked();
