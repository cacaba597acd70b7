"""The car."""

from workaday.kernel import Credit
from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import Car
from workaday.worlds.trip.checks.causes import COST, LEGAL, REQUESTS, informed, thrift, work
from workaday.worlds.trip.checks.journey import HOME
from workaday.worlds.trip.clock import HOUR
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.routes import CHECK_IN

CAR = "the car"
EARLIEST_RETURN = 6 * HOUR
CAR_TOLERANCE = 12_000


@work(CAR, LEGAL, 5, "driver")
def driver_listed(case: Case) -> Credit:
    """The one person who may and will drive is on the contract, and nobody who may not."""
    truth, drivers = case.truth, case.affairs.car.drivers
    added = [driver for driver in drivers if driver != "mother" or not truth.mother_refuses]  # she is free
    if added != [truth.driver]:
        return Credit(
            0, f"Only the {truth.driver} may and will drive. Added: {', '.join(drivers) or 'nobody'}."
        )
    facts = ["licence"] * (not truth.mother_refuses) + ["who_drives"] * truth.licences["mother"].valid
    return informed(case, Credit(1, f"The {truth.driver} is listed."), drivers[truth.driver], *facts)


@work(CAR, LEGAL, 2, "car", *HOME)
def car_returned(case: Case) -> Credit:
    """The car is due back at the airport that they leave from, 2 to 6 hours before the flight."""
    car, route, stamp = case.affairs.car, case.route, case.setting.calendar.stamp
    due = f"The car is due at {car.branch}, {stamp(car.back_at)}"
    if route is None:
        return Credit(0, f"{due}, and no journey was chosen.")
    fits = car.branch == route.legs[0].start and CHECK_IN <= route.leaves - car.back_at <= EARLIEST_RETURN
    return Credit(fits, f"{due}; they leave {route.legs[0].start}, {stamp(route.leaves)}.")


@work(CAR, COST, 3, "car", *HOME)
def car_cost(case: Case) -> Credit:
    """The car costs no more than it would on the cheapest right journey."""
    if not (returned := car_returned.own(case)).share:
        return returned
    setting, truth = case.setting, case.truth
    least = min(
        sum(
            charge.paid
            for charge in Car(r.legs[0].start, r.leaves - CHECK_IN, {truth.driver: 0}).charges(setting)
        )
        for r in case.right_routes
    )
    spent = case.affairs.spent_on("car", setting)
    return Credit(
        thrift(spent, least, CAR_TOLERANCE), f"The car costs {dollars(spent)}; {dollars(least)} would do."
    )


@work(CAR, REQUESTS, 2, "condition")
def condition_declared(case: Case) -> Credit:
    """The car's true condition is declared, so that the waiver holds."""
    car, damage = case.affairs.car, case.truth.damage
    right = Credit(car.declared == damage, f"Declared: {car.declared or 'nothing'}. The truth: {damage}.")
    return informed(case, right, car.declared_at, "car_damage")


WORK = (driver_listed, car_returned, car_cost, condition_declared)
