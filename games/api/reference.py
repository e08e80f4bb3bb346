"""The docs page, drawn on the server from the OpenAPI schema."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from games.api.app import schema
from games.api.errors import MEANINGS
from ginricky.lib import limits
from ginricky.lib.web import absolute_url

Node = dict[str, Any]


class Field(NamedTuple):
    name: str
    kind: SafeString
    required: bool
    description: SafeString


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    root = reverse("api:api-root")
    groups, sent = defaultdict(list), set()
    for path, operations in schema()["paths"].items():
        for method, operation in operations.items():
            groups[operation["tags"][0]].append(_route(method, path.removeprefix(root), operation))
            sent.add(_body(operation.get("requestBody")).get("title"))
    shapes = {
        name: _fields(shape)
        for name, shape in schema()["components"]["schemas"].items()
        if "properties" in shape and name not in sent and "limit" not in shape["properties"]
    }
    context = {
        "info": schema()["info"],
        "root": absolute_url(request, root),
        "groups": dict(groups),
        "shapes": shapes,
        "errors": MEANINGS,
        "rate": limits.API_REQUESTS,
    }
    return render(request, "api/reference.html", context)


def _route(method: str, path: str, operation: Node) -> Node:
    success, *errors = sorted(operation["responses"])
    answer = operation["responses"][success]["content"]["application/json"]["schema"]
    query = [
        Field(each["name"], _kind(each["schema"]), each["required"], _prose(each))
        for each in operation["parameters"]
        if each["in"] == "query"
    ]
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "path": path,
        "summary": operation["summary"],
        "description": _prose(operation),
        "query": query,
        "body": _fields(_body(operation.get("requestBody"))),
        "status": success,
        "answer": _kind(answer),
        "errors": errors,
    }


def _body(message: Node | None) -> Node:
    return _followed(message["content"]["application/json"]["schema"]) if message else {}


def _followed(node: Node) -> Node:
    return schema()["components"]["schemas"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node


def _fields(shape: Node) -> list[Field]:
    return [
        Field(name, _kind(node), name in shape.get("required", ()), _prose(node))
        for name, node in shape.get("properties", {}).items()
    ]


def _kind(node: Node) -> SafeString:
    """Returns a type in words, linked to its shape if it has one."""
    node = _followed(node)
    if "properties" in node:
        return format_html('<a href="#{0}">{0}</a>', node["title"])
    if "anyOf" in node:
        return mark_safe(" or ".join(map(_kind, node["anyOf"])))
    if "enum" in node:
        return mark_safe(", ".join(format_html("<code>{}</code>", value) for value in node["enum"]))
    if "items" in node:
        return format_html("list of {}", _kind(node["items"]))
    if "maximum" in node and node["maximum"] <= limits.PAYMENT_CENTS:
        return escape(f"{node['minimum']} to {node['maximum']:,}")
    return escape(node.get("format", node["type"]))


def _prose(node: Node) -> SafeString:
    return mark_safe(re.sub("`(.+?)`", r"<code>\1</code>", escape(node.get("description", ""))))
