import random
from collections import Counter

from qfuzz.campaign.yields import CEILING, FLOOR, by_yield
from qfuzz.program.form import Barrier, Data, Delay, Program
from qfuzz.store.corpus import LEAD, Seeds
from qfuzz.store.database import Store
from qfuzz.store.tally import Row
from qfuzz.targets.settings import Settings, Step
from qfuzz.worker.guide import LEAST_APPEAL, Guide
from qfuzz.worker.messages import Pace
from qfuzz.worker.pacing import Pacer
from support.planted import gates, planted_campaign

PLAIN, SWAPPING, UNSEEN, FAILING = (Program.of(2, gates(text)) for text in ("h 0", "swap 0 1", "cz 0 1", "t 0"))


def trained():
    guide = Guide()
    for _ in range(40):
        for _ in range(20):
            guide.learn("Elide", PLAIN, changed=False, barren=False)
        guide.learn("Elide", SWAPPING, changed=True, barren=False)
        guide.learn("Elide", FAILING, changed=True, barren=True)
    return guide


def test_a_subject_is_drawn_to_what_it_changes_and_to_what_it_has_not_met():
    guide = trained()
    assert guide.appeal("Elide", PLAIN) == guide.appeal("Elide", FAILING) == LEAST_APPEAL
    assert min(guide.appeal("Elide", SWAPPING), guide.appeal("Elide", UNSEEN), guide.appeal("Other", PLAIN)) > 0.9


def test_a_format_is_drawn_to_the_features_that_it_has_seldom_met():
    guide, common, rare = Guide(), Program.of(2, [Barrier((0, 1))]), Program.of(1, [Delay((0,), 1, "ns")])
    for program in [PLAIN] * 50 + [common] * 50 + [rare] * 2:
        guide.learn("export", program, changed=True, barren=False)
    assert [guide.appeal("export", one, is_format=True) for one in (common, rare)] == [LEAST_APPEAL, 1]
    assert guide.appeal("export", common) == 1


def test_a_first_change_with_a_trait_is_news_once():
    guide = trained()
    assert [guide.learn("Elide", UNSEEN, changed=True, barren=False) for _ in range(2)] == [True, False]


def test_settings_with_untried_pairs_come_first():
    guide = Guide()
    draws = [Settings((Step("preset", Data(level=level, routing="sabre", seed=99)),)) for level in (1, 2, 3)]
    assert [guide.freshest(draws) for _ in range(4)] == [*draws, draws[0]]


def test_time_follows_findings_between_a_floor_and_a_ceiling():
    shares = dict.fromkeys(["rich", *map(str, range(9))], 2.0)
    steered = by_yield(shares, Counter(rich=50), dict.fromkeys(shares, 10.0), prior=1)
    assert (steered["rich"], steered["0"]) == (2 * CEILING, 2 * FLOOR)
    assert by_yield(shares, Counter(), dict.fromkeys(shares, 0.0), prior=1) == shares


def test_leads_do_not_crowd_out_the_users_programs(tmp_path):
    with Store(tmp_path, create=True) as store:
        seeds = Seeds(store)
        seeds.add(SWAPPING, "user mine.qasm")
        for count in range(1, 60):
            seeds.add(Program.of(1, gates("h 0") * count), f"{LEAD} for Elide")
        for sample in (each.sample(random.Random(0), 24) for each in (seeds, Seeds(store))):
            assert (len(sample), [name[:4] for name, program in sample if program == SWAPPING]) == (2, ["user"])


def test_a_lone_cheap_pass_meets_every_program():
    assert Pacer({"mine": Pace(1.0)}, timed=True).has_time_to_spare("mine")
    assert not Pacer({"mine": Pace(1.0), "others": Pace(99.0)}, timed=True).has_time_to_spare("mine")


def test_only_a_guided_campaign_breeds_from_its_findings(monkeypatch, tmp_path):
    for guided in (True, False):
        folder = tmp_path / str(guided)
        assert planted_campaign(monkeypatch, folder, "DropsT", deterministic=False, guided=guided).records
        with Store(folder) as store:
            assert bool(store.execute("SELECT 1 FROM corpus WHERE origin LIKE 'finding %'")) is guided


def test_a_slow_first_call_is_forgiven_and_a_subject_that_is_often_slow_pays():
    pacer = Pacer({"subject": Pace(1.0)}, timed=True)
    rows = []
    for seconds in [1.0, *[*[2e-5] * 30, 1.0] * 5]:
        rows.append(Row())
        pacer.charge("subject", rows[-1], seconds)
    assert rows[0].charged < 0.01 and rows[0].seconds == 1.0
    assert rows[-1].charged == 1.0


def test_one_hang_does_not_starve_a_cheap_subject_and_further_ones_are_charged():
    pacer, rows = Pacer({"subject": Pace(1.0)}, timed=True), [Row() for _ in range(3)]
    for row in rows:
        pacer.charge("subject", row, 3.0, hung=True)
    assert rows[0].charged < 0.01 and rows[-1].charged == 3.0
