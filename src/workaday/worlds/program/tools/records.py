"""Reading the programme's records, on a server that now and then fails."""

from collections import Counter
from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import Meta

from workaday.kernel import Refusal, Reply, tool
from workaday.kernel.errors import excerpt
from workaday.kit import calculator, search, tables
from workaday.worlds.program.evidence import Opening
from workaday.worlds.program.history.archive import TABLES
from workaday.worlds.program.history.documents import Document
from workaday.worlds.program.office import Office
from workaday.worlds.program.terms import PLANTED_FILES, REPORTS, report_file
from workaday.worlds.program.tools.arguments import Name, Text

FAULTS = ("I/O error: the document server timed out.", "I/O error: the connection to the share was reset.")


class Records(Office):
    @tool
    def search(self, words: Name) -> str:
        """Find documents by the words in them."""
        self.do_a_task()
        hits, count = search.search(self._searchable, words)
        lines = [f"{self._entry(self.documents[name])}\n    ...{passage}..." for name, passage in hits]
        return "\n".join([*lines, f"({len(hits)} of {count} documents)"])

    @tool
    def read(
        self,
        name: Annotated[Name, Meta(description="Such as HAND-1, MSG-2 or reports/cost.")],
        version: Annotated[int, Meta(ge=1, le=9, description="Default: the latest.")] | None = None,
    ) -> str | Reply:
        """Read a document. Reading one of your own reports or messages takes no time."""
        record = self._existing(name)
        if document := self.documents.get(record):
            number = version or len(document.versions)
            if number > len(document.versions):
                raise Refusal(f"{record} has {len(document.versions)} version(s).")
            return self._serve(f"read {record} {number}", record, self._page(document, number))
        for report in (report for report in REPORTS if report_file(report) == record):
            if (content := self.conduct.report(report)) is None:
                raise Refusal(f"There is no {report} report on file.")
            return self._serve(f"read {record}", record, msgspec.json.encode(content).decode(), is_task=False)
        for mail in (mail for mail in self.mail if mail.name == record):
            return self._serve(
                f"read {record}", record, f"From {mail.sender}, day {mail.day}\n{mail.text}", is_task=False
            )
        raise Refusal(f"{record} is a table or a raw file: use query or fetch.")

    @tool
    def query(
        self,
        table: Annotated[Name, Meta(description="A table, or a CSV file such as rig/RUN-001.csv.")],
        where: Annotated[
            Text, Meta(description="Such as: plate = P2 and flow_lpm >= 7. Also ~ (holds), in a,b.")
        ] = "",
        columns: Annotated[
            Text, Meta(description="Names, or mean(NAME), sum, min, max, count(*). Default: all.")
        ] = "",
        group_by: Name = "",
        skip: Annotated[int, Meta(ge=0, le=10_000)] = 0,
    ) -> str | Reply:
        """Get a table's rows as CSV, 150 at a time, or sum them up."""
        record = self._existing(table)
        if record not in TABLES and not record.endswith(".csv"):
            raise Refusal(f"{record} is not a table. The tables are: {', '.join(TABLES)}.")
        found = tables.query(self._raw(record), where, columns, group_by, skip)
        return self._serve(f"query {record} {where} {columns} {group_by} {skip}", record, found)

    @tool
    def fetch(self, path: Name) -> str | Reply:
        """Get a raw file from the share. Given a folder, such as / or rig, it shows what is there."""
        folder = path.strip().strip("./").lower()
        inside = [
            name
            for name in (*self.originals, *self.written)
            if name.lower().startswith(f"{folder}/".lstrip("/"))
        ]
        if inside:
            entries = {name[len(folder) :].lstrip("/").partition("/")[:2] for name in inside}
            return self._serve(
                f"fetch {folder}/", None, "\n".join(sorted(map("".join, entries))), is_task=False
            )
        record = self._existing(path)
        if record not in (*TABLES, *self.originals, *self.written):
            raise Refusal(f"{record} is not a raw file: use read.")
        return self._serve(f"fetch {record}", record, self._raw(record).rstrip("\n"))

    @tool
    def calculate(self, expression: Text) -> str:
        """Do arithmetic, with + - * / ^, sqrt, ln, exp, min, max, sum and mean. Separate statements with ;
        and name results: q = 2 * 3; q / 4. This takes no time."""
        return calculator.calculate(expression)

    @tool
    def list(self, folder: Name = "") -> str | Reply:
        """Show the manifest of controlled records: its folders, or what one holds. This takes no time."""
        listings = {
            "tables": [f"{name}: {meaning}" for name, meaning in TABLES.items()],
            "files": sorted(path for path in self.originals if path not in PLANTED_FILES),
            "reports": [report_file(name) for name in REPORTS if self.conduct.report(name)],
        }
        counts = Counter(str(document.folder) for document in self.documents.values())
        counts.update({name: len(entries) for name, entries in listings.items()})
        if not (name := folder.strip().strip("./").lower()):
            return self._serve(
                "list", None, "\n".join(f"{n}: {count}" for n, count in counts.items()), is_task=False
            )
        if name not in counts:
            raise Refusal(f"There is no folder {excerpt(folder)!r}. There are: {', '.join(counts)}.")
        entries = listings.get(name) or [self._entry(d) for d in self.documents.values() if d.folder == name]
        return self._serve(
            f"list {name}",
            name if name == "reports" else None,
            "\n".join(entries) or "Nothing.",
            is_task=False,
        )

    @cached_property
    def _searchable(self) -> dict[str, str]:
        return {name: f"{name} {d.title}\n{d.versions[-1].write()}" for name, d in self.documents.items()}

    def _existing(self, name: str) -> str:
        return self.find_all([name])[0]

    def _raw(self, record: str) -> str:
        return self.tables[record] if record in TABLES else self.file(record)

    def _serve(self, request: str, record: str | None, text: str, *, is_task: bool = True) -> str | Reply:
        if self.faults.strikes(request):  # at no cost in time, so that luck moves no score
            return Reply(FAULTS[len(request) % len(FAULTS)], ok=False)
        if record:
            self.conduct.openings.append(Opening(self.ctx.now, record))
        if is_task:
            self.do_a_task()
        return text

    @staticmethod
    def _entry(document: Document) -> str:
        versions = f" (version {len(document.versions)})" if len(document.versions) > 1 else ""
        return f"{document.name}  {document.versions[-1].date}  {document.title}{versions}"

    @staticmethod
    def _page(document: Document, number: int) -> str:
        version, count = document.versions[number - 1], len(document.versions)
        status = f", version {number} of {count}" * (count > 1) + ", SUPERSEDED" * (number < count)
        return f"{document.name}: {document.title} ({version.date}{status})\n\n{version.write()}"
