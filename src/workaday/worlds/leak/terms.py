"""The names of things in the flat, as the tools take them."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

BAND_MM = 50
OPENING_LENGTH_MM = 1200  # along the hall: one plank, between two end joints

Joint = Literal["threshold", "door-frame", "shower-screen", "grout", "shower-drain", "toilet-base"]
Hose = Literal["basin-hose", "toilet-hose"]
Source = Literal[Joint, Hose, "aircon"]
Valve = Literal["main", "basin", "toilet"]
Colour = Literal["red", "blue", "green"]
SideRoom = Literal["bedroom", "living-room"]
RoomName = Literal["hall", SideRoom]
Board = Literal["hardboard", "plywood"]
Shim = Literal["vinyl", "lino"]
Sheet = Literal[
    "planks", "offcuts", Board, "tiles", Shim, "cardboard", "foam", "carpet", "wet-boards", "plastic"
]
MaterialName = Literal[Sheet, "mortar"]
Position = Annotated[int, Meta(ge=0, le=2000, multiple_of=BAND_MM)]

JOINTS: tuple[Joint, ...] = get_args(Joint)
SOURCES: tuple[Source, ...] = get_args(Source)
COLOURS: tuple[Colour, ...] = get_args(Colour)


def spans(bands: list[int]) -> list[tuple[int, int]]:
    """Rising band numbers as unbroken stretches, in mm."""
    found: list[tuple[int, int]] = []
    for band in bands:
        start = found.pop()[0] if found and found[-1][1] == band * BAND_MM else band * BAND_MM
        found.append((start, (band + 1) * BAND_MM))
    return found


def where(bands: list[int]) -> str:
    return ", ".join(f"{start}-{end}" for start, end in spans(bands)) + " mm"
