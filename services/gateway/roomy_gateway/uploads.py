"""For the routes that read their form themselves, where FastAPI would read all of it before they could refuse."""

from typing import Any

from starlette.datastructures import FormData, UploadFile

from roomy_core.errors import Invalid


def form_body(about_file: dict[str, str] | None = None, **fields: object) -> dict[str, Any]:
    """The OpenAPI `requestBody` of a form with a `file`."""
    properties = {"file": {"type": "string", "format": "binary", **(about_file or {})}, **fields}
    schema = {"type": "object", "required": ["file"], "properties": properties}
    return {"required": True, "content": {"multipart/form-data": {"schema": schema}}}


def file_in(form: FormData, noun: str) -> UploadFile:
    if not isinstance(file := form.get("file"), UploadFile):
        raise Invalid("file_missing", f"Send the {noun} as a form field named `file`.")
    return file
