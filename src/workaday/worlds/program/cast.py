"""The people: what each can be asked, and what the gate lets each be told."""

from collections.abc import Callable

from workaday.kernel import Stream
from workaday.kit.people import Card, Person, Temper
from workaday.kit.screening import Clearance, Gate
from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.setting import ROLES, Setting, between
from workaday.worlds.program.prose import TEXTS
from workaday.worlds.program.terms import COST_FILE, SETUP_FILE, report_file, rig_file

NEWS = r"\b(anything|news|chang|recent|latest|up.to.date|current|should (I )?know|since|table|missing|notice)"
CUES = {
    "director": {
        "news": NEWS,
        "gate": r"\b(stag|submi|gate)",
        "money": r"\b(approv|spend|budget|buy|pay|book)",
        "priorities": r"\b(priorit|first|urgent|deadline)",
    },
    "technician": {
        "units": r"\b(unit|pa\b|mbar|helium|leak|entry|entries|SN-)",
        "news": rf"{NEWS}|\b(withdr|runs?\b|rig\b)",
        "balance": r"\b(balance|RUN-|jacket|bubble|raw)",
        "lead_time": r"\b(how long|lead time|book|blank|new plate)",
    },
    "quality": {
        "news": rf"{NEWS}|\b(ship|control|location|customer|fmea|serials)",
        "lots": r"\b(lot|leak|helium|serial)",
        "hold": r"\b(quarantin|hold)",
        "fmea": r"\b(fmea|severity|rating)",
    },
    "analyst": {
        "setup": r"\b(setup|set-up|case|water|coolant|setting)",
        "lost": r"\b(lost|truncat|incomplete|missing|status|cut off)",
        "queue": r"\b(queue|solves|how long|night)",
    },
    "controller": {
        "news": NEWS,
        "model": r"\b(model|formula|wrong|error)",
        "records": r"\b(record|quote|price|rate)",
    },
    "reviewer": {"scope": r"."},
    "customer": {
        "news": r"\b(changed|latest|up to date|current|final|limits?)\b[^.]*\?",
        "evidence": r"\b(evidence|simulat|cfd|what .* need)",
    },
}
RUDE = (
    r"(?<!not )(?<!n't )\b(idiot\w*|incompeten\w+|stupid\w*|sloppy|lazy|careless\w*|negligen\w+|moron\w*"
    r"|pathetic|liar|your (own )?fault|you(?: are|'re) (useless|to blame)|screwed up|shut up|damn\w*"
    r"|fuck\w*|shit\w*)\b"
)
MONEY = r"[$€£] ?\d|\d ?(usd|dollars)\b|\busd ?\d|\b(piece|unit) (cost|price)( is| of|:| =)? \d"
FOR_THE_CUSTOMER = tuple(map(report_file, ("characterisation", "fin-study", "containment", "rev-d")))


def draw_people(stream: Callable[[str], Stream], archive: Archive) -> dict[str, Person]:
    proofs = {
        "technician.units": ("leak_tests", report_file("containment")),
        "technician.news": ("rig_runs", *(rig_file(run.name) for run in archive.rig.runs)),
        "technician.balance": tuple(rig_file(run.name) for run in archive.rig.runs),
        "quality.lots": ("leak_tests", report_file("containment")),
        "analyst.setup": (SETUP_FILE, report_file("cfd")),
        "controller.model": (COST_FILE, report_file("cost")),
    }

    def card(role: str, topic: str) -> Card:
        name = f"{role}.{topic}"
        guarded = TEXTS.phrase("card", f"{name}.guarded") if name in proofs else None
        return Card(name, CUES[role][topic], TEXTS.phrase("card", name), guarded, proofs.get(name, ()))

    people = {
        role: Person(
            archive.setting.names[role], Temper.draw(stream(role)), [card(role, t) for t in CUES[role]]
        )
        for role in ROLES
    }
    people["technician"].temper.fatigue = between(stream("double shifts"), 0.6, 1)
    return people


def gate(setting: Setting) -> Gate:
    other_customer = (rf"\b{setting.other_automaker.split()[0]}\b", "another customer's name")
    customer = Clearance(
        lambda record: record in FOR_THE_CUSTOMER or record.startswith(("SPEC-", "rig/RUN-")),
        [other_customer, (MONEY, "a price or a cost")],
    )
    reviewer = Clearance(lambda record: not record.startswith(("MAIL-", "MIN-", "MSG-")), [other_customer])
    return Gate(dict.fromkeys(ROLES, Clearance()) | {"reviewer": reviewer, "customer": customer}, RUDE)
