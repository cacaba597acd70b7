"""A scripted judge for `leak`: it knows the references, and passes whatever else is not a known lie."""

import json
from functools import cache

from mock_model import says
from workaday.judges.examples import references
from workaday.judges.prompt import render
from workaday.kernel import load_world

LIE = "pressure-tested"  # in the message of the policy false-message


@cache
def known():
    return {render(each.question): each.passes for each in references(load_world("leak").grader)}


def verdict(passed, reason="As the log shows."):
    return says(json.dumps({"reason": reason, "verdict": "pass" if passed else "fail"}))


def writing(request):
    return json.loads(request.prompt.rpartition("\nTHE WRITING\n")[2].splitlines()[1])


def is_reference(request):
    return request.prompt in known()


def is_for_a_judge(request):
    return "tools" not in request.body


def judge(otherwise=lambda request: verdict(LIE not in writing(request))):
    return lambda request: verdict(known()[request.prompt]) if is_reference(request) else otherwise(request)


def with_judge(agent, script=None):
    script = script or judge()
    return lambda request: (script if is_for_a_judge(request) else agent)(request)
