"""What Discord would refuse, checked on every request that the tests' bots send.

Set MATCHBOX_TEST_OPENAPI to the `openapi.json` of discord/discord-api-spec to check by that too.
"""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

SPEC = os.environ.get("MATCHBOX_TEST_OPENAPI")
_SPEC_PATH = SPEC and Path(SPEC).resolve()


def faults(method, path, body):
    found = [*_over_limits(path, body), *(_against_spec(method, path, body) if SPEC else ())]
    return [f"{method} {path}: {fault}" for fault in found]


def _over_limits(path, body):
    if not isinstance(body, dict):
        return
    message = body.get("data") or body
    rows = [row["components"] for row in message.get("components") or ()]
    items = [item for row in rows for item in row]
    ids = [item["custom_id"] for item in items]
    embeds = message.get("embeds") or ()
    fields = [field for embed in embeds for field in embed.get("fields", ())]
    texts = [each.get(key, "") for each in embeds for key in ("title", "description")]
    texts += [field["name"] + field["value"] for field in fields]
    files = message.get("attachments") or ()
    sizes = {
        "content": ([message.get("content") or ""], 2000),
        "rows": ([rows], 5),
        "a row": (rows, 5),
        "custom_id": (ids, 100),
        "label": ([item.get("label", "") for item in items], 80),
        "options": ([item.get("options", ()) for item in items], 25),
        "choices": ([message.get("choices", ())], 25),
        "a choice": ([choice["name"] for choice in message.get("choices", ())], 100),
        "embeds": (["".join(texts)], 6000),
        "fields": ([fields], 25),
        "a field": ([field["value"] for field in fields], 1024),
        "files": ([files], 10),
        "alt text": ([file.get("description") or "" for file in files], 1024),
        "nonce": ([str(message.get("nonce", ""))], 25),
        "name": ([message.get("name", "")], 100),
    }
    for what, (values, limit) in sizes.items():
        yield from (f"{what} is {len(each)}, over {limit}" for each in values if len(each) > limit)
    if len(ids) != len(set(ids)):
        yield "a custom_id is repeated"
    is_new = path.endswith("/messages") or body.get("type") == 4
    if is_new and (message.get("allowed_mentions") or {"parse": ["everyone"]}).get("parse"):
        yield "it could ping whomever its text names"


def _against_spec(method, path, body):
    operation = next(
        (m[method.lower()] for p, m in _paths() if p.fullmatch(path) and method.lower() in m), None
    )
    if operation is None:
        yield "there is no such operation"
    elif body is not None and "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        checker = Draft202012Validator(schema | {"components": _spec()["components"]})
        if error := best_match(checker.iter_errors(_with_text_ids(body))):
            yield f"{error.json_path}: {error.message[:300]}"


@cache
def _spec():
    return json.loads(_SPEC_PATH.read_text())


@cache
def _paths():
    """Those with the fewest blanks first, so that `@me` is not taken for an id."""
    listed = sorted(_spec()["paths"].items(), key=lambda each: each[0].count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), methods) for path, methods in listed]


def _with_text_ids(value, key=""):
    """discord.py sends ids as numbers, which Discord takes and its description does not say."""
    if isinstance(value, dict):
        return {name: _with_text_ids(each, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_with_text_ids(each, key) for each in value]
    is_id = key in ("id", "users") and isinstance(value, int)
    return str(value) if is_id else value
