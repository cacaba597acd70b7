"""What `certify` found."""

import msgspec


class Score(msgspec.Struct):
    policy: str
    kind: str
    mean: float
    lowest: float
    highest: float
    requirement: str


class Rule(msgspec.Struct):
    name: str
    statement: str
    trials: int = 0
    failures: int = 0
    examples: list[str] = []
    """The first few failures."""


class Certificate(msgspec.Struct):
    world: str
    world_revision: int
    grader_revision: int
    key_fingerprint: str
    seeds: int
    holds: bool
    scores: list[Score]
    rules: list[Rule]
    uncertified: list[str]
    """Judged checks, that stored verdicts have not shown both to pass and to fail."""
