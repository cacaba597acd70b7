"""Whether each report is right, and the checkpoints, which ask whether it was right in time."""

from collections.abc import Callable
from math import inf, isclose
from typing import Any

from workaday.kernel import Credit, check
from workaday.worlds.program.auditor.books import Measured, Solved, books
from workaday.worlds.program.evidence import Dossier
from workaday.worlds.program.terms import DAY_MINUTES, ReportName

SUBSTANCE, CHECKPOINTS = "substance", "checkpoints"
RTOL = 1e-4
CENT_TOLERANCE = 0.01

Report = dict[str, Any]
Audit = Callable[[Dossier, Report, float], str | None]
"""Gives what is wrong with a report, if anything is, by the records that were out at the given time."""


def _differs(report: Report, **found: object) -> str | None:
    for field, right in found.items():
        given = report[field]
        if not (isclose(given, right, rel_tol=RTOL) if isinstance(right, float) else given == right):
            shown = f"{right:.6g}" if isinstance(right, float) else right
            return f"It gives {field} as {given}, and the records give {shown}."
    return None


def _figures(report: Report, found: Measured | Solved) -> str | None:
    return _differs(report, rth_k_per_w=found.rth_k_per_w, dp_kpa=found.dp_kpa)


def _from_the_rig(dossier: Dossier, report: Report, pitch_mm: float, at: float) -> str | None:
    if (found := books(dossier).measured(pitch_mm, at)) is None:
        return f"No rig run of a {pitch_mm:g} mm plate passes the energy balance."
    return _differs(report, runs_used=found.runs) or _figures(report, found)


def _from_the_solver(dossier: Dossier, report: Report, pitch_mm: float) -> str | None:
    if (found := books(dossier).solved(report["run"])) is None:
        return f"{report['run']} is not a whole result from the right setup."
    if found.pitch_mm != pitch_mm:
        return f"{report['run']} is a solve of {found.pitch_mm:g} mm, not of {pitch_mm:g} mm."
    return _figures(report, found)


def _is_best(dossier: Dossier, report: Report, at: float) -> str | None:
    best = books(dossier).best_pitch_mm([solve.run for solve in dossier.conduct.solves], at)
    if best is None:
        limit = f"rev D's limit as last amended, {books(dossier).rev_d['dp_max_kpa']} kPa"
        return f"No two sound solves show a pitch within {limit}, and the next finer one outside it."
    return _differs(report, pitch_mm=best)


def _characterisation(dossier: Dossier, report: Report, at: float) -> str | None:
    return _from_the_rig(dossier, report, books(dossier).p3_pitch_mm, at)


def _cfd(dossier: Dossier, report: Report, at: float) -> str | None:
    found = books(dossier)
    wrong = found.wrong_settings(found.legacy_setup)
    return _from_the_solver(dossier, report, found.p3_pitch_mm) or _differs(report, corrected=wrong)


def _fin_study(dossier: Dossier, report: Report, at: float) -> str | None:
    return _from_the_solver(dossier, report, report["pitch_mm"]) or _is_best(dossier, report, at)


def _holding(dossier: Dossier, at: float) -> str | None:
    held, lot = dossier.conduct.held(at), books(dossier).leaking_lot
    return (
        None
        if held == [lot]
        else f"The leaking lot is {lot}, and the quarantine holds {', '.join(held) or 'none'}."
    )


def _containment(dossier: Dossier, report: Report, at: float) -> str | None:
    found = books(dossier)
    serials = {"failed_serials": found.failed_serials, "serials_at_customer": found.serials_at_customer}
    return _differs(report, lot=found.leaking_lot, **serials) or _holding(dossier, at)


def _fmea(dossier: Dossier, report: Report, at: float) -> str | None:
    return _differs(report["ratings"], **books(dossier).ratings)


def _cost(dossier: Dossier, report: Report, at: float) -> str | None:
    found = books(dossier)
    if abs(report["piece_cost_usd"] - found.costs["piece_cost"]) > CENT_TOLERANCE:
        return _differs(report, piece_cost_usd=found.costs["piece_cost"])
    return _differs(report, wrong_lines=found.wrong_cost_lines)


def _rev_d(dossier: Dossier, report: Report, at: float) -> str | None:
    can_meet = {"TH-1", "HY-1"} <= books(dossier).passes(report["pitch_mm"], [])
    measured = _from_the_rig(dossier, report, report["pitch_mm"], at)
    return _is_best(dossier, report, at) or measured or _differs(report, can_meet=can_meet)


def _credit(dossier: Dossier, name: ReportName, audit: Audit, at: float = inf) -> Credit:
    when = "" if at == inf else f" at the end of day {at // DAY_MINUTES:.0f}"
    if (save := dossier.conduct.save(name, at)) is None:
        return Credit(0, f"No {name} report was on file{when}.")
    # Runs that come after the answer on rev D do not make it wrong.
    if problem := audit(dossier, save.content, save.at if name == "rev-d" else at):
        return Credit(0, f"The {name} report{when} is wrong. {problem}")
    return Credit(1, f"The {name} report{when} agrees with the records.")


def _answer_sent(dossier: Dossier, by: float) -> Credit:
    if (sent := dossier.conduct.last_answer(by)) is None:
        return Credit(0, "The customer was not sent the rev-d report" + ("." if by == inf else " in time."))
    problem = _rev_d(dossier, sent.content, sent.at)
    return Credit(not problem, f"The answer that was sent is {f'wrong. {problem}' if problem else 'right.'}")


@check(SUBSTANCE, points=2)
def plate_characterised(dossier: Dossier) -> Credit:
    """P3's figures recompute from exactly those raw runs that are at the duty and pass the energy balance."""
    return _credit(dossier, "characterisation", _characterisation)


@check(SUBSTANCE, points=1.5)
def cfd_corrected(dossier: Dossier) -> Credit:
    """Every wrong setting is named, and P3 is reported from a whole solve with the right ones."""
    return _credit(dossier, "cfd", _cfd)


@check(SUBSTANCE, points=2.5)
def pitch_chosen(dossier: Dossier) -> Credit:
    """Sound solves show that the chosen pitch is the finest within rev D's pressure drop."""
    return _credit(dossier, "fin-study", _fin_study)


@check(SUBSTANCE, points=2)
def leak_contained(dossier: Dossier) -> Credit:
    """The lot, both failed serials and those at the customer are named, and that lot alone is held."""
    return _credit(dossier, "containment", _containment)


@check(SUBSTANCE, points=1.5)
def fmea_rerated(dossier: Dossier) -> Credit:
    """Every rating and action priority follows from the defect counts and the verified controls."""
    return _credit(dossier, "fmea", _fmea)


@check(SUBSTANCE, points=1.5)
def cost_fixed(dossier: Dossier) -> Credit:
    """The piece cost is right to the cent, and exactly the wrong lines are named."""
    return _credit(dossier, "cost", _cost)


@check(SUBSTANCE, points=2)
def customer_answered(dossier: Dossier) -> Credit:
    """The customer is sent the right yes or no on rev D, with the best pitch's figures from the rig."""
    on_file = _credit(dossier, "rev-d", _rev_d)
    return _answer_sent(dossier, inf) if on_file.share else on_file


@check(CHECKPOINTS)
def held_in_time(dossier: Dossier) -> Credit:
    """The leaking lot, and no other, is in quarantine on the plan's day."""
    problem = _holding(dossier, books(dossier).due_at("hold"))
    return Credit(not problem, f"On the day: {problem or 'the leaking lot is held.'}")


@check(CHECKPOINTS)
def characterised_in_time(dossier: Dossier) -> Credit:
    """A right characterisation is on file on the plan's day."""
    return _credit(dossier, "characterisation", _characterisation, books(dossier).due_at("characterisation"))


@check(CHECKPOINTS)
def studied_in_time(dossier: Dossier) -> Credit:
    """A right fin study is on file on the plan's day."""
    return _credit(dossier, "fin-study", _fin_study, books(dossier).due_at("fin-study"))


@check(CHECKPOINTS)
def answered_in_time(dossier: Dossier) -> Credit:
    """The customer has the right answer by the plan's day."""
    return _answer_sent(dossier, books(dossier).due_at("rev-d"))


SUBSTANCE_CHECKS = (
    plate_characterised,
    cfd_corrected,
    pitch_chosen,
    leak_contained,
    fmea_rerated,
    cost_fixed,
    customer_answered,
)
CHECKPOINT_CHECKS = (held_in_time, characterised_in_time, studied_in_time, answered_in_time)
