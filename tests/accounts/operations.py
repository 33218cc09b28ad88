"""The API's operations, and the smallest valid request for each."""

import re
from dataclasses import dataclass

from fastapi.routing import iter_route_contexts

from roomy_gateway.app import create_app
from roomy_gateway.deps import require_operator
from tests.accounts.furniture import id_for

_APP = create_app()
DOCUMENT = _APP.openapi()

# By operation id: what a body needs beyond its schema's required fields to be valid.
BODIES = {}


def _depends_on(dependant, call):
    return dependant.call is call or any(_depends_on(each, call) for each in dependant.dependencies)


_GUARDED = {
    route.name
    for route in iter_route_contexts(_APP.routes)
    if getattr(route, "dependant", None) and _depends_on(route.dependant, require_operator)
}


def _resolve(schema):
    return DOCUMENT["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _field_names(schema, seen=()):
    if isinstance(schema, list):
        return [name for each in schema for name in _field_names(each, seen)]
    if not isinstance(schema, dict) or schema.get("$ref") in seen:
        return []
    if "$ref" in schema:
        return _field_names(_resolve(schema), (*seen, schema["$ref"]))
    return [*schema.get("properties", ()), *_field_names(list(schema.values()), seen)]


def _sample(schema, name, ids):
    schema = _resolve(schema)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _sample(options[0], name, ids)
    if choices := schema.get("enum") or schema.get("examples") or ("const" in schema and [schema["const"]]):
        return choices[0]
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {}).items()
            required = schema.get("required", ())
            return {key: _sample(each, key, ids) for key, each in fields if key in required or id_for(key, ids)}
        case "array":
            return [_sample(schema.get("items", {}), name, ids)] * max(1, schema.get("minItems", 1))
        case "integer" | "number":
            return int(max(1, schema.get("minimum", 1)))
        case "boolean":
            return False
    if schema.get("format") in ("date", "date-time"):
        return "2040-01-01" + ("T00:00:00Z" if schema["format"] == "date-time" else "")
    return id_for(name, ids) or "x" * max(1, schema.get("minLength", 1))


@dataclass
class Operation:
    method: str
    path: str
    spec: dict

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def id(self):
        return self.spec["operationId"]

    @property
    def path_ids(self):
        return re.findall(r"{(\w+_id)}", self.path)

    @property
    def for_operators(self):
        return self.id in _GUARDED or self.path.startswith(("/api/v1/operator", "/api/v1/admin"))

    @property
    def calls_out(self):
        """It could make the server reach a host that the request names, so it is never sent made-up input."""
        queried = [each["name"] for each in self.spec.get("parameters", ()) if each["in"] == "query"]
        names = " ".join([*queried, *_field_names(self.spec.get("requestBody"))])
        changes_models = self.for_operators and not {"accounts", "credits"} & set(self.spec.get("tags", ()))
        return changes_models or bool(re.search(r"(\b|_)(url|uri|endpoint|host|api_key)\b", names))

    def request(self, origin, ids, path_ids=None):
        """Arguments for `httpx.AsyncClient.request`."""
        parameters = {"path": {}, "query": {}}
        for each in self.spec.get("parameters", ()):
            if each["in"] in parameters and (each.get("required") or id_for(each["name"], ids)):
                source = path_ids if path_ids and each["in"] == "path" else ids
                parameters[each["in"]][each["name"]] = _sample(each["schema"], each["name"], source)
        request = {"method": self.method, "url": origin + self.path.format(**parameters["path"])}
        if self.calls_out:
            return request
        request["params"] = parameters["query"]
        content = self.spec.get("requestBody", {}).get("content", {})
        if "application/json" in content:
            body = _sample(content["application/json"]["schema"], "", ids)
            request["json"] = body | BODIES[self.id] if self.id in BODIES else body
        elif "multipart/form-data" in content:
            request["data"] = _sample(content["multipart/form-data"]["schema"], "", ids)
            request["data"].pop("file", None)
            request["files"] = {"file": ("notes.txt", b"Name\nAnna\n")}
        return request


OPERATIONS = [
    Operation(method.upper(), path, spec) for path, item in DOCUMENT["paths"].items() for method, spec in item.items()
]
