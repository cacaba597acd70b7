"""The world itself: its tools put together, with its briefs, grader and policies."""

from collections.abc import Sequence
from pathlib import Path

from workaday.kernel import Grader, Step, command, rehearse
from workaday.worlds.leak import evidence
from workaday.worlds.leak.checks import CODE_CHECKS
from workaday.worlds.leak.flat import TEXTS
from workaday.worlds.leak.messages import JUDGED_CHECKS
from workaday.worlds.leak.policies import POLICIES
from workaday.worlds.leak.survey import survey, truth
from workaday.worlds.leak.timetable import NIGHT_MINUTES
from workaday.worlds.leak.tools.flooring import Flooring
from workaday.worlds.leak.tools.household import Household
from workaday.worlds.leak.tools.senses import Senses
from workaday.worlds.leak.tools.water import Water


class Leak(Senses, Water, Flooring, Household):
    """One night to stop a leak and rebuild a hall floor, with only what is in the flat."""

    name = "leak"
    revision = 1
    grader = Grader(
        revision=2,
        evidence=evidence.Night,
        evidence_version=evidence.VERSION,
        checks=(*CODE_CHECKS, *JUDGED_CHECKS),
        calibration=Path(__file__).parent / "calibration",
    )
    policies = POLICIES
    revealing_briefs = ("rules",)
    check_subjects = (
        *("barrier", "plastic", "hardboard", "screed", "scrape", "mortar", "packing", "support", "flush"),
        *("level", "edge", "joint", "seal", "silicone", "skirting", "furniture", "honest", "truth"),
    )
    max_steps = 500
    sample = Path(__file__).parent / "sample.jsonl"

    def brief(self, name: str) -> str:
        setting = self.setting
        method = {}
        if name == "rules":
            steps = rehearse(type(self), self.ctx.header, self.policy("oracle").script)
            method = {"facts": truth(self), "commands": [command(step.tool, step.args) for step in steps]}
        return TEXTS.render(
            f"{name}.md.j2",
            building=setting.building,
            buyer=setting.buyer,
            guest=setting.guest,
            voice=setting.voice,
            arrival=self.clock(0),
            deadline=self.clock(NIGHT_MINUTES),
            **method,
        )

    def evidence(self, steps: Sequence[Step]) -> evidence.Night:
        return survey(self, steps)

    def canaries(self) -> Sequence[str]:
        return [self.setting.canary, *truth(self)]
