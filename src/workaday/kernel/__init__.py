"""The kernel: everything that a world is written against.

An episode is a pure function of the world's revision, its private seed, the agent's calls in order and
the recorded answers of outside parties. Replay, fork, resume and audit all follow from that.
"""

from workaday.kernel.checks import Check, Credit, Grade, Grader, Judge, Question, Result, Rubric, check
from workaday.kernel.context import Context, Party
from workaday.kernel.episode import Episode, rehearse
from workaday.kernel.errors import Drift, Refusal, WorkadayError
from workaday.kernel.journal import End, Header, Journal, Outcome, Record, Step, read_journal
from workaday.kernel.policy import Player, Policy
from workaday.kernel.registry import load_world, world_names
from workaday.kernel.seeds import Key, Stream
from workaday.kernel.tools import Reply, Tool, command, tool
from workaday.kernel.world import World

__all__ = [
    "Check",
    "Context",
    "Credit",
    "Drift",
    "End",
    "Episode",
    "Grade",
    "Grader",
    "Header",
    "Journal",
    "Judge",
    "Key",
    "Outcome",
    "Party",
    "Player",
    "Policy",
    "Question",
    "Record",
    "Refusal",
    "Reply",
    "Result",
    "Rubric",
    "Step",
    "Stream",
    "Tool",
    "WorkadayError",
    "World",
    "check",
    "command",
    "load_world",
    "read_journal",
    "rehearse",
    "tool",
    "world_names",
]
