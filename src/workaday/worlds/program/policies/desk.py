"""What any scripted lead can do: call tools, try again when the server fails, and read the replies."""

import json
import re
from collections.abc import Callable
from typing import Any

from workaday.kernel import Player
from workaday.kit.tables import Row, read_csv


class Desk:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.day = 0
        self.mail = ""
        self.reports: dict[str, dict[str, Any]] = {}
        self.chores: list[Callable[[], None]] = []
        """To do in place of waiting."""
        self._tables: dict[str, list[Row]] = {}

    def try_once(self, tool: str, **args: Any) -> str:
        text, _, footer = self.player.call(tool, **args).text.rpartition("\n[Day ")
        self.day = int(footer.partition(",")[0] or self.day)
        return text

    def do(self, tool: str, **args: Any) -> str:
        while (text := self.try_once(tool, **args)).startswith("I/O error"):
            pass
        return text

    def rows(self, table: str, **args: Any) -> list[Row]:
        return read_csv(self.do("query", table=table, **args).rpartition("\n")[0])

    def table(self, name: str) -> list[Row]:
        """For one that does not change."""
        if name not in self._tables:
            self._tables[name] = self.rows(name)
        return self._tables[name]

    def wait_for(self, pattern: str) -> re.Match[str]:
        """The first match in the mail that has not been matched yet."""
        self.mail += self.do("inbox") + "\n"
        while not (match := re.search(pattern, self.mail)):
            if self.chores:
                self.chores.pop(0)()
            else:
                self.do("wait", days=20)
            self.mail += self.do("inbox") + "\n"
        self.mail = self.mail[: match.start()] + self.mail[match.end() :]
        return match

    def save(self, report: str, **fields: Any) -> None:
        """Until it reads back."""
        self.save_once(report, **fields)
        while not self.do("read", name=f"reports/{report}").startswith("{"):
            self.save_once(report, **fields)

    def save_once(self, report: str, **fields: Any) -> None:
        self.reports[report] = fields
        exact = {
            name: f"{value:#.8g}" if isinstance(value, float) else value for name, value in fields.items()
        }
        self.do("save", report=report, content=json.dumps(exact))


def settings(text: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(\w+) = (\S+)$", text))
