"""`qfuzz transform`."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from qfuzz.cli.transform import transform
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.program.walk import bound
from qfuzz.transforms.chain import FollowUp
from qfuzz.transforms.relation import Relation
from qfuzz.worker.metamorphic import broken_relation


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "pair.qasm"
    path.write_text(
        'OPENQASM 2.0; include "qelib1.inc"; qreg q[2]; creg c[2]; h q[0]; rz(0.3) q[0]; cx q[0], q[1]; measure q -> c;'
    )
    return path


def test_the_written_files_keep_the_relation_that_they_state(file, tmp_path, capsys):
    transform(file, count=40, seed=1, to=tmp_path / "out", as_json=True)
    rows = json.loads(capsys.readouterr().out)
    assert len({row["qasm"] for row in rows}) == 40 and any(row["bind"] for row in rows)
    for row in rows:
        summary = row["relation"].pop("summary")
        assert (
            Path(row["file"])
            .read_text()
            .startswith(f"// chain: {' → '.join(row['chain'])} (seed 1)\n// relation: {summary}")
        )
        relation = Relation(**{key: tuple(v) if isinstance(v, list) else v for key, v in row["relation"].items()})
        written = bound(qasm.read_file(row["file"]), row["bind"])
        assert broken_relation(replace(FollowUp.of(qasm.read_file(file)), program=written, relation=relation)) is None


def test_a_seed_repeats_and_names_narrow_the_chain(file, capsys):
    texts = []
    for _ in range(2):
        transform(file, ["insert-hh"], count=3, seed=5)
        texts.append(capsys.readouterr().out)
    chains = [line for line in texts[0].splitlines() if line.startswith("// chain")]
    assert texts[0] == texts[1] and len(chains) == 3
    assert {word for line in chains for word in line.split()[2:-2]} <= {"insert-hh", "→"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("teleprot", "did you mean 'teleport'"), ("another-seed", "settings"), ("unroll-loop", "needs: a counted loop")],
)
def test_a_transformation_that_cannot_be_used_is_explained(file, name, cause):
    with pytest.raises(UsageError, match=cause):
        transform(file, [name])


def test_a_bad_file_is_refused_with_its_line(file):
    file.write_text("OPENQASM 2.0;\nqreg q[1];\nnonsense q;")
    with pytest.raises(UsageError, match=r"pair\.qasm:3"):
        transform(file)
