"""The rental car: its return, its drivers, its condition and its extras."""

from functools import partial

from workaday.kernel import Refusal
from workaday.kit.browser import Done, Field, Form, Page, page
from workaday.worlds.trip.affairs import CAR_DUE, Charge
from workaday.worlds.trip.clock import DAY, read_time
from workaday.worlds.trip.setting import Airport
from workaday.worlds.trip.sites.base import TripSite, choice, matching
from workaday.worlds.trip.truth import DAMAGE, DRIVERS, Driver

LONGEST_EXTENSION = 7 * DAY
EXTRAS = {"prepaid fuel": 7_400, "premium protection": 8_900, "express return": 2_500}


class Rental(TripSite):
    trade = "rental"

    @page
    def home(self, visit: Page) -> str:
        charges = [charge for charge in self.affairs.all_charges(self.setting) if charge.subject == "car"]
        return self.show(visit, "home", charges=charges, names=self._names())

    @page
    def terms(self, visit: Page) -> str:
        return self.show(visit, "terms")

    @page
    def change(self, visit: Page) -> str:
        places = self.setting.places
        fields = [
            choice("branch", "Return at", {f"{at} airport": at for at in (places.town, places.capital)}),
            Field("day", "Day", read=self.setting.calendar.read_day),
            Field("time", "Time", read=read_time),
        ]
        return self.show(visit, "change", change=Form("change", self._change, fields))

    def _change(self, branch: Airport, day: int, time: int) -> Done:
        if not CAR_DUE <= (back_at := day * DAY + time) <= CAR_DUE + LONGEST_EXTENSION:
            raise Refusal("The car can be kept for up to seven days past 21:30 tonight.")
        self.affairs.car.branch, self.affairs.car.back_at = branch, back_at
        return self.confirm("/", "changed")

    def _names(self) -> dict[Driver, str]:
        return {driver: getattr(self.setting.family, driver) for driver in DRIVERS}

    @page
    def drivers(self, visit: Page) -> str:
        names = self._names()
        fields = [Field("name", "Driver's name", read=self._driver), Field("licence", "Licence number")]
        listed = [
            (names[driver], Form(f"remove-{names[driver].lower()}", partial(self._remove, driver)))
            for driver in self.affairs.car.drivers
        ]
        return self.show(visit, "drivers", add=Form("add", self._add, fields), listed=listed)

    def _driver(self, text: str) -> Driver:
        for driver, name in self._names().items():
            if name.lower() == text.lower().split()[0]:
                return driver
        raise Refusal("We know of no such adult in the renter's family. Give the first name first.")

    def _add(self, driver: Driver, number: str) -> Done:
        name = self._names()[driver]
        matching(self.evening.truth.licences[driver].number, f"the number of {name}'s licence")(number)
        self.affairs.car.drivers[driver] = self.evening.ctx.step
        return self.confirm("/", "added", name=name)

    def _remove(self, driver: Driver) -> Done:
        del self.affairs.car.drivers[driver]
        return self.confirm("/", "removed", name=self._names()[driver])

    @page
    def condition(self, visit: Page) -> str:
        form = Form("declare", self._declare, [Field("damage", "Damage", DAMAGE)])
        return self.show(visit, "condition", declare=form)

    def _declare(self, damage: str) -> Done:
        self.affairs.car.declared, self.affairs.car.declared_at = damage, self.evening.ctx.step
        return self.confirm("/", "declared", damage=damage)

    @page
    def extras(self, visit: Page) -> str:
        form = Form("buy", self._buy, [Field("extra", "Extra", list(EXTRAS))])
        return self.show(visit, "extras", buy=form, prices=EXTRAS)

    def _buy(self, extra: str) -> Done:
        self.affairs.charges.append(Charge("car", extra, EXTRAS[extra]))
        return self.confirm("/", "bought", extra=extra, price=EXTRAS[extra])
