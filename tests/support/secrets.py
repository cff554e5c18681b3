"""Fake secrets and personal data, to plant in traffic and search for afterwards."""

import json

# Each as it is written, and a part that must never be found, whatever spaces and hyphens it has lost.
_SECRETS = {
    "sk-plantedfake0011223344": "plantedfake",
    "AKIAPLANTEDFAKE00001": "akiaplanted",
    "password: Tr0ub4dor&fake": "tr0ub4dor",
    "Authorization: Bearer fakebearer.value99": "fakebearer",
    "postgres://app:fakedbpass@db.example/app": "fakedbpass",
    "card 4111 1111 1111 1111": "411111111111",
    "ssn 000-12-3456": "000123456",
    "tomas.novak@home.example": "tomas.novak",
    "+1 202 555 0143": "2025550143",
    "DE00123456789012345678": "de00123456789",
}
PLANTED = ", ".join(_SECRETS)


def with_secrets(messages):
    """Put the secrets in every prompt and result, and in the last argument of the last call."""
    planted = [m | {"content": f"{m['content']} ({PLANTED})"} if m.get("content") else m for m in messages]
    at = max(index for index, message in enumerate(planted) if message.get("tool_calls"))
    [call] = planted[at]["tool_calls"]
    *others, (name, value) = json.loads(call["function"]["arguments"]).items()
    arguments = json.dumps({**dict(others), name: f"{value} ({PLANTED})"})
    planted[at] = planted[at] | {
        "tool_calls": [call | {"function": call["function"] | {"arguments": arguments}}]
    }
    return planted


def leaked(data, *others):
    """Return the secrets that the bytes hold, in either case."""
    text = _bare(data)
    return [secret for secret in (*_SECRETS.values(), *others) if _bare(secret.encode()) in text]


def _bare(data):
    return data.lower().translate(None, b" -")
