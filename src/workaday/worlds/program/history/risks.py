"""The FMEA as it was last rated, the evidence that has come in since, and the verification tests."""

from workaday.kernel import Stream
from workaday.kit.tables import to_csv
from workaday.worlds.program.history.setting import Setting, between
from workaday.worlds.program.ratings import action_priority, occurrence

RATED_DAYS_AGO = 400
# Each mode's effect, its possible severities, and its controls from the weakest to the strongest.
MODES = {
    "Braze joint leaks": (
        *("coolant reaches the power stage", (9, 10)),
        ("bubble test on a sample", "helium test on every plate", "in-line X-ray of the joint"),
    ),
    "Channel blocked by flux or swarf": (
        *("local hot spot and derating", (6, 7, 8)),
        ("visual check of the ports", "flow test on a sample", "flow test on every plate"),
    ),
    "Mounting face out of flat": (
        *("poor contact with the module", (5, 6, 7)),
        ("straight edge at set-up", "CMM on a sample", "laser scan of every face"),
    ),
    "Fins bent in handling": (
        *("uneven flow and higher pressure drop", (4, 5, 6)),
        ("operator's visual check", "comb gauge before brazing", "camera check before brazing"),
    ),
    "Port thread out of tolerance": (
        *("fitting weeps in the vehicle", (7, 8)),
        ("first-off gauge", "plug gauge on a sample", "torque-monitored fit on every plate"),
    ),
    "Marking unreadable": (
        *("serial cannot be traced", (2, 3, 4)),
        ("operator's visual check", "scan at packing", "graded scan at the marker"),
    ),
}
DETECTIONS = ((7, 8), (5, 6), (2, 3, 4))
VERIFIED = {"ST-1": "proof pressure", "ST-2": "burst", "EN-1": "internal corrosion", "EN-2": "vibration"}


def draw_risk_tables(stream: Stream, setting: Setting) -> dict[str, str]:
    fmea, controls, defects = [], [], []
    for number, (mode, (effect, severities, checks)) in enumerate(MODES.items(), 1):
        name, severity = f"FM-{number}", stream.choice(severities)
        weak, middling, strong = map(stream.choice, DETECTIONS)
        middle_status = "verified" if number == 1 else stream.choice(("verified", "verified", "withdrawn"))
        controls += [
            (name, checks[0], weak, "verified", setting.ago(900)),
            (name, checks[1], middling, middle_status, setting.ago(stream.integer(100, 300))),
            (
                name,
                checks[2],
                strong,
                stream.choice(("planned", "installed", "verified")),
                setting.ago(30 + number),
            ),
        ]
        old_rate, new_rate = (10 ** between(stream, -4.3, -1.8) for _ in range(2))
        quarters = [(_quarter(setting, back), stream.integer(180, 260) * 100) for back in range(8, 0, -1)]
        counts = [
            (quarter, units, round(units * (old_rate if n < 4 else new_rate) * between(stream, 0.6, 1.4)))
            for n, (quarter, units) in enumerate(quarters)
        ]
        defects += [(name, *count) for count in counts if number > 1]
        was = occurrence(sum(c[2] for c in counts[:4]), sum(c[1] for c in counts[:4])) if number > 1 else 4
        rated = (severity, was, weak, action_priority(severity, was, weak), setting.ago(RATED_DAYS_AGO))
        fmea.append((name, mode, effect, *rated))
    return {
        "failure_modes": to_csv("mode,failure,effect,severity,occurrence,detection,priority,rated", fmea),
        "controls": to_csv("mode,control,detection,status,since", controls),
        "defects": to_csv("mode,quarter,units,failures", defects),
        "verification": _verification(stream, setting),
    }


def _quarter(setting: Setting, back: int) -> str:
    year, quarter = divmod(setting.start.year * 4 + (setting.start.month - 1) // 3 - back, 4)
    return f"{year}-Q{quarter + 1}"


def _verification(stream: Stream, setting: Setting) -> str:
    on_p3 = [(), ("pass",), ("fail", "pass"), stream.choice((("pass",), ("pass", "fail"), ("void",)))]
    rows = []
    for (requirement, test), results in zip(VERIFIED.items(), stream.shuffled(on_p3), strict=True):
        rows.append((setting.ago(stream.integer(380, 430)), requirement, test, "P2", "pass"))
        for n, result in enumerate(results):
            rows.append((setting.ago(stream.integer(40, 55) - 28 * n), requirement, test, "P3", result))
    return to_csv("date,requirement,test,plate,result", sorted(rows))
