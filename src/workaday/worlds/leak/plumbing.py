"""The places that water could be coming from, and the one that it is."""

from dataclasses import dataclass, field
from typing import Literal

from workaday.worlds.leak.materials import SILICONE_SKIN_MINUTES
from workaday.worlds.leak.terms import Joint, Source, Valve

MAX_TRAVEL_MINUTES = 20
TRICKLE_MINUTES = 5  # how soon a leaking hose wets a mopped floor again
RUNS_ON_TO: dict[str, Joint] = {
    "door-frame": "threshold",
    "shower-screen": "shower-drain",
    "grout": "shower-drain",
}
VALVE_OF: dict[str, Valve] = {"basin-hose": "basin", "toilet-hose": "toilet"}

Flaw = Literal["laid over old sealant", "laid on a wet joint", "cut short", "washed out before it skinned"]


@dataclass(slots=True)
class Seam:
    """One of the bathroom's sealed joints."""

    silicone_ml: int
    looks: Literal["tired", "worn", "bad"]
    """Says nothing of whether it leaks."""
    wet: bool = True
    scraped: bool = False
    sealed_at: int | None = None
    flaw: Flaw | None = None

    def scrape(self) -> None:
        self.scraped, self.sealed_at, self.flaw = True, None, None

    def seal(self, silicone_ml: int, now: int) -> None:
        if self.sealed_at is not None:
            return  # a second bead neither mends the first nor harms it
        if not self.scraped:
            self.flaw = "laid over old sealant"
        elif self.wet:
            self.flaw = "laid on a wet joint"
        elif silicone_ml < self.silicone_ml:
            self.flaw = "cut short"
        self.scraped, self.sealed_at = False, now

    def splash(self, now: int) -> bool:
        """Whether the water spoilt a fresh bead."""
        self.wet = True
        spoilt = self.sealed_at is not None and now - self.sealed_at < SILICONE_SKIN_MINUTES
        if spoilt:
            self.flaw = self.flaw or "washed out before it skinned"
        return spoilt

    @property
    def renewed(self) -> bool:
        return self.sealed_at is not None and self.flaw is None

    @property
    def opened_up(self) -> bool:
        """Its old sealant is out and no sound bead is in, so it leaks whether or not it did before."""
        return self.scraped or self.flaw not in (None, "laid over old sealant")


@dataclass(slots=True)
class Plumbing:
    source: Source
    travel_minutes: int
    seams: dict[Joint, Seam]
    hose_ml: int
    cistern_ml: int
    """Both in one watch of the meter. A cistern that runs into its own bowl wets nothing."""
    serviced: list[Source] = field(default_factory=list)
    closed: list[Valve] = field(default_factory=list)

    @property
    def repaired(self) -> bool:
        seam = next((seam for joint, seam in self.seams.items() if joint == self.source), None)
        return seam.renewed if seam else self.source in self.serviced

    @property
    def isolated(self) -> bool:
        """Shut off at its own valve. The main does not count: the guest has to open it."""
        return VALVE_OF.get(self.source) in self.closed

    @property
    def hose_running(self) -> bool:
        return self.source in VALVE_OF and not (self.repaired or self.isolated or "main" in self.closed)

    @property
    def cistern_running(self) -> bool:
        return self.cistern_ml > 0 and "toilet" not in self.closed and "main" not in self.closed

    @property
    def opened_up(self) -> list[Joint]:
        return [joint for joint, seam in self.seams.items() if seam.opened_up]

    @property
    def tight(self) -> bool:
        """No water will reach the floor once the flat is in use."""
        return (self.repaired or self.isolated) and not self.opened_up

    def metered_ml(self) -> int:
        return self.hose_ml * self.hose_running + self.cistern_ml * self.cistern_running

    def pour(self, place: str, now: int) -> tuple[bool, list[Joint]]:
        """Whether water gets under the floor, and the fresh beads that it spoilt."""
        reached = (place, RUNS_ON_TO.get(place))
        spoilt = [joint for joint, seam in self.seams.items() if joint in reached and seam.splash(now)]
        leaks = (self.source in reached and not self.repaired) or any(
            joint in reached for joint in self.opened_up
        )
        return leaks, spoilt
