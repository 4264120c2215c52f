"""Runs campaigns against a real language model on loopback, and prints their figures.

It needs llama.cpp's `llama-server`. Without --gguf it fetches a small model into qfuzz's cache, once.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# On a CPU, an unquantised cache without flash attention is about twice as fast.
SERVER_FLAGS = "--alias local --host 127.0.0.1 -t 1 -c 8192 -np 4 -fa off -ctk f32 -ctv f32 --no-webui --offline"
OUTAGE_PASSES, OUTAGE_PERIOD = ("InverseCancellation", "RemoveBarriers", "RemoveIdentityEquivalent"), 8.0  # CPU seconds


def convert(destination: Path) -> None:
    """Writes the model as an 8-bit GGUF file. It runs in a throwaway environment, and needs no PyTorch."""
    import gguf
    import numpy as np
    import safetensors
    from huggingface_hub import hf_hub_download

    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(hf_hub_download(MODEL, name)).parent
    config, tokenizer = (json.loads((folder / f"{name}.json").read_text()) for name in ("config", "tokenizer"))
    writer = gguf.GGUFWriter(destination, "llama")
    for setter, key in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        setter(config[key])

    by_number = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_number)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_number[number] for number in range(len(by_number))])
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    # llama.cpp rotates neighbouring rows of a head, where the checkpoint pairs its two halves.
    head = config["hidden_size"] // config["num_attention_heads"]
    interleaved = np.arange(head).reshape(2, -1).T.ravel()
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        stored = np.frombuffer(tensor["data"], np.uint8)
        values = gguf.dequantize(stored, gguf.GGMLQuantizationType[tensor["dtype"]]).reshape(tensor["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            values = values.reshape(-1, head, values.shape[1])[:, interleaved].reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def cached_model() -> Path:
    from uv import find_uv_bin

    from qfuzz.targets.environments import cache_folder

    path = cache_folder() / "models" / f"{MODEL.rpartition('/')[2]}.gguf"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".part")
        environment = ["run", "--quiet", "--no-project", "--isolated", "--with", "gguf,huggingface_hub,safetensors"]
        subprocess.run([find_uv_bin(), *environment, "python", __file__, "--convert-to", partial], check=True)
        partial.rename(path)
    return path


@contextlib.contextmanager
def serving(server: str, model: Path, log: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [server, "-m", str(model), "--port", str(port), *SERVER_FLAGS.split()]
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the server is stopped
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True) as process,
    ):
        try:
            while not is_healthy(f"http://127.0.0.1:{port}/health"):
                if process.poll() is not None:
                    sys.exit(f"llama-server ended; see {log}")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def is_healthy(url: str) -> bool:
    try:
        urllib.request.urlopen(url, timeout=5).close()
    except OSError:
        return False
    return True


def run_campaign(url: str, out: Path, flags: list[str]) -> None:
    """At a low priority, since the model is what it waits for."""
    command = ["nice", "-n", "15", sys.executable, "-m", "qfuzz", "run", "--generator", "llm", "--llm-url", url]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    ended = subprocess.run([*command, "--jobs", "1", "--out", str(out), *flags], env=environment, stdout=sys.stderr)
    if ended.returncode not in (0, 1):
        sys.exit(ended.returncode)


def figures(out: Path) -> dict[str, object]:
    from qfuzz.campaign.summary import summarise
    from qfuzz.oracles.verdict import Verdict
    from qfuzz.store.database import Store

    with Store(out) as store:
        summary = summarise(store)
    status, tally = summary.feeds["llm"].details, summary.tally
    checks = {
        (version.compiler, source): sum(tally.of[version].generator[source][verdict.value] for verdict in Verdict)
        for version in tally.versions
        for source in ("llm", "mutation")
    }
    programs = status["programs"] or float("nan")
    return {
        **{name: value for name, value in status.items() if value is not None},
        "tokens per new program": status["tokens"] / programs,
        "checks per new program": sum(count for (_, source), count in checks.items() if source == "llm") / programs,
        **{f"checks of {source} programs on {compiler}": count for (compiler, source), count in checks.items()},
        "campaign CPU seconds": tally.cpu_seconds,
    }


def measure_outage(out: Path, with_model: bool) -> None:
    """Prints the grammar generator's rate in two periods. Between them, the tests' mock endpoint is stopped."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from qfuzz.campaign.coordinator import Campaign
    from qfuzz.campaign.events import Event, Progress
    from qfuzz.campaign.options import RunOptions
    from qfuzz.llm.feed import LlmFeed, LlmOptions
    from support.llm_server import LlmServer, recorded

    options = RunOptions(out, ("qiskit",), OUTAGE_PASSES, ("grammar",), seed=1, jobs=1)
    marks: list[tuple[float, float]] = []  # checks and CPU seconds; the first ends the warm-up

    def watch(event: Event) -> None:
        if isinstance(event, Progress):
            row = event.tally.combined().generator["grammar"]
            checks, seconds = row["pass"], row.seconds
            if seconds >= OUTAGE_PERIOD * (len(marks) + 0.5):
                marks.append((checks, seconds + time.process_time()))  # this process runs the model's loop
                if len(marks) == 2:
                    server.stop()
                elif len(marks) == 3:
                    campaign.stop()

    os.environ.pop("OPENAI_API_KEY", None)
    replies = itertools.cycle(recorded("qasm"))
    with LlmServer(lambda _: time.sleep(2) or next(replies)) as server:
        campaign = Campaign(options, watch, [LlmFeed(LlmOptions(server.url), options)] if with_model else [])
        feeds = campaign.run().feeds
    rates = [(after[0] - before[0]) / (after[1] - before[1]) for before, after in itertools.pairwise(marks)]
    print(f"{rates[0]:.0f}, then {rates[1]:.0f} checks per CPU second;", feeds["llm"].summary if feeds else "no model")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags, such as --focus, go to `qfuzz run`.")
    parser.add_argument("--language", action="append", choices=["qasm", "qiskit"], help="default: each in turn")
    parser.add_argument("--time", default="10m", help="for each language (default: %(default)s)")
    parser.add_argument("--server", default="llama-server")
    parser.add_argument("--gguf", type=Path, help=f"a model of your own, instead of {MODEL}")
    parser.add_argument("--out", type=Path, help="the folder for the campaigns (default: a new temporary one)")
    parser.add_argument("--outage", action="store_true", help="measure the cost of an endpoint that stops instead")
    parser.add_argument("--convert-to", type=Path, help=argparse.SUPPRESS)
    arguments, flags = parser.parse_known_args()
    if arguments.convert_to:
        convert(arguments.convert_to)
        return
    out = arguments.out or Path(tempfile.mkdtemp(prefix="qfuzz-llm-"))
    out.mkdir(parents=True, exist_ok=True)
    if arguments.outage:
        measure_outage(out / "without", with_model=False)
        measure_outage(out / "with", with_model=True)
        return
    if shutil.which(arguments.server) is None:
        sys.exit(f"{arguments.server} is not installed; install llama.cpp, or name its server with --server")
    with serving(arguments.server, arguments.gguf or cached_model(), out / "server.log") as url:
        for language in arguments.language or ("qasm", "qiskit"):
            run_campaign(url, out / language, ["--llm-language", language, "--time", arguments.time, *flags])
            print(f"\n{out / language}")
            for name, value in figures(out / language).items():
                print(f"  {name:40} {round(value, 2) if isinstance(value, float) else value}")


if __name__ == "__main__":
    main()
