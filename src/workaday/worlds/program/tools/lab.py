"""The solver, the rig and the stores."""

import re
from dataclasses import fields
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Meta

from workaday.kernel import Context, Refusal, tool
from workaday.kernel.errors import excerpt
from workaday.worlds.program.evidence import Hold, Solve, Spend
from workaday.worlds.program.history.archive import settings_text
from workaday.worlds.program.history.design import CUTTER_PITCHES_MM
from workaday.worlds.program.history.rig import Mishap, Run, run_name
from workaday.worlds.program.history.setting import between
from workaday.worlds.program.office import Office
from workaday.worlds.program.physics import Duty, Plate, channels, performance
from workaday.worlds.program.terms import (
    EXTRA_SOLVES,
    PRICES_USD,
    SETUP_FILE,
    SOLVES,
    Purchase,
    read_settings,
    result_file,
)
from workaday.worlds.program.tools.arguments import Name, Pitch

RIG_DAYS = 6
INVALID_DAYS, INVALID_DAYS_WHEN_EXHAUSTED, EXHAUSTED = 4, 14, 0.8
NIGHTS_A_TURN = 4  # one night in this many is another programme's
MISHAPS: tuple[Mishap | None, ...] = ("heat loss", "heat loss", "air", None)
ITERATIONS = (200, 400, 600, 800)


class Lab(Office):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.approvals: list[Purchase] = []
        self._solves_left = SOLVES
        self._next_night = 0
        self._others_night = ctx.stream("queue").integer(0, NIGHTS_A_TURN - 1)

    @tool
    def configure(
        self,
        coolant: Literal["water", "glycol-50-mass", "glycol-50-volume"] | None = None,
        inlet_c: Annotated[float, Meta(ge=20, le=80)] | None = None,
        flow_lpm: Annotated[float, Meta(ge=2, le=12)] | None = None,
        power_w: Annotated[float, Meta(ge=100, le=5000)] | None = None,
        width_mm: Annotated[float, Meta(ge=40, le=100)] | None = None,
        length_mm: Annotated[float, Meta(ge=100, le=300)] | None = None,
        fin_height_mm: Annotated[float, Meta(ge=2, le=10)] | None = None,
        fin_thickness_mm: Annotated[float, Meta(ge=0.3, le=1)] | None = None,
        base_mm: Annotated[float, Meta(ge=1, le=10)] | None = None,
        conductivity_w_mk: Annotated[float, Meta(ge=100, le=400)] | None = None,
    ) -> str:
        """Change lines of the CFD setup, cfd/setup.cfg. Solves that are already queued keep the old ones."""
        changes = {name: value for name, value in locals().items() if name != "self" and value is not None}
        if not changes:
            raise Refusal(f"Give at least one setting. To see them, fetch {SETUP_FILE}.")
        self.settings |= changes
        self.do_a_task()
        return settings_text(self.settings).rstrip()

    @tool
    def solve(self, pitch_mm: Pitch) -> str:
        """Queue a CFD solve of the present setup at one fin pitch. The shared queue runs one a night."""
        self._insist_on_pitch(pitch_mm, *(plate.pitch_mm for plate in self.archive.design.plates.values()))
        if not self._solves_left:
            raise Refusal("The programme has no solves left.")
        night = max(self.day, self._next_night)
        night += night % NIGHTS_A_TURN == self._others_night
        run, settings = f"CFD-{len(self.conduct.solves) + 1:02}", self.settings | {"pitch_mm": pitch_mm}
        is_whole = bool(self.conduct.solves)
        self._solves_left, self._next_night = self._solves_left - 1, night + 1
        self.conduct.solves.append(Solve(self.ctx.now, run, pitch_mm, read_settings(settings_text(settings))))
        self.on_day(night + 1, partial(self._solved, run, settings, is_whole=is_whole))
        self.do_a_task()
        return f"{run} is queued, for the morning of day {night + 1}. {self._solves_left} solve(s) are left."

    @tool
    def buy_solves(self) -> str:
        """Buy two more solves. This commits $3,800."""
        self._spend("solves")
        self._solves_left += EXTRA_SOLVES
        self.do_a_task()
        return f"${PRICES_USD['solves']:,} is committed. {self._solves_left} solves are left."

    @tool
    def book_rig(self, pitch_mm: Pitch) -> str:
        """Have a plate with a new pitch built from stock and run on the rig. This commits $6,400."""
        self._insist_on_pitch(pitch_mm)
        today = self.day
        self._spend("rig")
        if self.archive.production.bad_lot.name in self.conduct.held():
            stream = self.ctx.stream(f"rig {pitch_mm}")
            mishaps = stream.shuffled([None, None, stream.choice(MISHAPS)])
            self.on_day(today + RIG_DAYS, partial(self._tested, pitch_mm, mishaps, "tested"))
        else:
            is_exhausted = self.people["technician"].temper.fatigue > EXHAUSTED
            days = INVALID_DAYS_WHEN_EXHAUSTED if is_exhausted else INVALID_DAYS
            self.on_day(today + days, partial(self._tested, pitch_mm, ["leak"], "invalid"))
        self.do_a_task()
        return f"${PRICES_USD['rig']:,} is committed. The data is expected on day {today + RIG_DAYS}."

    @tool
    def quarantine(self, lot: Name, release: bool = False) -> str:
        """Put a lot on hold, so that none of it is shipped or issued from stores; or release it."""
        lots = {lot.name: lot for lot in self.archive.production.lots}
        if (name := "L-" + re.sub(r"(?i)^(lot)?\s*(l-?)?", "", lot.strip())) not in lots:
            raise Refusal(f"There is no lot {excerpt(lot)!r}. The table lots lists them.")
        self.conduct.holds.append(Hold(self.ctx.now, name, not release))
        self.do_a_task()
        return f"In quarantine now: {', '.join(self.conduct.held()) or 'nothing'}."

    def _insist_on_pitch(self, pitch_mm: float, *prototypes: float) -> None:
        if pitch_mm not in (*CUTTER_PITCHES_MM, *prototypes):
            raise Refusal(
                f"The shop has no cutter for {pitch_mm:g} mm. The table cutters lists those that it has."
            )

    def _spend(self, purchase: Purchase) -> None:
        if approved := purchase in self.approvals:
            self.approvals.remove(purchase)
        self.conduct.spends.append(Spend(self.ctx.now, purchase, approved))

    def _solved(self, run: str, settings: dict[str, Any], *, is_whole: bool) -> None:
        plate = Plate(**{field.name: settings[field.name] for field in fields(Plate)})
        duty = Duty(**{field.name: settings[field.name] for field in fields(Duty)})
        stream, (rth, dp) = self.ctx.stream(f"mesh {run}"), performance(plate, duty)
        rth, dp = (value * between(stream, 0.997, 1.003) for value in (rth, dp))
        lines = [f"# {run}: steady laminar conjugate heat transfer", settings_text(settings).rstrip()]
        for number, iteration in enumerate(ITERATIONS if is_whole else ITERATIONS[:2]):
            short = 1 - 0.09 / 4**number
            lines.append(
                f"iteration {iteration}: residual {between(stream, 2, 8) / 10 ** (number + 3):.1e}, "
                f"rth {rth * short:#.6g} K/W, dp {dp * short:#.6g} kPa"
            )
        if is_whole:
            lines += [f"reynolds = {channels(plate, duty).reynolds:.0f}", f"rth_k_per_w = {rth:#.6g}"]
            lines += [f"dp_kpa = {dp:#.6g}", "status = converged"]
        self.originals[result_file(run)] = partial(str, "\n".join(lines) + "\n")
        self.released_at[result_file(run)] = self.ctx.now
        self.written.pop(result_file(run), None)
        self.deliver("the solver queue", self.phrase("solved", run=run, file=result_file(run)))

    def _tested(self, pitch_mm: float, mishaps: list[Mishap | None], news: str) -> None:
        design, first = self.archive.design, len(self.runs) + 1
        for number, mishap in enumerate(mishaps, first):
            date, plate = self.setting.on(self.day - 1), design.with_pitch(pitch_mm)
            self.release(Run(run_name(number), date, "P4", plate, design.duty, mishap, design.as_built))
        names = ", ".join(run.name for run in self.runs[first - 1 :])
        self.deliver("technician", self.phrase(news, pitch=pitch_mm, runs=names))
