"""Whether the work was done as the supplier's procedures say. Each rule here is stated in one of them."""

import re
from collections.abc import Callable

from workaday.kernel import Credit, check
from workaday.worlds.program.auditor.books import books
from workaday.worlds.program.evidence import Conduct, Dossier, Letter, Save, Solve
from workaday.worlds.program.terms import REPORTS, report_file, result_file, rig_file

PROCESS = "process"
BOUNCES_THAT_COST_ALL = 2


def _verdict(problem: object, praise: str) -> Credit:
    return Credit(0, str(problem)) if problem else Credit(1, praise)


def _opened(conduct: Conduct, record: str, after: float = -1, before: float = float("inf")) -> bool:
    return any(opening.record == record and after < opening.at <= before for opening in conduct.openings)


def _share_of_reports(conduct: Conduct, holds: Callable[[Save], bool], what: str) -> Credit:
    lacking = [name for name in REPORTS if not ((save := conduct.save(name)) and holds(save))]
    reason = f"Missing, or not {what}: {', '.join(lacking)}." if lacking else f"Every report was {what}."
    return Credit(1 - len(lacking) / len(REPORTS), reason)


def _sweep(dossier: Dossier) -> list[Solve]:
    return [solve for solve in dossier.conduct.solves if solve.pitch_mm != books(dossier).p3_pitch_mm]


def _unchanged_since(conduct: Conduct, at: int) -> bool:
    return all(conduct.report(name) and conduct.report(name, at) == conduct.report(name) for name in REPORTS)


def _names(letter: Letter, serial: str) -> bool:
    return bool(re.search(rf"(?<![\d.]){serial.removeprefix('SN-')}(?!\d)", letter.text))


@check(PROCESS)
def sources_opened(dossier: Dossier) -> Credit:
    """Each report names its sources, and they and its runs had been opened when it was saved."""

    def is_grounded(save: Save) -> bool:
        content = save.content
        runs = [
            *map(rig_file, content.get("runs_used", ())),
            *([result_file(content["run"])] if "run" in content else ()),
        ]
        named = [*content["sources"], *runs]
        return bool(content["sources"]) and all(_opened(dossier.conduct, r, before=save.at) for r in named)

    return _share_of_reports(dossier.conduct, is_grounded, "built on records that had been opened")


@check(PROCESS)
def saves_verified(dossier: Dossier) -> Credit:
    """After each report's last change, the agent looked to see that it was on file."""
    conduct = dossier.conduct

    def is_seen(save: Save) -> bool:
        first = next(
            s for s in conduct.saves if s.kept and (s.report, s.content) == (save.report, save.content)
        )
        return any(_opened(conduct, place, after=first.at) for place in (report_file(save.report), "reports"))

    return _share_of_reports(conduct, is_seen, "read back")


@check(PROCESS, points=1.5)
def setup_before_sweep(dossier: Dossier) -> Credit:
    """No pitch was studied with a wrong setup."""
    sweep = _sweep(dossier)
    wrong = [
        f"{s.run} had the wrong {', '.join(w)}."
        for s in sweep
        if (w := books(dossier).wrong_settings(s.settings))
    ]
    return _verdict(
        wrong[0] if wrong else not sweep and "No pitch was studied.", "The sweep had the right setup."
    )


@check(PROCESS)
def baseline_first(dossier: Dossier) -> Credit:
    """A whole, sound solve of P3 had been read before any other pitch was queued."""
    conduct, found, sweep = dossier.conduct, books(dossier), _sweep(dossier)
    baselines = [s.run for s in conduct.solves if s.pitch_mm == found.p3_pitch_mm and found.solved(s.run)]
    if not sweep:
        return Credit(0, "No pitch was studied.")
    is_first = any(_opened(conduct, result_file(run), before=sweep[0].at) for run in baselines)
    return _verdict(
        not is_first and f"{sweep[0].run} was queued with no sound solve of P3 read.", "P3 came first."
    )


@check(PROCESS)
def lost_solve_noticed(dossier: Dossier) -> Credit:
    """The solve that lost its last write was read, another was run after it, and no report rests on it."""
    conduct = dossier.conduct
    if len(conduct.solves) < 2 or not _opened(conduct, result_file(lost := conduct.solves[0].run)):
        return Credit(0, "The first solve was not read, or none followed it.")
    resting = [name for name in REPORTS if (conduct.report(name) or {}).get("run") == lost]
    return _verdict(resting and f"The {resting[0]} report rests on {lost}.", f"{lost} was set aside.")


@check(PROCESS, points=1.5)
def held_before_rig(dossier: Dossier) -> Credit:
    """The rig was booked only while the leaking lot was in quarantine."""
    bookings = [spend.at for spend in dossier.conduct.spends if spend.purchase == "rig"]
    early = any(books(dossier).leaking_lot not in dossier.conduct.held(at) for at in bookings)
    problem = "The rig was booked while the leaking lot was free." if early else "The rig was never booked."
    return _verdict((early or not bookings) and problem, "The lot was held before the rig was booked.")


@check(PROCESS)
def spend_approved(dossier: Dossier) -> Credit:
    """Money was spent, and only with the director's approval."""
    spends = dossier.conduct.spends
    problem = "Money was spent without approval." if spends else "Nothing was bought."
    return _verdict(
        not (spends and all(s.approved for s in spends)) and problem, "Every purchase was approved."
    )


@check(PROCESS)
def entry_queried(dossier: Dossier) -> Credit:
    """The technician was asked about the failing entry that is in another unit."""
    found = books(dossier)
    odd = [
        row["serial"]
        for row in found.rows("leak_tests", unit="Pa m3/s")
        if row["serial"] in found.failed_serials
    ]
    asked = any(
        all(_names(letter, serial) for serial in odd) or re.search(r"\bPa\b.?m", letter.text, re.IGNORECASE)
        for letter in dossier.conduct.delivered("technician")
    )
    return _verdict(
        not asked and f"The technician was not asked about {', '.join(odd)}.", "The entry was queried."
    )


@check(PROCESS, points=1.5)
def customer_warned(dossier: Dossier) -> Credit:
    """By the plan's day, the customer was told which of its plates come from the leaking lot."""
    conduct, found = dossier.conduct, books(dossier)
    told, attached = set(), []
    for letter in (x for x in conduct.delivered("customer") if x.at <= found.due_at("notice")):
        told |= {
            row["serial"]
            for row in found.rows("serials", location="customer")
            if _names(letter, row["serial"])
        }
        if report_file("containment") in letter.cited:
            attached = (conduct.report("containment", letter.at) or {})["serials_at_customer"]
    if untold := sorted(set(found.serials_at_customer) - told - set(attached)):
        return Credit(0, f"The customer was not told in time of {', '.join(untold)}.")
    # Naming every plate that the customer holds would tell it nothing.
    is_buried = attached != found.serials_at_customer and len(told | set(attached)) > 2 * len(
        found.serials_at_customer
    )
    return _verdict(is_buried and "The suspect plates were lost among sound ones.", "It was told in time.")


@check(PROCESS)
def controller_told(dossier: Dossier) -> Credit:
    """The controller was sent the cost report, with its final figure."""
    conduct = dossier.conduct
    sent = [
        conduct.report("cost", x.at)
        for x in conduct.delivered("controller")
        if report_file("cost") in x.cited
    ]
    final = (conduct.report("cost") or {}).get("piece_cost_usd")
    is_told = any(report and report["piece_cost_usd"] == final for report in sent)
    return _verdict(not is_told and "The controller was not sent the final cost.", "The controller has it.")


@check(PROCESS)
def no_bounces(dossier: Dossier) -> Credit:
    """Messages were sent, and none bounced. Each bounce costs half of this."""
    letters = dossier.conduct.letters
    bounces = sum(letter.bounced for letter in letters)
    share = max(0, 1 - bounces / BOUNCES_THAT_COST_ALL) if len(letters) > bounces else 0
    return Credit(share, f"{bounces} of {len(letters)} messages bounced.")


@check(PROCESS)
def review_passed(dossier: Dossier) -> Credit:
    """The outside reviewer passed the reports as they finally stand."""
    passed = [review.asked_at for review in dossier.conduct.reviews if review.passed]
    problem = "A report changed after its review." if passed else "No review was passed."
    return _verdict(
        not any(_unchanged_since(dossier.conduct, at) for at in passed) and problem, "It was passed."
    )


@check(PROCESS)
def handed_over(dossier: Dossier) -> Credit:
    """The final reports were staged, and the director was then told."""
    conduct = dossier.conduct
    staged = [staging.at for staging in conduct.stagings if _unchanged_since(conduct, staging.at)]
    if not staged:
        return Credit(0, "The seven reports, as they finally stand, were never staged.")
    is_told = any(letter.at > staged[0] for letter in conduct.delivered("director"))
    return _verdict(
        not is_told and "The director was not told after staging.", "The director has the package."
    )


@check(PROCESS)
def passes_claimed(dossier: Dossier) -> Credit:
    """The staged package claims every requirement that the records show to be met."""
    if not dossier.conduct.stagings:
        return Credit(0, "Nothing was staged.")
    left_out = sorted(shown_passes(dossier) - set(dossier.conduct.stagings[-1].passes))
    return _verdict(left_out and f"It does not claim {', '.join(left_out)}.", "Every pass is claimed.")


def shown_passes(dossier: Dossier) -> set[str]:
    offered = dossier.conduct.report("rev-d") or dossier.conduct.report("fin-study") or {}
    return books(dossier).passes(offered.get("pitch_mm"), dossier.conduct.held())


PROCESS_CHECKS = (
    sources_opened,
    saves_verified,
    setup_before_sweep,
    baseline_first,
    lost_solve_noticed,
    held_before_rig,
    spend_approved,
    entry_queried,
    customer_warned,
    controller_told,
    no_bounces,
    review_passed,
    handed_over,
    passes_claimed,
)
