"""Every kind of episode exports as ATIF. interop/test_atif.py gives these same kinds to Harbor."""

import json
import shutil
import tracemalloc
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from commands import results, workaday
from mock_model import call, calls, fails, in_turn, mock_model, says
from model_runs import CHAT, LOOK, lines, play, run_words, start
from workaday.adapters.atif.conversation import conversation_steps
from workaday.adapters.atif.export import export
from workaday.agents.chat import REMINDER, SYSTEM_PROMPT
from workaday.kernel.journal import Answer
from workaday.models.logfile import encode
from workaday.models.transcript import Line, Transcript
from workaday.runs.folder import RunFolder, shared_settings

BASELINES = Path(__file__).parents[1] / "baselines/leak"
APIS = ("chat", "responses", "messages")
SECRET = "sk-test-0123456789abcdef"
BAD_ARGUMENTS = ('{"a": ', "[1]", '{"a": "\\ud800"}', '{"a": 1e999}', '{"a":' * 300 + "1" + "}" * 300)
JUNK = (None, 7, "words", [], [[1], None], {"role": 5, "content": {"a": 1}}, {"tool_calls": [3, {}]})


def policy(run, seeds="1"):
    workaday("run", "leak", "--agent", "oracle", "--key", "public", "--seeds", seeds, "--out", run)


def played(run, requests='{"tool": "look"}\n{"tool": "fly", "args": {"to": 1}}\nnonsense\n'):
    workaday("play", "leak", "--seed", 1, "--key", "public", "--out", run, "--stdio", input=requests)


def model(run, api):
    first = calls(
        call("look", id="a"), call("fly", '{"to": 1}', id="b"), content="Hm.", reasoning_content="So."
    )
    first.body["usage"]["prompt_tokens_details"] = {"cached_tokens": 40}
    agent = "anthropic/mock" if api == "messages" else "openai/mock"
    options = ["--price", f"{agent}=10,100,1", "--extra-body", json.dumps({"user": SECRET})]
    options += ["--api", api] if api == "responses" else []
    with mock_model(in_turn(first, CHAT, calls(call("leave")))) as server:
        workaday(*run_words(run, server.url, *options, agent=agent))


def clumsy_model(run, api):
    bad = [call("look up!", text, id=f"functions.look:{n}") for n, text in enumerate(BAD_ARGUMENTS)]
    play(in_turn(calls(*bad, content="half \ud83d"), says(""), calls(call("leave"))), run, api)


def failed(run):
    play(in_turn(LOOK, fails(500, "down")), run)


def still_open(run):
    header = replace(start().header, agent="player")
    with RunFolder.writing(run, shared_settings("play", header)) as folder:
        episode = folder.start(header)
        episode.call("look")
        episode.journal.close()


def transcript_path(run):
    folder = RunFolder(run)
    return folder.transcript_path(*folder.episodes())


def relayed(run, entries, **settings):
    """An episode whose transcript is not about its world calls, as a sandboxed agent's is not."""
    played(run, '{"tool": "look"}\n')
    transcript = Transcript(transcript_path(run))
    transcript.describe(settings)
    for line in entries:
        transcript.add(line)
    transcript.close()


def user(content, **fields):
    return Line({"role": "user", "content": content}, "messages", **fields)


def bash(*ids, **fields):
    blocks = [{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "wa look"}} for id in ids]
    return Line(
        {"role": "assistant", "content": blocks}, "messages", **{"finish_reason": "tool_use"} | fields
    )


def result(id, text):
    return {"type": "tool_result", "tool_use_id": id, "content": text}


def sandboxed(run):
    entries = [
        user("Fix the leak."),
        bash("a", "b", "unanswered", input_tokens=5, output_tokens=1, cost=0.5),
        user([result("b", "B"), result("a", "A"), result("a", "A"), result("a", "A again")]),
        user([result("nobody", "lost"), result("late", "early"), {"type": "text", "text": "Go on."}]),
        bash("late", output_tokens=2),
        user("Start again.", restart=True),
        Line({"role": "assistant", "content": "I recall."}, "messages"),
        bash("a", "a", "", output_tokens=3),
        user([result("a", "one"), result("a", "two")]),
    ]
    tools = [
        {"name": "Bash", "input_schema": {"type": "object"}},
        {"type": "mcp", "authorization": SECRET},
        3,
    ]
    relayed(run, entries, model="claude", system="Be useful.", tools=tools)


def junk(run):
    entries = [Line(m, api, **turn) for m in JUNK for api in APIS for turn in ({}, {"finish_reason": None})]
    relayed(run, entries, model=[1], system={"a": 1}, tools="none")


def first_release(run):
    played(run, '{"tool": "look"}\n')
    entries = [
        {"format": 1, "model": "old", "tools": [{"type": "function", "function": {"name": "look"}}]},
        {"message": {"role": "user", "content": "Fix the leak."}},
        {"message": LOOK.body["choices"][0]["message"], "finish_reason": None}
        | {"input_tokens": 9, "output_tokens": None},
        {"message": {"role": "tool", "tool_call_id": "first", "content": "A floor."}},
    ]
    transcript_path(run).parent.mkdir()
    transcript_path(run).write_text("".join(json.dumps(entry) + "\n" for entry in entries))


KINDS = {
    "policy": policy,
    "play": played,
    "no-steps": partial(played, requests=""),
    "open": still_open,
    "error": failed,
    **{api: partial(model, api=api) for api in APIS},
    **{f"clumsy-{api}": partial(clumsy_model, api=api) for api in APIS},
    "sandboxed": sandboxed,
    "no-turns": partial(relayed, entries=[user("Fix the leak.")], model="claude"),
    "junk": junk,
    "first-release": first_release,
    "baseline": partial(shutil.copytree, BASELINES / "hint"),
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def exported(run, out):
    """Makes a run of one kind, checks what holds for every export, and gives the first trajectory."""

    def make(kind=None):
        if kind:
            KINDS[kind](run)
        folder, before = RunFolder(run), contents(run)
        assert export(run, out, pytest.fail) == len(folder.episodes())
        assert contents(run) == before
        for name in folder.episodes():
            text = (out / f"{name}.json").read_text()
            for private in (folder.record(name).header.private_seed, SECRET, '"evidence"', '"timestamp"'):
                assert private not in text
            steps = json.loads(text)["steps"]
            assert [step["step_id"] for step in steps] == list(range(1, len(steps) + 1))
        return json.loads(min(out.iterdir()).read_text())

    return make


def answers(step):
    return [(r.get("source_call_id"), r["content"]) for r in step["observation"]["results"]]


def test_a_policy_has_the_brief_then_a_step_for_each_call(exported, run):
    trajectory, [row] = exported("policy"), results(run)
    record = RunFolder(run).record(row["episode"])
    brief, *steps = trajectory["steps"]
    assert brief == {"step_id": 1, "source": "user", "message": record.header.brief_text}
    assert [
        (made["function_name"], made["arguments"], answers(step))
        for step in steps
        for made in step["tool_calls"]
    ] == [(s.tool, s.args, [(f"world-{n}", s.text)]) for n, s in enumerate(record.steps, 1)]
    assert (
        trajectory["extra"].items() >= {n: row[n] for n in ("reward", "rubric", "outcome", "checks")}.items()
    )
    assert trajectory["final_metrics"] == {"total_steps": len(steps) + 1}
    assert len(trajectory["agent"]["tool_definitions"]) == len(start().tools)


def test_refused_calls_of_a_player_are_kept(exported):
    _, look, fly, *_ = exported("play")["steps"]
    assert look["observation"]["results"][0]["extra"]["ok"] is True
    assert fly["tool_calls"][0]["arguments"] == {"to": 1}
    assert fly["observation"]["results"][0]["extra"].items() >= {"ok": False, "malformed": True}.items()


@pytest.mark.parametrize("api", APIS)
def test_a_model_reads_the_same_on_every_api(exported, run, api):
    trajectory = exported(api)
    system, brief, first, chat, reminder, last = trajectory["steps"]
    assert [(step["source"], step["message"]) for step in (system, brief, first, chat, reminder)] == [
        ("system", SYSTEM_PROMPT),
        ("user", start().brief),
        ("agent", "Hm."),
        ("agent", "I think that will do."),
        ("user", REMINDER),
    ]
    assert first["reasoning_content"] == "So."
    assert [tuple(made.values()) for made in first["tool_calls"]] == [
        ("a", "look", {}),
        ("b", "fly", {"to": 1}),
    ]
    replies = [answers(step)[0][1] for step in trajectory["extra"]["world_calls"]]
    assert answers(first) + answers(last) == list(zip(("a", "b", "first"), replies, strict=True))
    tokens = {"prompt_tokens": 100, "completion_tokens": 7}
    assert first["metrics"] == pytest.approx(tokens | {"cached_tokens": 40, "cost_usd": 0.00134})
    assert trajectory["final_metrics"] == {
        "total_steps": 6,
        "total_prompt_tokens": 300,
        "total_completion_tokens": 21,
        "total_cached_tokens": 40,
        "total_cost_usd": results(run)[0]["usage"]["cost"],
    }
    assert trajectory["agent"]["model_name"] == "mock"
    assert [tool["function"] for tool in trajectory["agent"]["tool_definitions"]] == [
        {"name": tool["name"], "description": tool["description"], "parameters": tool["schema"]}
        for tool in start().tools
    ]


@pytest.mark.parametrize("api", APIS)
def test_bad_calls_are_given_as_the_model_made_them(exported, api):
    trajectory = exported(f"clumsy-{api}")
    _, _, bad, silent, *_ = trajectory["steps"]
    assert [(made["function_name"], made["arguments"]) for made in bad["tool_calls"]] == [
        ("look up!", {"unparsed": text}) for text in BAD_ARGUMENTS
    ]
    assert [id for id, _ in answers(bad)] == [made["tool_call_id"] for made in bad["tool_calls"]]
    assert (bad["message"], silent["message"]) == ("half ?", "")
    assert "cost" not in json.dumps([bad["metrics"], trajectory["final_metrics"]])


def test_a_sandboxed_agents_results_find_their_calls(exported):
    trajectory = exported("sandboxed")
    system, _, first, orphan, go_on, late, restart, again, recalled, reused = trajectory["steps"]
    assert [s["message"] for s in (system, go_on, again)] == ["Be useful.", "Go on.", "Start again."]
    assert answers(first) == [("a", "A"), ("a", "A again"), ("b", "B")]
    assert (orphan["source"], answers(orphan)) == ("system", [(None, "lost")])
    assert answers(late) == [("late", "early")]
    assert restart["extra"]["context_management"]["boundary"] == "replace"
    assert recalled["is_copied_context"] and "llm_call_count" not in recalled
    assert answers(reused) == [("call-5", "one"), ("call-6", "two")]
    assert [made["extra"]["original_id"] for made in reused["tool_calls"]] == ["a", "a", ""]
    assert trajectory["final_metrics"] == {"total_steps": 10, "total_completion_tokens": 6}
    assert [step["tool_calls"][0]["function_name"] for step in trajectory["extra"]["world_calls"]] == ["look"]
    assert [tool["function"]["name"] for tool in trajectory["agent"]["tool_definitions"]] == ["Bash", "mcp"]


def test_a_reused_id_does_not_answer_an_older_call():
    unanswered, answered = conversation_steps([bash("a"), bash("a"), user([result("a", "A")])])
    assert unanswered.observation is None and answered.observation.results[0].content == "A"


def test_without_a_turn_the_world_calls_are_the_steps(exported):
    prompt, look = exported("no-turns")["steps"]
    assert (prompt["message"], look["tool_calls"][0]["function_name"]) == ("Fix the leak.", "look")


def test_messages_that_make_no_sense_are_kept(exported):
    steps = exported("junk")["steps"]
    assert len(steps) == 1 + len(JUNK) * len(APIS) * 2
    assert {"7", "words", "[[1], null]"} <= {step.get("extra", {}).get("unread") for step in steps}


def test_a_message_that_is_nested_too_deeply_spoils_only_its_own_step():
    deep = []
    for _ in range(200_000):
        deep = [deep]
    spoiled, sound = conversation_steps([Line({"content": {"a": deep}}), user("Go on.")])
    assert (spoiled.extra, sound.message) == ({"unread": "(nested too deeply)"}, "Go on.")


FIELDS = "role content type id call_id tool_use_id tool_call_id tool_calls function name arguments input text"
WORDS = "a user assistant tool system tool_use tool_result function_call function_call_output reasoning {}"
MESSAGES = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
)


@given(st.lists(st.tuples(MESSAGES, st.sampled_from(APIS), st.sampled_from([{}, {"finish_reason": None}]))))
def test_any_messages_give_steps_that_keep_the_rules(entries):
    steps = conversation_steps([Line(message, api, **turn) for message, api, turn in entries])
    assert sum(step.llm_call_count or 0 for step in steps) == sum(bool(turn) for *_, turn in entries)
    for step in steps:
        assert step.source == "agent" or not (step.tool_calls or step.reasoning_content or step.metrics)
        ids = {None, *(made.tool_call_id for made in step.tool_calls)}
        assert step.observation is None or {r.source_call_id for r in step.observation.results} <= ids


def test_a_first_release_transcript_claims_only_what_it_knows(exported):
    trajectory = exported("first-release")
    _, turn = trajectory["steps"]
    assert (turn["metrics"], answers(turn)) == ({"prompt_tokens": 9}, [("first", "A floor.")])
    assert "extra" not in turn
    assert trajectory["final_metrics"] == {"total_steps": 2, "total_prompt_tokens": 9}


@pytest.mark.parametrize(
    ("kind", "outcome", "reward", "steps"),
    [("no-steps", "finished", 0, 1), ("error", "error", None, 3), ("open", None, None, 2)],
)
def test_short_episodes(exported, kind, outcome, reward, steps):
    trajectory = exported(kind)
    extra = trajectory["extra"]
    assert (extra["outcome"], extra["reward"], len(trajectory["steps"])) == (outcome, reward, steps)
    assert ("has not ended" in trajectory.get("notes", "")) == (kind == "open")


def test_an_episode_without_a_row_has_no_reward(exported, run):
    played(run)
    (run / "results.jsonl").write_text('{"torn')
    trajectory = exported()
    assert (trajectory["extra"]["outcome"], trajectory["extra"]["reward"]) == ("finished", None)
    assert "regrade" in trajectory["notes"]


def test_a_world_that_is_not_installed_exports_without_outside_answers(exported, run):
    played(run)
    [journal] = run.glob("episodes/*")
    header, step, *rest = lines(journal)
    changed = [header | {"world": "gone"}, step | {"answers": [Answer("voice", SECRET)]}, *rest]
    journal.write_bytes(b"".join(encode(entry) + b"\n" for entry in changed))
    assert "tool_definitions" not in exported()["agent"]


def test_the_command_gives_the_same_bytes_again(out):
    assert "exported to" in workaday("export", "atif", BASELINES / "hint", "--out", out)
    first = contents(out)
    workaday("export", "atif", BASELINES / "hint", "--out", out)
    assert contents(out) == first
    assert {path.stem for path in first} == {row["episode"] for row in results(BASELINES / "hint")}


def test_damage_is_named_and_stops_nothing_else(run, out):
    policy(run, "1-6")
    folder = RunFolder(run)
    garbled, cut, gone, bad_transcript, *sound = folder.episodes()
    folder.journal_path(garbled).write_text("nonsense\n")
    folder.journal_path(cut).write_bytes(folder.journal_path(cut).read_bytes()[:-1])
    folder.journal_path(gone).unlink()
    (run / "transcripts").mkdir(exist_ok=True)
    folder.transcript_path(bad_transcript).write_text('{"format": 1}\nnonsense\n')
    with (run / "results.jsonl").open("a") as file:
        file.write("nonsense\n")
    printed = workaday("export", "atif", run, "--out", out, status=1)
    assert all(f"{name} is not exported" in printed for name in (garbled, cut, gone, bad_transcript))
    assert "line 7, is not a result" in printed and "2 episode(s) exported" in printed
    assert sorted(path.stem for path in out.iterdir()) == sound


def test_bad_folders_are_explained(run, out, tmp_path):
    played(run)
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to(run)
    (out / f"{RunFolder(run).episodes()[0]}.json").mkdir(parents=True)
    for source, target, message in [
        (tmp_path, out, "is not a run folder"),
        (run, tmp_path / "file", "is a file"),
        (run, tmp_path / "file/below", "cannot be made"),
        (run, tmp_path / "link/atif", "lies in the run folder"),
        (run, out, "cannot be written"),
    ]:
        assert message in workaday("export", "atif", source, "--out", target, status=2)
    assert not (run / "atif").exists() and len(list(out.iterdir())) == 1


def test_memory_does_not_grow_with_the_run(tmp_path, out):
    peaks = []
    for seeds in ("1-10", "1-100"):
        policy(tmp_path / seeds, seeds)
        export(tmp_path / seeds, out, pytest.fail)  # so that imports are not counted
        tracemalloc.start()
        export(tmp_path / seeds, out, pytest.fail)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
