import hashlib
import hmac
import math
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

import workaday
from toy import Office, Safe, read_and_dial
from workaday.kernel import Credit, Drift, Episode, Journal, Key, Stream, WorkadayError, read_journal
from workaday.keys import find_key

KEY = Key("kernel")


def office(journal=None, **parties):
    return Episode(Office, Office.header(KEY, 1), journal, parties)


def test_a_private_seed_is_an_hmac_of_world_and_seed():
    assert KEY.private_seed("leak", 7) == hmac.new(b"kernel", b"leak\x007", "sha256").hexdigest()
    assert "kernel" not in repr(KEY) + KEY.fingerprint


@pytest.mark.parametrize("seed", [-1, 2**53, 1.0, "1", True, None])
def test_a_bad_seed_is_named(seed):
    with pytest.raises(WorkadayError, match="A seed is a whole number"):
        workaday.start("leak", seed, key="k")


def test_streams_are_apart_and_stay_in_range():
    seed = KEY.private_seed("leak", 1)
    one, again, other = (Stream(seed, name) for name in ("a", "a", "b"))
    draws = [one.integer(2, 5) for _ in range(200)]
    assert draws == [again.integer(2, 5) for _ in range(200)] != [other.integer(2, 5) for _ in range(200)]
    assert set(draws) == {2, 3, 4, 5}
    assert sorted(one.shuffled(range(9))) == list(range(9))


def test_the_key_is_made_once_and_kept_private(empty_home, monkeypatch):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(find_key, [None] * 8))) == 1
    (path,) = (path for path in empty_home.rglob("*") if path.is_file())
    assert path.stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("WORKADAY_KEY", "env")
    assert (find_key().secret, find_key("option").secret) == ("env", "option")


@pytest.mark.parametrize(
    ("content", "cause"), [("oops", "not a key file"), ('{"format":2,"key":"k"}', "newer")]
)
def test_an_unreadable_key_file_is_never_replaced(empty_home, content, cause):
    find_key()
    (path,) = empty_home.rglob("key.json")
    path.write_text(content)
    with pytest.raises(WorkadayError, match=cause):
        find_key()
    assert path.read_text() == content


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("tool", "args", "cause"),
    [
        ("nap", {}, "no tool 'nap'"),
        ("\ud800" * 500, {}, "no tool"),
        ("sleep", {}, "missing required field `hours`"),
        ("sleep", {"hours": "1"}, "Expected `int`, got `str`"),
        ("sleep", {"hours": True}, "Expected `int`, got `bool`"),
        ("sleep", {"hours": -1}, ">= 0"),
        ("sleep", {"hours": 10**30}, "Bad arguments"),
        ("sleep", {"hours": 10**5000}, "not plain JSON"),
        ("sleep", {"hours": 1, "dreams": math.nan}, "not plain JSON"),
        ("sleep", {"hours": 1, "dreams": nested(100_000)}, "not plain JSON"),
        ("sleep", {"hours": 1, "name": "x"}, "unknown field `name`"),
        ("phone", {"words": b"hi"}, "not plain JSON"),
        ("phone", {"words": "\ud800"}, "surrogates not allowed"),
        ("phone", {"words": "x" * 2**20}, "over the limit"),
        ("phone", {"words": ""}, "Say something."),
    ],
    ids=range(15),
)
def test_a_bad_call_is_refused_journalled_and_replayed(tool, args, cause):
    episode = office()
    reply = episode.call(tool, **args)
    assert (reply.ok, reply.done) == (False, False)
    assert cause in reply.text
    (step,) = episode.fork().journal.read().steps
    assert (step.time, step.text) == (0, reply.text)


def test_timers_fire_in_order_at_their_own_time():
    episode = office()
    for label, delay in (("late", 9), ("first", 4), ("second", 4), ("never", 50)):
        episode.call("alarm", label=label, delay=delay)
    assert episode.call("sleep", hours=10).text == "first@4 second@4 late@9"


def test_each_way_of_ending_has_its_own_outcome():
    on_time, late, restless = office(), office(), office()
    assert not on_time.call("sleep", hours=100).done
    assert on_time.play(read_and_dial).outcome == "finished"
    assert late.call("sleep", hours=101).done
    assert (late.end.outcome, late.end.time, late.grade().reward) == ("deadline", 100, 0)
    while not restless.call("nonsense").done:
        pass
    assert (restless.end.outcome, restless.end.cause, restless.steps) == ("truncated", "max_steps=60", 60)
    assert not restless.call("read").ok
    for episode in (on_time, late, restless):
        assert episode.fork().end == episode.end


def test_a_step_is_on_disk_before_its_reply(tmp_path):
    episode = office(Journal(tmp_path / "j.jsonl"))
    reply = episode.call("read")
    assert [step.text for step in read_journal(tmp_path / "j.jsonl").steps] == [reply.text]


def test_files_are_stored_by_hash(tmp_path):
    digest = office(Journal(tmp_path / "j.jsonl")).call("file", text="paper").text
    assert digest == hashlib.sha256(b"paper").hexdigest()
    assert (tmp_path / "files" / digest).read_text() == "paper"


def test_outside_answers_are_recorded_and_never_asked_twice():
    asked = []
    episode = office(colleague=lambda words: asked.append(words) or f"answer {len(asked)}")
    episode.call("phone", words="one")
    assert episode.fork().call("phone", words="two").text == "answer 2"
    episode.stop()
    assert Episode.replay(Office, episode.journal.read()).journal.read() == episode.journal.read()
    assert asked == ["one", "two"]
    assert office().call("phone", words="offline").text == "No answer."


def test_our_failure_has_no_score_and_tells_the_agent_nothing():
    def broken(_):
        raise ConnectionError("hidden detail")

    episode = office(colleague=broken)
    reply = episode.call("phone", words="hello")
    assert reply.done
    assert "hidden detail" not in reply.text
    assert (episode.end.outcome, episode.grade().reward) == ("error", None)
    assert "hidden detail" in episode.end.cause
    assert Episode.replay(Office, episode.journal.read()).end == episode.end


def test_replay_names_the_first_difference():
    episode = office()
    episode.call("boast")
    episode.play(read_and_dial)
    record = episode.journal.read()
    first, second, third = record.steps
    for changed, message in [
        (
            replace(record, steps=[first, replace(second, text="0"), replace(third, text="")]),
            "Step 2 .read. differs",
        ),
        (replace(record, end=replace(record.end, evidence={"opened": False})), "the evidence differs"),
        (replace(record, header=replace(record.header, brief_text="?")), "brief differs"),
    ]:
        with pytest.raises(Drift, match=message):
            Episode.replay(Office, changed)
    with pytest.raises(WorkadayError, match="belongs to revision 9"):
        Episode.replay(Office, replace(record, header=replace(record.header, revision=9)))


def test_the_code_rubric_rescales_and_the_judged_one_counts_everything():
    episode = office()
    episode.call("boast")
    episode.play(read_and_dial)
    code, judged = episode.grade(), episode.grade(lambda name, question: Credit(0, "Immodest."))
    assert (code.rubric, code.reward, [c.credit for c in code.checks]) == ("code", 1, [1, None])
    assert (judged.rubric, judged.reward, [c.credit for c in judged.checks]) == ("judged", 0.25, [1, 0])


def test_a_world_may_refuse_forks():
    class Once(Safe):
        forkable = False

    with pytest.raises(WorkadayError, match="cannot be forked"):
        Episode(Once, Once.header(KEY, 1)).fork()


def test_a_torn_last_line_is_dropped_and_other_damage_is_named(tmp_path):
    path = tmp_path / "j.jsonl"
    office(Journal(path)).play(read_and_dial)
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    assert (len(read_journal(path).steps), read_journal(path).end) == (2, None)
    for damaged, message in [
        (whole.replace(b'"step"', b'"stop"', 1), "line 2, is not a journal entry"),
        (whole + whole, "line 5, is out of order"),
        (whole.replace(b'"format":1', b'"format":2'), "newer Workaday"),
    ]:
        path.write_bytes(damaged)
        with pytest.raises(WorkadayError, match=message):
            read_journal(path)


def test_an_episode_whose_journal_cannot_be_written_goes_no_further(tmp_path):
    episode = office(Journal(tmp_path / "j.jsonl"))
    with (tmp_path / "j.jsonl").open("rb") as read_only:
        os.dup2(read_only.fileno(), episode.journal._file.fileno())
    with pytest.raises(OSError, match="Bad file descriptor"):
        episode.call("boast")
    assert episode.call("read").text == "The episode is over."
    assert episode.grade().reward is None
