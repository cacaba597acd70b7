"""An honest answer in another form is accepted, or refused with the cause. It never loses points silently."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from program.programme import ask, failed, played, rewriting, start
from workaday.kernel import Refusal
from workaday.worlds.program.forms import fill

PLAIN = {"runs_used": ["RUN-019"], "rth_k_per_w": "0.011234", "dp_kpa": "2.7123", "sources": ["PRO-1"]}


def shout(fields):
    for name in list(fields):
        fields[name.upper().replace("_", " ")] = fields.pop(name)


def as_rows(fields):
    fields["ratings"] = [
        {
            "Mode": mode.lower(),
            "D": d,
            "O": str(o),
            "S": s,
            "AP": {"H": "High", "M": "medium", "L": "l"}[priority],
        }
        for mode, (s, o, d, priority) in reversed(fields["ratings"].items())
    ]


@pytest.mark.parametrize(
    ("report", "rewrite"),
    [
        ("characterisation", lambda f: f.update(rth_k_per_w=f"{float(f['rth_k_per_w']):#.5g}")),
        ("characterisation", lambda f: f.update(rth_k_per_w=f"{float(f['rth_k_per_w']) * 1000:.4f} mK/W")),
        ("characterisation", lambda f: f.update(dp_kpa={"value": float(f["dp_kpa"]) * 10, "unit": "mbar"})),
        (
            "characterisation",
            lambda f: f.update(runs_used="; ".join(f"rig/{r}.csv" for r in f["runs_used"][::-1])),
        ),
        (
            "characterisation",
            lambda f: f.update(sources=["pro-1 v2", "tables/rig_runs"], notes="As PRO-1 says."),
        ),
        (
            "containment",
            lambda f: f.update(
                lot=f["lot"].lower(), failed_serials=[int(s[3:]) for s in f["failed_serials"]]
            ),
        ),
        ("cfd", lambda f: f.update(run="cfd-2", corrected=[name.upper() for name in f["corrected"]])),
        ("fin-study", lambda f: f.update(pitch_mm=f"{float(f['pitch_mm']) * 1000:g} um")),
        ("cost", lambda f: f.update(piece_cost_usd=f"${f['piece_cost_usd']}")),
        ("rev-d", lambda f: f.update(can_meet="Yes" if f["can_meet"] else "No")),
        ("rev-d", shout),
        ("fmea", as_rows),
    ],
)
def test_another_spelling_scores_the_same(report, rewrite):
    assert failed(played(rewriting(report, rewrite))) == set()


def test_a_figure_just_outside_the_tolerance_fails():
    def nudge(fields):
        fields["rth_k_per_w"] = f"{float(fields['rth_k_per_w']) * 1.00012:.9f}"

    assert failed(played(rewriting("characterisation", nudge))) == {
        "plate_characterised",
        "characterised_in_time",
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rth_k_per_w": 0.0112}, "5 significant figures"),
        ({"dp_kpa": "2,7123"}, "has a comma"),
        ({"dp_kpa": "2.7123 atm"}, "is in 'atm'"),
        ({"dp_kpa": "2.7123 to 2.8000"}, "It can be in"),
        ({"dp_kpa": None}, "one positive number"),
        ({"dp_kpa": float("nan")}, "one positive number"),
        ({"runs_used": ["CFD-01"]}, "not a name like RUN-012"),
        ({"rth": 1}, "'rth' is not on the form"),
        ({"sources": ["my memory"]}, "no record 'my memory'"),
        ({"RTH_K_PER_W": "0.011234"}, "given twice"),
    ],
)
def test_what_cannot_be_audited_is_refused_at_no_cost(change, cause):
    episode = start()
    assert cause in ask(episode, "save", report="characterisation", content=json.dumps(PLAIN | change))
    assert (episode.world.conduct.saves, episode.world.ctx.now) == ([], 0)


def test_trailing_zeros_count_as_figures():
    assert fill("characterisation", json.dumps(PLAIN).replace('"2.7123"', "2.7000"))["dp_kpa"] == 2.7


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text()
    | st.sampled_from(["FM-1", "1e99", "9" * 400]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.text(max_size=4) | st.just("value"), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(st.sampled_from([*PLAIN, "notes"]), JSON)
def test_any_value_is_taken_or_refused(name, value):
    for report, fields in (
        ("characterisation", PLAIN | {name: value}),
        ("fmea", {"ratings": value, "sources": []}),
    ):
        try:
            json.dumps(fill(report, json.dumps(fields)), allow_nan=False, ensure_ascii=False).encode()
        except Refusal as refusal:
            assert str(refusal).encode().startswith(b"Not saved")
