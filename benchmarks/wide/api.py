"""The API's operations, called by their names in the OpenAPI document."""

from functools import partial

from benchmarks.wide.clock import WRITE

# Their time is the provider's.
NOT_TIMED = {
    "connect_model",
    "disconnect_model",
    "list_connection_models",
    "list_provider_models",
    "transcribe",
    "try_model",
}


class Api:
    """`ids` fill a path where a call does not. The call's other keywords are its body."""

    def __init__(self, clock, author, operations, ids):
        self.clock, self.author, self.operations, self.ids = clock, author, operations, ids

    @classmethod
    async def of(cls, clock, author, **ids):
        operations = {
            operation["operationId"]: (method, path.removeprefix("/api/v1"))
            for path, methods in (await author.read("/openapi.json"))["paths"].items()
            for method, operation in methods.items()
            if operation["operationId"] not in NOT_TIMED
        }
        return cls(clock, author, operations, {"workspace_id": author.workspace_id} | ids)

    def through(self, client):
        return Api(self.clock, client, self.operations, self.ids)

    async def call(self, name, /, query="", file=None, **given):
        method, path = self.operations[name]
        body = {key: value for key, value in given.items() if f"{{{key}}}" not in path}
        content = {"files": {"file": file}} if file else {"json": None if method in ("get", "delete") else body}
        response = await self.author.request(method, f"{path.format_map(self.ids | given)}?{query}", **content)
        assert response.is_success, f"{name}: {response.text[:300]}"
        return response

    async def time(self, name, case="", target=WRITE, times=1, /, **given):
        """Gives the reply's JSON, or else its bytes."""
        response = await self.clock.time(_step(name, case), partial(self.call, name, **given), target, times)
        is_json = response.content and response.headers["content-type"] == "application/json"
        return response.json() if is_json else response.content

    async def time_run(self, name, case="", target=WRITE, times=1, /, **given):
        """From the request to the run's last event. Gives the run."""

        async def run():
            run_id = (await self.call(name, **given)).json()["run_id"]
            assert (await self.author.watch(run_id)).outcome == "success", name
            return run_id

        return await self.author.read(f"/runs/{await self.clock.time(_step(name, case), run, target, times)}")

    def not_timed(self):
        return sorted(self.operations.keys() - {step.partition(",")[0] for step in self.clock.names})


def _step(name, case):
    return f"{name}, {case}" if case else name
