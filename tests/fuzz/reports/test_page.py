import base64
import hashlib
import html
import json
import os
import re
import shutil
import subprocess

import pytest

from qfuzz.reports.page.render import as_html
from qfuzz.reports.results import Results
from qfuzz.store.database import Store

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)
# Uses the page as a reader would, and leaves what it saw in the title.
READER = """
const one = (selector) => document.querySelector(selector);
const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.offsetParent);
const listed = () => visible("#finding-table .component").map((cell) => cell.textContent);
const set = (selector, value) => { one(selector).value = value; one(selector).dispatchEvent(new Event("input")); };
const seen = { atFirst: listed(), openAtFirst: visible(".detail").length };
one("#finding-table th:last-child button").click();
seen.byHits = listed();
set("#search", "<B>x");
seen.searched = listed();
visible(".open")[0].click();
seen.detail = visible(".detail")[0].innerText;
Object.defineProperty(navigator, "clipboard", { value: { writeText: async (text) => { seen.copied = text; } } });
visible(".copy")[0].click();
set("#search", "");
set("select[data-key=kind]", "miscompile");
seen.chosen = listed();
set("#pass-search", "ident");
seen.passes = visible(".by-pass tbody th").map((cell) => cell.textContent);
seen.injected = document.querySelectorAll("main b, main img, main script, a[href^=javascript]").length;
seen.points = document.querySelectorAll("#chart circle").length;
seen.yield = [...one("#generators tbody tr").cells].map((cell) => cell.textContent);
document.title = JSON.stringify(seen);
"""


def read_in_chromium(page, folder):
    digest = base64.b64encode(hashlib.sha256(READER.encode()).digest()).decode()
    page = page.replace("script-src ", f"script-src 'sha256-{digest}' ", 1)
    (folder / "page.html").write_text(page.replace("</body>", f"<script>{READER}</script></body>"), encoding="utf-8")
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    command = [CHROMIUM, *flags, "--dump-dom", (folder / "page.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", shown)[1]))


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_the_page_works_in_a_browser_and_shows_markup_as_text(results, tmp_path):
    seen = read_in_chromium(as_html(results), tmp_path)
    assert (seen["atFirst"], seen["openAtFirst"]) == (["RaisesNastily", "DropsT"], 0)
    assert seen["byHits"] == ["DropsT", "RaisesNastily"]
    assert (seen["searched"], seen["chosen"]) == (["RaisesNastily"], ["DropsT"])
    assert seen["passes"] == ["Identity", "Identity"]
    for text in ("<b>x</b>", "<script>alert(1)</script>", "<img src=x onerror=alert(1)>"):
        assert text in seen["detail"].lower()
    assert seen["copied"] == results.records[0].finding.script
    assert (seen["injected"], seen["points"]) == (0, 2)
    assert (seen["yield"][:2], seen["yield"][5]) == (["grammar", "60"], "2")


def test_the_page_loads_nothing(results):
    page = as_html(results)
    assert "default-src &#39;none&#39;" in page
    assert not re.search(r"<(link|img|iframe)\b|<script src|url\(|@import", page)


def test_an_empty_campaign_has_a_page(tmp_path):
    with Store(tmp_path, create=True) as store:
        assert "nothing was checked" in as_html(Results.load(store, meetings=True))
