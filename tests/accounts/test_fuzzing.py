"""Schemathesis looks for a 500. ROOMY_TEST_FUZZ sets the cases for each operation, half of them invalid."""

import asyncio
import os
from contextlib import suppress

import pytest
import requests
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from tests.accounts.furniture import furnish, id_for, ids_of
from tests.accounts.operations import DOCUMENT, OPERATIONS
from tests.support.author import Author

CASES = int(os.environ.get("ROOMY_TEST_FUZZ", "8"))


def modes_for(operation):
    if operation.calls_out:
        return []
    # Any string is a valid id, and looking for an invalid one is slow.
    queried = any(each["in"] == "query" for each in operation.spec.get("parameters", ()))
    return list(GenerationMode) if queried or "requestBody" in operation.spec else [GenerationMode.POSITIVE]


@pytest.fixture(scope="session")
def cases():
    schema, drawn = schemathesis.openapi.from_dict(DOCUMENT | {"security": []}), []
    # Deleting comes last, and children before parents, so that the other cases find their objects.
    for each in sorted(
        OPERATIONS, key=lambda each: (each.method == "DELETE", each.method != "GET", -len(each.path_ids))
    ):
        for mode in modes_for(each):

            @settings(max_examples=CASES // 2, phases=[Phase.generate])
            @given(schema[each.path][each.method].as_strategy(generation_mode=mode))
            def draw(case):
                drawn.append(case)

            # Some inputs have no invalid form.
            with suppress(Unsatisfiable, pytest.skip.Exception):
                draw()
    return drawn


def with_ids(value, ids, name=""):
    if isinstance(value, dict):
        return {key: with_ids(each, ids, key) for key, each in value.items()}
    if isinstance(value, list):
        return [with_ids(each, ids, name) for each in value]
    return (isinstance(value, str) and id_for(name, ids)) or value


async def test_no_input_gives_a_server_error(installation, cases):
    url, db = installation
    failures, reached = {}, set()
    async with await Author.create(url, db, operator=True) as author:
        await furnish(author, "Zanzibar")
        ids = await ids_of(db, author)
    assert {"result_id", "review_id", "finding_id"} <= ids.keys()
    # These stay made up, or the caller would lock itself out.
    ids = {name: each for name, each in ids.items() if name not in ("token_id", "workspace_id")}

    def send_all():
        with requests.Session() as session:
            session.trust_env = False
            for number, case in enumerate(cases):
                request = case.as_transport_kwargs(base_url=url, headers={"Authorization": f"Bearer {author.token}"})
                if number % 4:
                    path = case.path.format(**with_ids(case.path_parameters, ids))
                    request |= {"url": url + path, **with_ids({"json": request.get("json")}, ids)}
                response = session.request(**request, timeout=60)
                reached.add(response.status_code)
                if response.status_code == 500:
                    failures[case.operation.label] = ascii({key: request.get(key) for key in ("url", "params", "json")})

    await asyncio.to_thread(send_all)
    assert not failures, "\n".join(f"{label}: {request[:1000]}" for label, request in failures.items())
    assert reached >= {200, 201, 204, 404, 422}
    assert 401 not in reached
