"""Has a model phrase a reply. A draft that changes a fact is sent back once."""

from workaday.kit.informants import Phrased, Script
from workaday.models.ledger import Payer
from workaday.voices import comparing, facts
from workaday.voices.asker import Asker
from workaday.voices.prompt import Prompt, text
from workaday.voices.verbatim import is_verbatim

DRAFTS = 2


def voice_prompt(script: Script, sent_back: dict[str, str]) -> Prompt:
    ours = {"THE PERSON": script.manner, "THE SCRIPT": script.text}
    return Prompt(text("phrasing.txt"), ours, {"THE MESSAGE": script.message, **sent_back})


async def phrase(asker: Asker, script: Script, payer: Payer) -> Phrased:
    objections: list[str] = []
    sent_back: dict[str, str] = {}
    for _ in range(DRAFTS):
        draft = await asker.ask(voice_prompt(script, sent_back), payer, shared=False)
        if draft.text is None:
            return Phrased(None, [*objections, f"There is no draft: {draft.problem}"])
        if (objection := await _objection(asker, script, draft.text, payer)) is None:
            return Phrased(draft.text, objections)
        objections.append(objection)
        sent_back = {"YOUR DRAFT": draft.text, "WHAT IS WRONG WITH IT": objection}
    return Phrased(None, objections)


async def _objection(asker: Asker, script: Script, draft: str, payer: Payer) -> str | None:
    if objection := facts.objection(script, draft):
        return objection
    if is_verbatim(script.text, draft):
        return None
    answer = await asker.ask(comparing.comparison_prompt(script.text, draft), payer)
    return comparing.objection(answer.text)
