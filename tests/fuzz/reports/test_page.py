import base64
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from qfuzz.program.form import Data
from qfuzz.reports.page.render import Background, as_html
from qfuzz.reports.results import Results
from qfuzz.store import findings
from qfuzz.store.database import Store
from qfuzz.store.policy import Policy
from qfuzz.targets.laws.stored import law_settings

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)
# Uses the page as a reader would, and sends what it saw to the page around it.
READER = """
const one = (selector) => document.querySelector(selector);
const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
const listed = () => visible("#finding-table > tbody").map((finding) => finding.dataset.component);
const set = (key, value) => {
  Object.assign(one(`[data-filter=${key}]`), { value }).dispatchEvent(new Event("input"));
};
const moving = (act) => new Promise((done) => { addEventListener("popstate", done, { once: true }); act(); });
const box = (selector) => visible(selector)[0].getBoundingClientRect();
async function read() {
  const seen = { atFirst: [listed(), visible(".detail").length, one("#folded").innerText] };
  seen.dotsInTabOrder = [...document.querySelectorAll("#chart a")].map((dot) => dot.tabIndex >= 0);
  one("#folded").click();
  seen.unfolded = listed();
  one("#finding-table th:last-child button").click();
  seen.byHits = listed();
  one("h1 a").click();
  seen.headline = [one("h1").className, listed()];
  seen.counts = visible(".lead a").map((link) => (link.click(), [link.innerText, listed()]));
  set("status", "");
  set("q", "<B>x");
  visible(".open")[0].click();
  seen.opened = [location.hash, listed()];
  seen.detail = visible(".detail")[0].innerText;
  seen.overflow = Math.max(document.documentElement.scrollWidth, box(".copy").right, box(".said").right) - innerWidth;
  Object.defineProperty(navigator, "clipboard", { value: { writeText: async (text) => { seen.copied = text; } } });
  visible(".copy")[0].click();
  await moving(() => (location.hash = "#f-0ld?kind=crash"));
  seen.merged = [listed(), visible(".detail").length > 0, one("#notice").innerText, one("[data-filter=kind]").value];
  seen.afterIsBelow = box(".opened .after").top > box(".opened .before").bottom;
  await moving(() => history.back());
  seen.back = [one("[data-filter=q]").value, listed(), one("#notice").hidden];
  await moving(() => (location.hash = "#f-nothing"));
  seen.unknown = visible("#notice")[0].innerText;
  for (const group of document.querySelectorAll(".group")) group.open = false;
  set("pass", "ident");
  seen.passes = visible(".by-pass tbody th").map((cell) => cell.textContent);
  const table = one("#passes .scroll");
  table.scrollLeft = 1000;
  seen.nameInView = box("#passes tbody th").left >= 0;
  set("pass", "");
  seen.rows = Object.fromEntries([...one("#passes tbody").rows].map(({ cells }) =>
    [cells[0].textContent, [cells[1].textContent, cells[cells.length - 1].textContent]]));
  one("#passes tbody a").click();
  seen.blamed = listed();
  seen.injected = document.querySelectorAll("main b, main img, main script, a[href^=javascript]").length;
  seen.yield = [...one("#generators tbody tr").cells].map((cell) => cell.textContent);
  return seen;
}
addEventListener("message", () => read().catch((error) => error.stack).then((seen) => parent.postMessage(seen, "*")));
"""
# A headless window cannot be as narrow as a phone, but a frame can. The frames share a history, so they take turns.
FRAMES = """<title></title>
<iframe src="page.html" width="1280" height="800"></iframe><iframe src="page.html" width="400" height="800"></iframe>
<script>
const seen = [];
onload = () => frames[0].postMessage("read", "*");
onmessage = ({ data }) => {
  if (seen.push(data) < 2) frames[1].postMessage("read", "*");
  document.title = JSON.stringify(seen);
};
</script>"""


def read_in_chromium(page, folder):
    digest = base64.b64encode(hashlib.sha256(READER.encode()).digest()).decode()
    page = page.replace("script-src ", f"script-src 'sha256-{digest}' ", 1)
    (folder / "page.html").write_text(page.replace("</body>", f"<script>{READER}</script></body>"), encoding="utf-8")
    (folder / "frames.html").write_text(FRAMES)
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    command = [CHROMIUM, *flags, "--virtual-time-budget=600000", "--dump-dom", (folder / "frames.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", shown)[1]))


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_the_page_works_at_both_widths_and_shows_markup_as_text(results, campaign, tmp_path):
    crash, wrong = (record.finding for record in results.records)
    with Store(campaign) as store:
        background = replace(Background.load(store), moved={"0ld": wrong.id})
    wide, narrow = read_in_chromium(as_html(results, background), tmp_path)
    assert (wide["afterIsBelow"], narrow["afterIsBelow"]) == (False, True)
    new, known = ["RaisesNastily"], ["DropsT"]
    for seen in (wide, narrow):
        assert seen["atFirst"] == [new, 0, "Show 1 known finding"]
        assert (seen["unfolded"], seen["byHits"]) == (new + known, known + new)
        assert (seen["headline"], seen["counts"]) == (["fail", new], [["1 new", new], ["1 known", known]])
        assert seen["opened"] == [f"#f-{crash.id}?q=%3CB%3Ex", new]
        assert seen["merged"] == [known + new, True, f"0ld is now part of {wrong.id}.", ""]
        assert seen["back"] == ["<B>x", new, True]
        assert seen["unknown"] == "This report has no finding with the id nothing."
        assert (seen["passes"], seen["blamed"]) == (["Identity", "RemoveIdentityEquivalent", "Identity"], known)
        assert seen["overflow"] <= 0 and seen["nameInView"] and seen["dotsInTabOrder"] == [False, False]
        assert sum(int(found) for found, _ in seen["rows"].values()) == 2
        notes = {note.partition(":")[0] for _, note in seen["rows"].values()}
        assert seen["rows"]["SabreSwap"] == ["0", "never tried"] and "skipped" in notes
        for text in ("<b>x</b>", "<script>alert(1)</script>", "<img src=x onerror=alert(1)>"):
            assert text in seen["detail"].lower()
        assert (seen["copied"], seen["injected"]) == (crash.script, 0)
        assert (seen["yield"][:2], seen["yield"][5]) == (["grammar", "60"], "2")


def test_only_a_clean_run_has_a_green_headline(results):
    def colour(**changes):
        return re.search('<h1 class="(.*?)"', as_html(replace(results, summary=replace(results.summary, **changes))))[1]

    assert colour(records=[]) == "good"
    assert colour(records=[], left_undone=("a file was not reached",)) == "doubt"
    assert colour(policy=Policy(allow=frozenset({"crash"}))) == "doubt"


def test_a_merged_finding_leads_to_the_one_that_it_joined(campaign, results, tmp_path):
    first, second = (record.finding.id for record in results.records)
    with Store(shutil.copytree(campaign, tmp_path / "copy")) as store:
        findings.merge(store, first, second)
        assert Background.load(store).moved[first] == second


def test_the_page_loads_nothing(results):
    page = as_html(results)
    assert "default-src &#39;none&#39;" in page
    assert not re.search(r"<(link|img|iframe)\b|<script src|url\(|@import", page)


def test_an_empty_campaign_has_a_page(tmp_path):
    with Store(tmp_path, create=True) as store:
        assert "nothing was checked" in as_html(Results.load(store, meetings=True))


def test_the_inputs_of_a_law_are_shown_as_a_call(results):
    record = results.records[0]
    settings = law_settings("sums", Data({"left": Data({"form": "symbol", "name": "a"})}))
    record = replace(record, finding=replace(record.finding, case=replace(record.finding.case, settings=settings)))
    page = as_html(replace(results, summary=replace(results.summary, records=[record])))
    assert "<code>(left=symbol(name=a))</code>" in page
