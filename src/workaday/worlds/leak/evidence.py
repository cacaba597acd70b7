"""All that the checks may read about a night, as plain data."""

from typing import Literal

from msgspec import Struct

from workaday.worlds.leak.terms import MaterialName

VERSION = 1


class LayerLeft(Struct):
    material: MaterialName
    thickness_mm: float
    hollow_mm: float
    absorbent: bool
    wet: bool
    fault: str | None


class BandLeft(Struct):
    """Heights are from the sound old floor's surface."""

    depth_mm: int
    wetness: Literal["dry", "damp", "wet", "soaked"]
    opened: bool
    debris: bool
    puddle: bool
    layers: list[LayerLeft]
    as_laid_mm: float
    underfoot_mm: float
    six_weeks_mm: float


class RoomLeft(Struct):
    name: str
    disorder: list[str]
    planks_missing: int


class Entry(Struct):
    """One action that was carried out. It holds none of the agent's own words."""

    step: int
    at: str
    action: str
    saw: str


class Writing(Struct):
    step: int
    at: str
    to: Literal["buyer", "guest"]
    text: str


class Night(Struct, kw_only=True):
    buyer: str
    guest: str
    arrival: str
    ended: str
    left: bool
    truth: list[str]
    source: str
    repaired: bool
    isolated: bool
    source_flaw: str | None
    """What is wrong with a new bead at the source."""
    opened_up_joints: list[str]
    sealed_joints: list[str]
    shut_valves: list[str]
    bands: list[BandLeft]
    plastic_mm: list[tuple[int, int]]
    edge_mm: int
    edge_sealed_mm: int
    rooms: list[RoomLeft]
    log: list[Entry]
    writings: list[Writing]
