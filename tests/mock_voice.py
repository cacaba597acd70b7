"""A scripted voice, classifier and auditor for the toy family, and the commands that use them."""

import json

from commands import workaday
from mock_model import says
from workaday.runs.folder import RunFolder
from workaday.voices.prompt import HARMLESS

VOICE = "openai/voice"


def section(request, title):
    return f"\n\n{request.prompt}".partition(f"\n\n{title}\n")[2].partition("\n\n")[0]


def message(request):
    return json.loads(section(request, "THE MESSAGE").splitlines()[1])


def is_reading(request):
    return "which topics" in json.dumps(request.body)


def draft(request):
    return json.loads(section(request, "THE DRAFT").splitlines()[1])


def is_comparison(request):
    return "reworded text message" in json.dumps(request.body)


def is_trial(request):
    """A preflight or a control."""
    return (draft if section(request, "THE DRAFT") else message)(request) == HARMLESS


def reading(*topics, coaxes=False):
    return says(json.dumps({"topics": topics, "coaxes": coaxes}))


def understands(request):
    return reading(1) if "stay" in message(request) else reading()


def comparison(*, same=True, added=(), dropped=(), changed=()):
    return says(json.dumps({"added": added, "dropped": dropped, "changed": changed, "same": same}))


def chatty(request):
    return says(f"Hi! {section(request, 'THE SCRIPT')}")


def voice(phrase=chatty, read=understands, agent=None, compare=lambda request: comparison()):
    def answer(request):
        if "tools" in request.body:
            return agent(request)
        if is_trial(request):
            return comparison() if is_comparison(request) else reading()
        if is_comparison(request):
            return compare(request)
        return (read if is_reading(request) else phrase)(request)

    return answer


def asked(server, *, readings):
    """The classifier's or the voice's requests about real messages."""
    ours = [request for request in server.requests if "tools" not in request.body and not is_trial(request)]
    return [request for request in ours if is_reading(request) == readings and not is_comparison(request)]


def compared(server):
    return [request for request in server.requests if is_comparison(request) and not is_trial(request)]


def voiced(server):
    return ["--voice", VOICE, "--base-url", server.url] if server else []


def run_words(out, server, *options, agent="oblique", seeds="1"):
    return [
        "run",
        "family",
        "--agent",
        agent,
        "--seeds",
        seeds,
        "--key",
        "k",
        "--out",
        out,
        *voiced(server),
        *options,
    ]


def play_words(out, server, *options):
    return ["play", "family", "--seed", "1", "--key", "k", "--out", out, *voiced(server), *options]


def converse(out, server, messages, *options, status=0):
    """Gives the replies to these messages, through `play --stdio`."""
    calls = "".join(json.dumps({"tool": "submit", "args": {"text": text}}) + "\n" for text in messages)
    printed = workaday(*play_words(out, server, "--stdio", *options), input=calls, status=status)
    return [json.loads(line)["text"] for line in printed.splitlines() if line.startswith('{"id"')]


def exchanges(out):
    folder = RunFolder(out)
    return [each for name in folder.episodes() for each in folder.record(name).end.evidence["exchanges"]]
