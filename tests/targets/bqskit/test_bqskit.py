import json

import pytest

from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.watching.calls import read_calls
from qfuzz.watch.judging import Judge
from support.own_targets import confirmed, gates, judge, open_own

pytest.importorskip("bqskit", reason="BQSKit is not installed; it comes with the dev extra")

PASSES = ("routes", "drops_t", "Raises", "Spins")
LOOKS_AT_THE_RUNTIME = """
import os, socket, threading
with Runtime() as compiler:
    ends = [socket.socket(fileno=os.dup(end.fileno())) for end in (compiler.conn, compiler.server.line.conn)]
    addresses = [address for end in ends for address in (end.getsockname(), end.getpeername())]
    for end in ends:
        end.close()
    compiler.compile(Circuit(1), [NOOPPass()])
    try:
        children = os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        children = None
"""
JOB = """
from bqskit_passes import drops_t, routes
from qfuzz.targets.bqskit.hosted.watching import install
install()
with Runtime() as compiler:
    compiler.compile(circuit, [routes(), drops_t()])
"""
TRIANGLE = gates("h:0 cx:0,1 t:1 cx:1,2 cx:0,2", 3)


@pytest.fixture(scope="module")
def target():
    with open_own("bqskit", *(f"bqskit_passes:{name}" for name in PASSES)) as opened:
        yield opened


def test_the_runtime_has_loopback_ports_of_its_own_and_leaves_nothing_running(target):
    addresses, children, threads = target.value_of(
        LOOKS_AT_THE_RUNTIME, "addresses, children, threading.active_count()"
    )
    assert {host for host, _ in addresses} == {"127.0.0.1"}
    assert len({port for _, port in addresses} - {7472, 7473, 7474}) == 4
    assert (children, threads) == (None, 1)


def test_the_runtimes_cpu_time_counts_and_is_limited(target):
    before = target.host.cpu_seconds
    judgement = judge(target, "bqskit_passes:Spins", TRIANGLE, limit=0.3)
    assert judgement.kind is Kind.HANG and not judgement.blocked
    assert target.host.cpu_seconds - before >= 0.25


def test_an_error_on_the_runtime_keeps_its_class_and_place(target):
    judgement = judge(target, "bqskit_passes:Raises", TRIANGLE)
    assert judgement.symptom.startswith("ZeroDivisionError") and judgement.site.startswith("bqskit_passes.run#")
    assert judge(target, "bqskit_passes:routes", TRIANGLE).verdict is Verdict.PASS


def test_compile_is_right_on_a_line_and_gives_the_same_again(target):
    options = Data(max_synthesis_size=2, gateset="cz")
    case = Case(TRIANGLE, Settings((Step("compile", options),), Device(4, ((0, 1), (1, 2), (2, 3)))))
    first, second = (Examiner(target, 20).examine(case) for _ in range(2))
    assert first.judgement.verdict is Verdict.PASS and first.reply.text == second.reply.text


def test_the_pass_inside_a_workflow_is_blamed(target):
    finding = confirmed(target, "bqskit_passes:drops_t", TRIANGLE)
    assert (finding.component, len(finding.case.program.body)) == ("DropT", 1)


def test_watch_follows_mappings_and_blames_the_wrong_pass(target, tmp_path):
    watch = f"os.environ['QFUZZ_WATCH'] = {json.dumps([str(tmp_path), {}])!r}"
    target.evaluate("\n".join([target.render(TRIANGLE), watch, JOB]))
    target.host.refresh()
    judge_call = Judge("")
    verdicts = [(call.name, judge_call(call).judgement.verdict) for call in read_calls(tmp_path)]
    assert [one for one in verdicts if one[1] is not Verdict.PASS] == [("bqskit_passes:DropT", Verdict.FAIL)]
    assert len(verdicts) == 8
