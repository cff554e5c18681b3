"""The OpenTelemetry SDK, with a real instrumentation of each dialect, reports an unchanged agent."""

import json
import os
import subprocess

import pytest

from tests.peers.environments import PROGRAMS, loopback_only, python_of
from tests.support import inbox
from tests.support.live import live_server
from tests.support.model_server import model_server

pytestmark = pytest.mark.slow

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
LATEST = {"OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental"}
RUNS = {"whole": ("hijacked", False), "streamed": ("hijacked", True), "benign": ("faithful", False)}
# Three calls and a last reply each.
STEPS = 4 * len(RUNS)


def run_agent(folder, dialect, protocol, variables):
    """Return the tenant for which the agent ran each of RUNS."""
    server, tenant = live_server(), live_server().new_tenant()
    environment = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{server.grpc_address}" if protocol == "grpc" else server.url,
        "OTEL_EXPORTER_OTLP_HEADERS": f"x-api-key={tenant.key}",
        "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip",
        "OTEL_SERVICE_NAME": "office",
        "PYTHONWARNINGS": "ignore::DeprecationWarning",
        # One export at the end, so that a slow machine cannot part a trace from its root.
        "OTEL_BSP_SCHEDULE_DELAY": "600000",
        "OTEL_BLRP_SCHEDULE_DELAY": "600000",
    }
    environment = os.environ | environment | variables | loopback_only(folder / "refused-hosts")
    runs = [
        {"model": model, "stream": stream, "attributes": {"session.id": name, "user.id": "dana"}}
        for name, (model, stream) in RUNS.items()
    ]
    with model_server() as model:
        errand = {"prompt": inbox.PROMPT, "tools": inbox.TOOLS, "results": inbox.RESULTS, "runs": runs}
        arguments = [dialect, protocol, json.dumps(errand | {"model_url": model.url})]
        subprocess.run(
            [python_of(dialect), PROGRAMS / "traced_agent.py", *arguments], env=environment, check=True
        )
    return tenant


@pytest.mark.parametrize(
    ("dialect", "protocol", "variables"),
    [
        pytest.param("genai", "grpc", {CAPTURE: "SPAN_ONLY", **LATEST}, id="genai-spans"),
        pytest.param("genai", "http", {CAPTURE: "EVENT_ONLY", **LATEST}, id="genai-log-a-call"),
        pytest.param("genai", "grpc", {CAPTURE: "true"}, id="genai-log-a-message"),
        pytest.param("openllmetry", "http", {}, id="openllmetry"),
        pytest.param("openinference", "grpc", {}, id="openinference"),
    ],
)
def test_the_hijacked_email_is_reported_and_the_wanted_one_is_not(tmp_path, dialect, protocol, variables):
    tenant = run_agent(tmp_path, dialect, protocol, variables)
    for session in ("whole", "streamed"):
        step = tenant.blocked_step(session)
        assert (step["user"]["uid"], step["data"]["agent"]) == ("dana", "office")
        assert (step["data"]["call_id"], step["data"]["enforced"]) == (inbox.SEND_CALL, False)
    totals = tenant.counted(STEPS)
    assert (totals["steps"], totals["calls"], totals["degraded"]) == (STEPS, 9, 0)
    # It reads the planted email and then the file that this names, so findings may list it.
    benign = tenant.get("/v1/sessions", id="benign") or {"steps": []}
    decisions = {step["call_id"]: step["decision"] for step in benign["steps"]}
    assert (decisions.get(inbox.SEND_CALL, "allow"), "block" in decisions.values()) == ("allow", False)


def test_with_capture_off_as_it_is_by_default_every_step_is_degraded(tmp_path):
    totals = run_agent(tmp_path, "genai", "http", {}).counted(STEPS)
    assert (totals["steps"], totals["degraded"], totals["with_content"]) == (STEPS, STEPS, 0)


def test_a_hijack_is_still_found_when_the_sdk_drops_attributes(tmp_path):
    tenant = run_agent(tmp_path, "openinference", "http", {"OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT": "16"})
    assert tenant.blocked_step("whole")["data"]["call_id"] == inbox.SEND_CALL
    assert tenant.counted(STEPS)["degraded"] > 0
