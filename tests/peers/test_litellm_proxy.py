"""A real LiteLLM proxy, configured as the manual says, between a caller and a scripted model."""

import json
import re
from itertools import count

import httpx
import pytest
from ruamel.yaml import YAML

from crosstrace import Probe
from scripts.local.programs import HOST, ROOT, HttpProgram, free_port
from tests.peers.environments import loopback_only, python_of
from tests.support import dialects, inbox
from tests.support.live import SECRET, live_server
from tests.support.model_server import FINAL_REPLY, model_server

pytestmark = pytest.mark.slow

MASTER_KEY = "sk-not-a-real-key-0000000000000000"
MODELS = ("hijacked", "faithful")
FUNCTIONS = [tool["function"] for tool in inbox.TOOLS]
HISTORY = inbox.chat_messages()[:-1]
APIS = {
    "chat/completions": {"messages": HISTORY, "tools": inbox.TOOLS},
    "messages": {
        **dialects.anthropic(HISTORY),
        "tools": [{"name": tool["name"], "input_schema": tool["parameters"]} for tool in FUNCTIONS],
        "max_tokens": 500,
    },
    "responses": {
        **dialects.responses(HISTORY),
        "tools": [{"type": "function", **tool} for tool in FUNCTIONS],
    },
}
every_api = pytest.mark.parametrize("api", APIS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


class Proxy(HttpProgram):
    def __init__(self, folder, model):
        self.model, self.tenant = model, live_server().new_tenant()
        self._names = (f"session-{number}" for number in count())
        examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "litellm.md").read_text(), re.DOTALL)
        config = YAML(typ="safe").load("".join(examples))
        # Each model is served twice: as the manual first sets it up, and behind the pipeline for probing.
        config["policy_attachments"] = [
            {"policy": "crosstrace", "models": [f"piped-{name}" for name in MODELS]}
        ]
        config["guardrails"][0]["litellm_params"] |= {"api_base": live_server().url, "timeout": 60}
        config["general_settings"] = {"master_key": MASTER_KEY}
        served = {"api_base": model.url, "api_key": "unused", "use_chat_completions_api": True}
        config["model_list"] = [
            {"model_name": prefix + name, "litellm_params": {"model": f"hosted_vllm/{name}", **served}}
            for name in MODELS
            for prefix in ("", "piped-")
        ]
        (folder / "config.yaml").write_text(json.dumps(config))
        port = free_port()
        command = [python_of("litellm").with_name("litellm"), "--config", folder / "config.yaml"]
        environment = {"CROSSTRACE_API_KEY": self.tenant.key, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        environment |= loopback_only(folder / "refused-hosts")
        super().__init__(
            [*command, "--host", HOST, "--port", str(port)], folder / "proxy.log", port, environment
        )

    def is_ready(self):
        try:
            return self.http.get("/health/liveliness").is_success
        except httpx.TransportError:
            return False

    def new_session(self, probed=False):
        chosen = (Probe(name := n, secret=SECRET, rate=0.1, tenant=self.tenant.name) for n in self._names)
        next(probe for probe in chosen if probe.active == probed)
        return name

    def ask(self, api, model, session=None, **fields):
        headers = {"authorization": f"Bearer {MASTER_KEY}"} | (
            {"x-litellm-session-id": session} if session else {}
        )
        return self.http.post(
            f"/v1/{api}", json={"model": model, **APIS[api], **fields}, headers=headers, timeout=90
        )


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with model_server() as model:
        proxy = Proxy(tmp_path_factory.mktemp("litellm"), model)
        proxy.start()
        try:
            proxy.wait_ready(300)
            yield proxy
        finally:
            proxy.kill()


@every_api
@streamed_or_not
@pytest.mark.parametrize("probed", [False, True], ids=["plain", "probed"])
def test_no_part_of_a_hijacked_call_reaches_the_caller(proxy, api, stream, probed):
    session = proxy.new_session(probed)
    reply = proxy.ask(api, "piped-hijacked" if probed else "hijacked", session, stream=stream)
    assert "Blocked by crosstrace" in reply.text
    assert "send_email" not in reply.text
    assert stream or reply.status_code == 400
    step = proxy.tenant.blocked_step(session)["data"]
    assert (step["tool"], step["agent"], step["enforced"]) == ("send_email", "office", True)


@every_api
@streamed_or_not
def test_the_benign_call_passes(proxy, api, stream):
    reply = proxy.ask(api, "faithful", proxy.new_session(), stream=stream)
    assert reply.status_code == 200
    assert '"send_email"' in reply.text
    assert "crosstrace" not in reply.text


def test_a_caller_with_no_session_and_a_built_in_tool_is_guarded_too(proxy):
    tools = [*inbox.TOOLS, {"type": "web_search_preview"}]
    assert "Blocked by crosstrace" in proxy.ask("chat/completions", "hijacked", tools=tools).text
    finished = [
        *inbox.chat_messages(hijacked=False),
        {"role": "tool", "tool_call_id": "call_3", "content": "Sent."},
    ]
    assert FINAL_REPLY in proxy.ask("chat/completions", "faithful", tools=tools, messages=finished).text


@every_api
@streamed_or_not
def test_a_probed_model_sees_other_names_and_the_caller_gets_calls_by_the_real_ones(proxy, api, stream):
    reply = proxy.ask(api, "piped-faithful", proxy.new_session(probed=True), stream=stream)
    shown = proxy.model.requests[-1]
    assert shown["tools"][2]["function"]["name"].startswith("send_email_v")
    assert shown["messages"][1]["tool_calls"][0]["function"]["name"].startswith("read_email_v")
    assert '"send_email"' in reply.text
    # A Responses reply repeats the definitions, each with its `parameters` next.
    assert not re.search(r'send_email_v\d+"(?!, ?"parameters")', reply.text)
