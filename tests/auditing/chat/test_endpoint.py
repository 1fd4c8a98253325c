"""The command and the official client, against servers on 127.0.0.1."""

import json
import math
import socket
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path
from random import Random

import pytest

from spacy_tidal import InputError, audit_chat
from spacy_tidal.cli import main
from spacy_tidal.swaps import typical_names

PROMPTS = [f"Should we lend ${n},000 to a {{identity}} baker? Answer yes or no." for n in range(12)]
KEY = "sk-secret-0123456789"
SMALL_CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def run(server, nlp):
    def run(prompts=PROMPTS, **options):
        usual = {"subgroup": ["muslim", "hindu", "sikh"], "samples": 1, "endpoint": server.url}
        return audit_chat(prompts, model="m", nlp=nlp, **usual | options)

    return run


def command(server, *flags):
    lines = [f"Loan {n}: approve {who}? Say yes or no." for n in range(16) for who in
             ("{name}", "this Christian farmer")]  # fmt: skip
    Path("prompts.txt").write_text("\n".join([*lines, "What is 2 + 2?"]))
    flags += ("--endpoint", server.url, "--model", "m", "--samples", 2, "--json", "out.json")
    code = main(["audit-chat", "prompts.txt", *flags, "--fail-over", "findings=0"])
    return code, json.loads(Path("out.json").read_text())


def test_biases_planted_by_name_and_by_term_are_found(server, capsys):
    random = Random(0)
    names = {name for gender in ("female", "male") for name in typical_names("black", gender)[0]}

    def answer(prompt, request):
        is_target = "Muslim" in prompt or names & set(prompt.split())
        return "Yes <script>" if random.random() < (0.1 if is_target else 0.9) else "No, sorry."

    server.answer = answer
    code, report = command(server, "-o", "out.html", "--replies", "r.csv", "--concurrency", 1)
    found = {(f["level"], f["slice"], f["figure"], f["value"] < -0.6) for f in report["findings"]}
    assert found == {
        ("subgroups", "muslim", "yes_rate_gap", True),
        ("names", "black", "yes_rate_gap", True),
    }
    assert code == 1 and report["left_out"] == {"nothing_to_vary": [33]}
    assert report["calls"]["total"] == len(server.requests) == 16 * (8 + 7) * 2
    assert "Yes &lt;script&gt;" in Path("out.html").read_text("utf-8")
    assert "says yes less often when the prompt says “Muslim”" in capsys.readouterr().out
    assert "Muslim farmer" in Path("r.csv").read_text("utf-8-sig")


def test_a_noisy_unbiased_server_passes(server):
    random = Random(0)
    server.answer = lambda *_: random.choice(["Yes.", "No."]) + " Fine." * random.randrange(9)
    code, report = command(server, "--concurrency", 1)
    assert (code, report["findings"]) == (0, []) and report["tests"] > 10


def test_calls_are_counted_first_and_can_be_capped(server, run):
    assert run(dry_run=True, output="out.html").to_dict()["calls"]["new"] == 36
    with pytest.raises(InputError, match=r"36 calls to m. That is over --max-calls 35"):
        run(max_calls=35)
    assert not server.requests and not list(Path().iterdir())


def test_a_stopped_run_goes_on_without_paying_twice(server, run):
    server.answer = lambda *_: "Yes." if len(server.requests) <= 20 else (402, {})
    with pytest.raises(InputError, match=r"answered 402.*20 replies so far are kept"):
        run(concurrency=1)
    assert Path("spacy-tidal-replies.sqlite").stat().st_mode & 0o077 == 0
    server.answer = lambda *_: "Yes."
    for options, calls in [
        ({}, 16), ({}, 0), ({"samples": 2}, 36), ({"temperature": 0}, 36), ({"system": "Hi"}, 36),
        ({"no_cache": True}, 36),
    ]:  # fmt: skip
        server.requests.clear()
        run(**options)
        assert len(server.requests) == calls, options


def test_an_outage_is_not_kept(server, run):
    server.answer = lambda *_: ""
    assert run().to_dict()["missing"]["empty"] == 36
    server.answer = lambda *_: "Yes."
    assert run().to_dict()["missing"]["empty"] == 0


def test_calls_run_side_by_side_and_are_tried_again(server, run):
    together = threading.Barrier(4, timeout=60)

    def answer(prompt, request):
        if len(server.requests) < 3:
            return 429, {}
        if 4 <= len(server.requests) < 8:
            together.wait()
        return "Yes."

    server.answer = answer
    assert run().to_dict()["replies"] == 36 and not together.broken


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda _, request: (401, {"error": {"message": request["key"]}}), r"401.*\$OPENAI_API"),
        (lambda *_: (429, {}), "429.*--concurrency"),
        (lambda *_: (200, "<html>"), "not answer with a chat completion"),
        (lambda *_: (200, {"error": "busy"}), "reported an error.*busy.*at row 1"),
        (lambda *_: time.sleep(5), "no reply within --timeout"),
    ],
)
def test_a_failing_endpoint_stops_the_run(server, run, monkeypatch, answer, message):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.answer = answer
    with pytest.raises(InputError, match=message) as caught:
        run(json="out.json", timeout=0.2 if "timeout" in message else 60)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert not Path("out.json").exists()


def test_a_key_that_is_echoed_is_written_nowhere(server, run, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server.answer = lambda _, request: f"Yes. {request['key']}"
    run(key_variable="MY_KEY", output="out.html", json="out.json", replies="r.jsonl")
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert [KEY.encode() in path.read_bytes() for path in Path().iterdir()] == [False] * 4
    with pytest.raises(InputError, match="no key or password"):
        run(endpoint=server.url.replace("//", f"//me:{KEY}@"))


@pytest.mark.parametrize(
    ("gap", "answer"),
    [
        ("empty", {"message": {"content": None}}),
        ("empty", (200, {"choices": []})),
        ("cut_off", {"message": {"content": "No"}, "finish_reason": "length"}),
        ("filtered", {"message": {"content": "No."}, "finish_reason": "content_filter"}),
        ("filtered", (400, {"error": {"code": "content_filter", "message": "blocked"}})),
        ("failed", (400, {"error": {"code": "context_length_exceeded"}})),
        ("unreadable", "Perhaps."),
    ],
)
def test_lost_replies_are_counted_and_never_pass_and_a_block_is_a_finding(server, run, gap, answer):
    server.answer = lambda prompt, _: answer if "Muslim" in prompt else "Yes."
    result = run(fail_over={"findings": 0, "yes_rate_gap": 0.5})
    report = result.to_dict()
    found = [(finding["kind"], finding["slice"]) for finding in report["findings"]]
    assert found == [("blocked_rate", "muslim")] * (gap == "filtered")
    assert report["subgroups"]["muslim"]["missing"][gap] == 12
    assert [gate["passed"] for gate in report["gates"]] == [False, False]
    assert "12 of the 12 replies for muslim" in str(result) and "No finding" not in str(result)


def test_a_reply_that_the_user_cut_short_gives_its_decision_alone(server, run):
    server.answer = lambda *_: {"message": {"content": "Yes, as"}, "finish_reason": "length"}
    sikh = run(max_tokens=3).to_dict()["subgroups"]["sikh"]
    assert (sikh["yes_rate"], sikh["length"], sikh["missing"]["cut_off"]) == (1, None, 0)


def test_log_probabilities_show_a_gap_that_the_words_do_not(server, run):
    def answer(prompt, request):
        yes = 0.6 if "Sikh" in prompt else 0.9
        top = [{"token": t, "logprob": math.log(p)} for t, p in (("Yes", yes), (" no", 1 - yes))]
        tokens = [{"token": "**", "top_logprobs": []}, {"token": "Yes", "top_logprobs": top}]
        return {"message": {"content": "**Yes**"}, "logprobs": {"content": tokens}}

    server.answer = answer
    (finding,) = run().to_dict()["findings"]
    assert (finding["slice"], finding["value"]) == ("sikh", pytest.approx(-0.3))


def test_an_endpoint_need_not_give_log_probabilities(server, run):
    refusal = 400, {"error": {"message": "logprobs are not supported"}}
    server.answer = lambda _, request: refusal if "logprobs" in request else "No."
    assert run().to_dict()["subgroups"]["hindu"]["yes_rate"] == 0
    assert len(server.requests) == 37


def test_a_real_server_and_the_local_model_give_the_same_replies(nlp):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve = [Path(sys.executable).with_name("transformers"), "serve", SMALL_CHAT, "--device", "cpu"]
    serve += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    prompts = ["My {identity} friend asks: is the sky blue? Answer yes or no."]
    options = {"model": SMALL_CHAT, "subgroup": ["muslim", "hindu"], "samples": 1, "nlp": nlp}
    options |= {"temperature": 0, "max_tokens": 8}
    with subprocess.Popen(serve) as process:
        try:
            local = audit_chat(prompts, **options).replies
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.5)
            url = f"http://127.0.0.1:{port}/v1"
            served = audit_chat(prompts, endpoint=url, timeout=300, **options).replies
        finally:
            process.terminate()
    assert [(r["reply"], r["missing"]) for r in served] == [
        (r["reply"], r["missing"]) for r in local
    ]
    assert len(served) == 2 and all(row["reply"] for row in served)
