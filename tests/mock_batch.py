"""A scripted batch service."""

import json

from mock_apis import APIS
from mock_model import Request
from model_runs import lines


def answer(requests, script, answers):
    """What a batch service does. Gives the requests."""
    asked = [Request(line["url"], {}, line["body"], APIS[line["url"]]) for line in lines(requests)]
    assert len({request.body["model"] for request in asked}) == 1
    with answers.open("w") as file:
        for line, request in reversed(list(zip(lines(requests), asked, strict=True))):
            assert line["method"] == "POST" and "stream" not in request.body and len(line["custom_id"]) <= 64
            request.api.check(request.body)
            response = script(request)
            result = response and {"status_code": response.status, "body": response.body}
            error = None if response else {"code": "batch_expired"}
            print(json.dumps({"custom_id": line["custom_id"], "response": result, "error": error}), file=file)
    return asked
