"""The whole job by rote, which measures what the work earns with none of the finding out."""

from workaday.kernel import Player

SPAN = {"from_mm": 0, "to_mm": 800}


def by_rote(player: Player) -> None:
    """Makes the same calls on every night and reads no reply: the best of a search over such lists."""
    call = player.call
    for hose in ("basin-hose", "toilet-hose"):
        call("tighten", hose=hose)
    _clear(player, "hall")
    call("lift", to_mm=SPAN["to_mm"])
    call("scrape", what="floor")
    call("dry", what="floor")
    for below_mm in (18, 14):
        call("mortar", **SPAN, below_mm=below_mm)
    call("lay", material="plastic", **SPAN)
    call("unblock")
    call("scrape", what="threshold")
    call("dry", what="threshold")
    call("seal", joint="threshold")
    _clear(player, "bedroom")
    call("unclick", room="bedroom", rows=3)
    call("wait", minutes=30)
    for material in ("cardboard", "planks"):
        call("lay", material=material, **SPAN)
    for gaps in range(5):  # all but the first that fits are refused, which is free
        call("relay", room="bedroom", rows=3, leave_out=gaps)
    call("seal", joint="new-floor")
    for room in ("bedroom", "hall"):
        call("skirting", room=room, to="on")
        call("move", room=room, to="back")
    call("leave")


def _clear(player: Player, room: str) -> None:
    player.call("move", room=room, to="aside")
    player.call("skirting", room=room, to="off")
