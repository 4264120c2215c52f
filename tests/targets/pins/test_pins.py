"""Ids, sources, recipes and seeded draws stay as recorded. After a change that is meant, run `make pins`.

Only what was recorded is compared, so a new known bug or a new step needs no new recording.
"""

import pytest

from support import pins


def changed(recorded, found):
    return {name: (pin, found[name]) for name, pin in recorded.items() if name in found and found[name] != pin}


@pytest.mark.parametrize("release", pins.RELEASES)
def test_known_bugs_keep_their_ids_sources_and_recipes(release):
    recorded, found = pins.read("digests", release)["known"], pins.known_cases(release)
    assert recorded.keys() <= found.keys()
    assert changed(recorded, found) == {}


@pytest.mark.parametrize("release", pins.RELEASES)
def test_seeded_draws_stay_the_same(release):
    recorded, found = pins.read("digests", release)["draws"], pins.draws(release)
    assert recorded.keys() <= found.keys()
    if found.keys() != recorded.keys():
        del recorded["sequence"]  # it draws from all steps, the new ones too
    assert changed(recorded, found) == {}
