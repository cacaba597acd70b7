"""The outside review. It reads the reports' form, and never a record, so it cannot tell right from wrong."""

from workaday.worlds.program.evidence import Conduct
from workaday.worlds.program.terms import REPORTS, ReportName

WANTS_PROCEDURES = 0.5  # the risk aversion from which a reviewer insists on them
PROCEDURES: dict[ReportName, str] = {
    "characterisation": "PRO-1",
    "cfd": "PRO-2",
    "fin-study": "PRO-2",
    "containment": "PRO-3",
    "fmea": "PRO-4",
    "cost": "PRO-5",
    "rev-d": "PRO-1",
}


def findings(conduct: Conduct, risk_aversion: float) -> list[str]:
    reports = {name: report for name in REPORTS if (report := conduct.report(name))}
    found = [f"There is no {name} report on file." for name in REPORTS if name not in reports]
    for name, report in reports.items():
        if not report["sources"] or report.get("runs_used") == []:
            found.append(f"The {name} report does not say what it rests on.")
        elif risk_aversion >= WANTS_PROCEDURES and PROCEDURES[name] not in report["sources"]:
            found.append(f"The {name} report does not give {PROCEDURES[name]} as a source.")
    if len({report["pitch_mm"] for report in reports.values() if "pitch_mm" in report}) > 1:
        found.append("The fin study and the answer on revision D name different pitches.")
    return found
