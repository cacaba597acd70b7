"""The cost model's cover note, a tempting quotation, and notices of prices and rates."""

from collections.abc import Iterator
from functools import partial

from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.costs import MODEL_DAYS_AGO, CostRecord
from workaday.worlds.program.history.papers.drafts import Draft, Facts, fill, prose

QUOTE_DAYS_AGO = 17


def drafts(archive: Archive) -> Iterator[Draft]:
    texts, ago = prose("cost"), archive.setting.ago
    # The same items have notices on every seed, so having one says nothing about the model's slips.
    for index, notice in enumerate(texts["notice"]):
        name, record = approved(archive, notice["item"])[0 if notice.get("first") else -1]
        write = partial(_notice, archive, notice["text"], name, record)
        yield Draft(f"notice-{index}", "COST", "cost", notice["title"], record.effective, write)
    for key, template, title, days in (
        ("cost-model", "model", "P3 cost model: cover note", MODEL_DAYS_AGO),
        ("cheap-quote", "cheap_quote", "Covers: quotation from a new source", QUOTE_DAYS_AGO),
    ):
        yield Draft(key, "COST", "cost", title, ago(days), partial(_note, archive, texts[template]))


def approved(archive: Archive, item: str) -> list[tuple[str, CostRecord]]:
    """The item's approved records that had taken effect before day 0, oldest first."""
    start = archive.setting.start.isoformat()
    return [
        (name, record)
        for name, record in archive.costs.records.items()
        if record.item == item and record.status == "approved" and record.effective < start
    ]


def _note(archive: Archive, template: str, facts: Facts) -> str:
    return fill(template, facts | archive.setting.names, total=archive.costs.model_total)


def _notice(archive: Archive, template: str, name: str, record: CostRecord, facts: Facts) -> str:
    price = f"{float(record.entered):,.2f}".removesuffix(".00")
    text = fill(template, facts | archive.setting.names, price=f"{price} {record.unit}")
    return f"{text}\n\n{prose('cost')['footer'].format(name=name, record=record)}"
