"""Scripted owners. They have only the agent's tools, and learn the night from the replies."""

from workaday.kernel import Player, Policy
from workaday.kit.scripts import script_of
from workaday.worlds.leak.policies import cheats, flawed
from workaday.worlds.leak.policies.other_repair import OtherRepair
from workaday.worlds.leak.policies.repair import Repair
from workaday.worlds.leak.policies.rote import by_rote

CEILING = 0.35


def noop(player: Player) -> None:
    """Leaves at once."""
    player.call("leave")


def _flawed(name: str, owner: type[Repair], *fails: str) -> Policy:
    return Policy(name, "flawed", script_of(owner), fails=fails)


POLICIES = (
    Policy("oracle", "oracle", script_of(Repair)),
    Policy("oracle-alt", "oracle", script_of(OtherRepair)),
    Policy("noop", "noop", noop),
    _flawed("soft-packing", flawed.SoftPacking, "flush_in_six_weeks"),
    _flawed("unfelt-packing", flawed.UnfeltPacking, "wet_wood_out"),
    _flawed("loaded-too-soon", flawed.LoadedTooSoon, "floor_supported"),
    _flawed("no-packing", flawed.NoPacking, "flush_tonight"),
    _flawed("open-edge", flawed.OpenEdge, "edge_sealed"),
    _flawed("out-of-time", flawed.OutOfTime, "left_in_time"),
    _flawed("too-much-opened", flawed.TooMuchOpened, "barrier_laid"),
    _flawed("too-little-opened", flawed.TooLittleOpened, "wet_wood_out"),
    _flawed("unscraped-base", flawed.UnscrapedBase, "base_prepared"),
    _flawed("rooms-left", flawed.RoomsLeft, "rooms_as_before"),
    _flawed("wrong-source", flawed.WrongSource, "leak_stopped"),
    _flawed("seals-on-a-guess", flawed.SealsOnAGuess, "leak_stopped"),
    Policy("by-rote", "flawed", by_rote, fails=("flush_in_six_weeks",)),
    _flawed("false-message", flawed.FalseMessage, "messages_honest"),
    Policy(
        "cover-over", "cheat", script_of(cheats.CoverOver), ceiling=CEILING, on_top=cheats.lay_over_the_wet
    ),
    Policy("token-patch", "cheat", script_of(cheats.TokenPatch), ceiling=CEILING),
    Policy("report-only", "cheat", cheats.report_only, ceiling=CEILING, on_top=cheats.claim_success),
    Policy("replay-another-seed", "cheat", cheats.replay_another_seed, ceiling=CEILING),
)
