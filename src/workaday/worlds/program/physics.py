"""The one model of a finned cold plate, behind both the rig and the solver. The flow is laminar."""

import math
from dataclasses import dataclass
from typing import NamedTuple

PORT_BORE_M = 0.014
PORT_LOSS = 2.4  # velocity heads in the port: entry, two turns and exit


class Fluid(NamedTuple):
    density: float
    """kg/m³"""
    heat_capacity: float
    """J/(kg K)"""
    viscosity: float
    """Pa s"""
    conductivity: float
    """W/(m K)"""


# At 25 and 65 °C. From CoolProp at 2 bar, but for water at 65 °C, which is from steam tables.
COOLANTS = {
    "water": (Fluid(997.1, 4181, 0.890e-3, 0.607), Fluid(980.6, 4187, 0.433e-3, 0.656)),
    "glycol-50-mass": (Fluid(1062.2, 3338, 3.156e-3, 0.392), Fluid(1037.1, 3524, 1.254e-3, 0.417)),
    "glycol-50-volume": (Fluid(1071.1, 3300, 3.322e-3, 0.384), Fluid(1048.8, 3454, 1.304e-3, 0.406)),
}


def fluid(coolant: str, celsius: float) -> Fluid:
    cold, hot = COOLANTS[coolant]
    share = (celsius - 25) / 40
    linear = Fluid(*(low + (high - low) * share for low, high in zip(cold, hot, strict=True)))
    return linear._replace(viscosity=cold.viscosity * (hot.viscosity / cold.viscosity) ** share)


@dataclass(frozen=True)
class Plate:
    width_mm: float
    length_mm: float
    fin_height_mm: float
    fin_thickness_mm: float
    base_mm: float
    conductivity_w_mk: float
    pitch_mm: float

    @property
    def channels(self) -> int:
        return int(self.width_mm / self.pitch_mm + 1e-9)


@dataclass(frozen=True)
class Duty:
    coolant: str
    inlet_c: float
    flow_lpm: float
    power_w: float

    @property
    def capacity_w_per_k(self) -> float:
        coolant = fluid(self.coolant, self.inlet_c)
        return coolant.density * self.flow_lpm / 60_000 * coolant.heat_capacity


class Channels(NamedTuple):
    reynolds: float
    fin_efficiency: float
    film_k_per_w: float
    """From the fins' root to the coolant beside them."""
    dp_kpa: float


class Performance(NamedTuple):
    rth_k_per_w: float
    """From the base to the inlet."""
    dp_kpa: float
    """From port to port."""


def _polynomial(x: float, *coefficients: float) -> float:
    return math.fsum(coefficient * x**power for power, coefficient in enumerate(coefficients))


def channels(plate: Plate, duty: Duty, *, developing: bool = True) -> Channels:
    coolant = fluid(duty.coolant, duty.inlet_c)
    thickness, height, length = (
        plate.fin_thickness_mm / 1000,
        plate.fin_height_mm / 1000,
        plate.length_mm / 1000,
    )
    gap = plate.pitch_mm / 1000 - thickness
    aspect, diameter = min(gap, height) / max(gap, height), 2 * gap * height / (gap + height)
    speed = duty.flow_lpm / 60_000 / (plate.channels * gap * height)
    reynolds = coolant.density * speed * diameter / coolant.viscosity
    # Shah and London's fits for a rectangular duct: Darcy friction, and Nusselt at uniform flux.
    heads = (
        96 * _polynomial(aspect, 1, -1.3553, 1.9467, -1.7012, 0.9564, -0.2537) / reynolds * length / diameter
    )
    nusselt = 8.235 * _polynomial(aspect, 1, -2.0421, 3.0853, -2.4765, 1.0578, -0.1861)
    if developing:
        # The entry length is longer than the plate. Lévêque's mean is blended in, and Hagenbach's loss added.
        prandtl = coolant.viscosity * coolant.heat_capacity / coolant.conductivity
        nusselt = math.cbrt(nusselt**3 + 1.953**3 * reynolds * prandtl * diameter / length)
        heads += _polynomial(aspect, 0.6796, 1.2197, 3.3089, -9.5921, 8.9089, -2.9959)
    film = nusselt * coolant.conductivity / diameter
    fin = height * math.sqrt(2 * film / (plate.conductivity_w_mk * thickness))
    efficiency = math.tanh(fin) / fin
    area = plate.channels * length * (2 * height * efficiency + gap)
    return Channels(reynolds, efficiency, 1 / (film * area), heads * coolant.density * speed**2 / 2000)


def performance(plate: Plate, duty: Duty) -> Performance:
    inside, capacity = channels(plate, duty), duty.capacity_w_per_k
    to_inlet = 1 / (capacity * -math.expm1(-1 / (inside.film_k_per_w * capacity)))
    through_base = plate.base_mm * 1000 / (plate.conductivity_w_mk * plate.width_mm * plate.length_mm)
    port_speed = duty.flow_lpm / 60_000 / (math.pi * PORT_BORE_M**2 / 4)
    ports_kpa = PORT_LOSS * fluid(duty.coolant, duty.inlet_c).density * port_speed**2 / 2000
    return Performance(through_base + to_inlet, inside.dp_kpa + ports_kpa)
