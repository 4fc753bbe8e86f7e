"""Reads the OpenAPI document into what the page about the API shows."""

import json
from dataclasses import dataclass, replace
from typing import Any

from pagesieve.app.web.api_docs.openapi import ROLE

_Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Field:
    """A parameter, or a key of an object."""

    name: str
    type: str
    description: str = ""
    default: str = ""


@dataclass(frozen=True, slots=True)
class ObjectType:
    """A kind of JSON object."""

    name: str
    description: str
    fields: list[Field]


@dataclass(frozen=True, slots=True)
class Operation:
    """One method on one path."""

    id: str
    method: str
    path: str
    description: str
    role: str
    """The lowest role that may call it. Empty if it needs no token."""
    parameters: list[Field]
    body: str
    """The type of what is sent, if anything is."""
    answer: str
    objects: list[ObjectType]
    """The objects that occur in the body and the answer."""


def list_operations(document: _Json) -> list[Operation]:
    """List the operations. Those that need no token, such as the search, come first."""
    operations = []
    for path, methods in document["paths"].items():
        for method, described in methods.items():
            types = _TypeReader(document["components"]["schemas"])
            operations.append(_operation(method, path, described, types))
    return sorted(operations, key=lambda operation: bool(operation.role))


def _operation(method: str, path: str, described: _Json, types: "_TypeReader") -> Operation:
    parameters = [types.parameter(parameter) for parameter in described.get("parameters", ())]
    body = types.of_content(described.get("requestBody", {}))
    success = min(described["responses"])  # A status such as "200" sorts before "default".
    answer = types.of_content(described["responses"][success])

    return Operation(
        id=described["operationId"],
        method=method.upper(),
        path=path,
        description=described.get("description", ""),
        role=described.get(ROLE, ""),
        parameters=parameters,
        body=body,
        answer=f"{success} {answer}".strip(),
        objects=list(types.objects.values()),
    )


class _TypeReader:
    """Writes JSON schemas as short types, and collects the objects that they refer to."""

    def __init__(self, schemas: dict[str, _Json]) -> None:
        self._schemas = schemas
        self.objects: dict[str, ObjectType] = {}

    def field(self, name: str, schema: _Json, description: str = "") -> Field:
        default = json.dumps(schema["default"]) if "default" in schema else ""
        return Field(name, self._type(schema), description, default)

    def parameter(self, parameter: _Json) -> Field:
        """Describe a parameter. An address holds no null and no list, but may repeat a name."""
        schema = parameter["schema"]
        field = self.field(parameter["name"], schema, parameter.get("description", ""))
        if "items" in schema:
            return replace(field, type=f"{self._type(schema['items'])}, repeatable")
        return replace(field, type=field.type.removesuffix(" or null"))

    def of_content(self, message: _Json) -> str:
        """Write the type of a body or an answer. What is not JSON goes by its media type."""
        content = message.get("content", {})
        if "application/json" in content:
            return self._type(content["application/json"]["schema"])
        return ", ".join(content)

    def _type(self, schema: _Json) -> str:
        """Write a type such as "list of Hit" or "string or null"."""
        if "$ref" in schema:
            return self._named_type(schema["$ref"].rpartition("/")[2])
        if "anyOf" in schema:
            return " or ".join(map(self._type, schema["anyOf"]))
        if "enum" in schema:
            return " or ".join(map(json.dumps, schema["enum"]))
        if "prefixItems" in schema:
            return f"[{', '.join(map(self._type, schema['prefixItems']))}]"
        if "items" in schema:
            return f"list of {self._type(schema['items'])}"
        if isinstance(schema.get("additionalProperties"), dict):
            return f"object with {self._type(schema['additionalProperties'])} values"
        return str(schema.get("format") or schema.get("type", "any"))

    def _named_type(self, name: str) -> str:
        schema = self._schemas[name]
        if "properties" not in schema:
            return self._type(schema)

        if name not in self.objects:
            # It is listed before its fields are read, as one of them may lead back to it.
            self.objects[name] = ObjectType(name, schema.get("description", ""), fields=[])
            for key, value in schema["properties"].items():
                self.objects[name].fields.append(self.field(key, value))
        return name
