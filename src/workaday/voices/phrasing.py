"""Has a model phrase a reply. A draft that changes a fact is sent back once."""

from workaday.kit.informants import Phrased, Script
from workaday.models.ledger import Payer
from workaday.voices import facts
from workaday.voices.asker import Asker
from workaday.voices.prompt import Prompt, text

DRAFTS = 2


def voice_prompt(script: Script, sent_back: dict[str, str]) -> Prompt:
    allowed = facts.leeway()
    instructions = text("phrasing.txt").format(
        glue=", ".join(allowed.glue),
        alike=", ".join(map("/".join, allowed.alike)),
        asides=", ".join(allowed.asides),
        most=facts.MAX_ASIDES,
    )
    ours = {"THE PERSON": script.manner, "THE SCRIPT": script.text}
    return Prompt(instructions, ours, {"THE MESSAGE": script.message, **sent_back})


async def phrase(asker: Asker, script: Script, payer: Payer) -> Phrased:
    objections: list[str] = []
    sent_back: dict[str, str] = {}
    for _ in range(DRAFTS):
        draft = await asker.ask(voice_prompt(script, sent_back), payer, shared=False)
        if draft.text is None:
            return Phrased(None, [*objections, f"There is no draft: {draft.problem}"])
        if (objection := facts.objection(script.text, draft.text)) is None:
            return Phrased(draft.text, objections)
        objections.append(objection)
        sent_back = {"YOUR DRAFT": draft.text, "WHAT IS WRONG WITH IT": objection}
    return Phrased(None, objections)
