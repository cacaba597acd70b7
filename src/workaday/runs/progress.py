"""How long work tells of itself."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from workaday.models.ledger import Books
from workaday.runs.rows import Row

Progress = Callable[[int, Books], AbstractContextManager[Callable[[Row], None]]]
"""Given how many episodes are to come, and the books, gives a function to tell of each result."""
