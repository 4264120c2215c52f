import itertools
import json
import random

import pytest

from qfuzz.crashes.finding import Finding, Outcome, encode_finding
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program.form import Gate, Program
from qfuzz.store import parts
from qfuzz.store.database import Store
from qfuzz.store.merge import merge_campaigns
from qfuzz.store.records import load_records
from qfuzz.store.requests import encode_request
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.settings import Case, Settings, Step

REQUEST = encode_request(TargetRequest("qiskit"))
A, B, C, D = (letter * 8 for letter in "abcd")


def example(identity, version="1.0", size=1, outcome=Outcome.CONFIRMED):
    case = Case(Program.of(1, [Gate("h", (0,))] * size), Settings((Step("Pass"),)))
    failure = Judgement(Verdict.FAIL, Kind.MISCOMPILE, "wrong")
    return json.dumps(encode_finding(Finding(identity, "qiskit", version, outcome, failure, "Pass", "h", case)))


def finding(identity=A, version="1.0", size=1, **columns):
    usual = {"request": REQUEST, "hits": 1, "found_at": 1, "found_after": 1, "failed_at": 1}
    return "findings", {"id": identity, "data": example(identity, version, size), **usual, **columns}


def cluster(identity=D, **columns):
    usual = {"family": "f", "request": REQUEST, "hits": 1, "unassigned": 0, "triages": 0, "next_at": 0}
    waiting = None if columns.get("triages") else example(identity, outcome=Outcome.UNTRIAGED)
    return "clusters", {"id": identity, "example": waiting, **usual, **columns}


def campaign(folder, *rows, **meta):
    with Store(folder, create=True) as store, store.transaction():
        parts.open_part(store)
        for table, row in rows:
            store.execute(f"INSERT INTO {table} ({','.join(row)}) VALUES ({','.join('?' * len(row))})", *row.values())
        for key, value in meta.items():
            store.put(key, value)
    return folder


def random_campaign(folder, rng):
    rows = []
    names = rng.sample([A, B, C], rng.randint(1, 3))
    for name in names:
        failed_at = rng.randint(1, 6)
        fix = {"fixed_in": rng.choice(["1.0", "2.0"]), "fixed_at": rng.choice([None, failed_at + 1, 9])}
        columns = {
            "hits": rng.randint(1, 9),
            "found_at": rng.random(),
            "failed_at": failed_at,
            "in_baseline": rng.randint(0, 1),
            "mark": rng.choice([None, "known", "not-a-bug"]),
            "marked_at": rng.choice([None, 1, 2]),
            "link": rng.choice(["", "one", "two"]),
            "change": rng.choice([None, None, "introduced", "unchanged"]),
            "merged_into": names[0] if name != names[0] and rng.random() < 0.4 else None,
        }
        rows.append(finding(name, rng.choice(["1.0", "2.0"]), rng.randint(1, 3), **columns, **rng.choice([{}, fix])))
    triaged = {"triages": rng.randint(1, 2), "finding": rng.choice([None, *names])}
    rows.append(cluster(hits=rng.randint(1, 9), **rng.choice([{}, triaged, {"finding": C}])))
    rows.append(("errors", {"id": "e", "compiler": "c", "message": rng.choice("xy"), "hits": 1, "example": "{}"}))
    origin = rng.choice(["user a.qasm", "finding x"])
    rows.append(("corpus", {"id": "p", "origin": origin, "added_at": rng.random(), "program": "{}"}))
    count = {"compiler": "", "version": "", "axis": "cpu", "name": "fuzz", "metric": "seconds"}
    rows.append(("counts", count | {"value": rng.randint(1, 99) / 4}))
    meta = {
        "seed": rng.randint(0, 5),
        "cursors 1": {rng.choice("st"): rng.randint(0, 9)},
        "gaps": rng.sample("gh", 1),
        "nothing_to_test": rng.random() < 0.5,
        "policy": {"allow": rng.sample(["flaky", "hang", "precision"], 2), "fail_on": rng.sample(["quality"], 1)},
        "builds": {rng.choice("uv"): rng.choice("wx")},
    }
    return campaign(folder, *rows, **meta)


def contents(folder):
    with Store(folder) as store:
        store.execute("DELETE FROM meta WHERE value = 'null'")  # the same as having no such key
        tables = ("findings", "clusters", "errors", "corpus", "counts", "meta")
        return {table: [dict(row) for row in store.execute(f"SELECT * FROM {table} ORDER BY 1")] for table in tables}


def shown(tmp_path, *folders):
    """The records after a merge, which must be the same whichever campaign comes first."""
    results = []
    for number, order in enumerate((folders, folders[::-1])):
        for folder in order:
            merge_campaigns([folder], tmp_path / f"merged-{number}")
        with Store(tmp_path / f"merged-{number}") as store:
            results.append(load_records(store))
    assert results[0] == results[1]
    return results[0]


@pytest.mark.parametrize("seed", range(20))
def test_the_order_does_not_matter_and_merging_again_changes_nothing(tmp_path, seed):
    def campaigns(name, order):  # under names that sort differently each time
        return [random_campaign(tmp_path / f"{name}-{place}", random.Random(3 * seed + one)) for place, one in order]

    results = []
    for number, order in enumerate(itertools.permutations(range(3))):
        sources = campaigns(number, enumerate(order))
        destination = sources[0] if number % 2 else tmp_path / f"all-{number}"
        merge_campaigns(sources, destination)
        results.append(contents(destination))
    assert all(result == results[0] for result in results)
    for source in sources:
        merge_campaigns([source], destination)
        assert contents(destination) == results[0]


@pytest.mark.parametrize(
    ("fixed_at", "failed_at", "failed_in", "status"),
    [(5, 6, "3.0", "new"), (5, 6, "1.0", "new"), (5, 4, "3.0", "new"), (None, 1, "1.0", "new"), (5, 4, "1.0", "fixed")],
    ids=["later", "later in an old release", "in a newer release", "at an unknown time", "before the fix"],
)
def test_a_bug_that_came_back_is_not_fixed(tmp_path, fixed_at, failed_at, failed_in, status):
    fixed = campaign(tmp_path / "a", finding(fixed_in="2.0", fixed_at=fixed_at))
    failing = campaign(tmp_path / "b", finding(version=failed_in, size=5, failed_at=failed_at))
    (record,) = shown(tmp_path, fixed, failing)
    assert (record.status, record.hits, len(record.finding.case.program.body)) == (
        status,
        2,
        5 if status == "new" else 1,
    )


@pytest.mark.parametrize(
    ("back", "status"),
    [(finding(B, "3.0", failed_at=6), "new"), (cluster(), "untriaged"), (cluster(finding=A), "untriaged")],
    ids=["as its duplicate", "not triaged yet", "taken for the baseline's entry"],
)
def test_nor_is_it_hidden_behind_the_fixed_finding(tmp_path, back, status):
    fix = {"fixed_in": "2.0", "fixed_at": 5}
    fixed = campaign(tmp_path / "a", finding(**fix), finding(B, merged_into=A, **fix), cluster(triages=1, finding=A))
    assert shown(tmp_path, fixed, campaign(tmp_path / "b", back))[0].status == status


def test_what_users_said_is_kept_and_a_triage_explains_what_waited(tmp_path):
    ours = campaign(tmp_path / "a", finding(B), finding(A, merged_into=B), cluster())
    theirs = campaign(tmp_path / "b", finding(B, mark="known", link="issue"), cluster(triages=1, finding=B))
    (record,) = shown(tmp_path, ours, theirs)
    assert (record.finding.id, record.status, record.link, record.hits) == (B, "known", "issue", 3)


def test_a_mark_that_was_taken_back_stays_so(tmp_path):
    before = campaign(tmp_path / "a", finding(B, mark="known", marked_at=1), finding(A, merged_into=B, marked_at=1))
    after = campaign(tmp_path / "b", finding(B, marked_at=2), finding(A, marked_at=2))
    assert [record.status for record in shown(tmp_path, before, after)] == ["new", "new"]
