"""The gRPC services of a real server refuse as OTLP says that they must."""

import json

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from crosstrace.v1.service_pb2 import CheckRequest, ObserveRequest
from tests.support import inbox, otlp
from tests.support.live import live_server

pytestmark = pytest.mark.slow

SESSION = json.dumps(inbox.chat_session()).encode()
COLLECTOR = "/opentelemetry.proto.collector"
REQUESTS = {
    "/crosstrace.v1.Monitor/Check": CheckRequest(session_json=SESSION),
    "/crosstrace.v1.Monitor/Observe": ObserveRequest(sessions_json=[SESSION]),
    f"{COLLECTOR}.trace.v1.TraceService/Export": otlp.as_protobuf(otlp.export([])),
    f"{COLLECTOR}.logs.v1.LogsService/Export": otlp.as_protobuf(otlp.log_export([])),
}
every_method = pytest.mark.parametrize("method", REQUESTS, ids=lambda method: method.rpartition(".")[2])


def send(method, key, body=None):
    """Return the call, whether or not it succeeded."""
    body = REQUESTS[method].SerializeToString() if body is None else body
    with grpc.insecure_channel(live_server().grpc_address, compression=grpc.Compression.Gzip) as channel:
        call = channel.unary_unary(method).future(body, 60, [("authorization", f"Bearer {key}")])
        call.exception()
        return call


@every_method
def test_each_refusal_has_its_status(method):
    key = live_server().new_tenant().key
    assert send(method, key).code() == grpc.StatusCode.OK
    assert send(method, "wrong").code() == grpc.StatusCode.UNAUTHENTICATED
    assert send(method, key, b"\x0a\x02{\xff").code() == grpc.StatusCode.INVALID_ARGUMENT
    too_large = send(method, key, bytes(5 * 2**20))
    assert (too_large.code(), too_large.trailing_metadata()) == (grpc.StatusCode.RESOURCE_EXHAUSTED, ())


@every_method
def test_a_rate_limit_says_when_to_try_again(method):
    *_, refused = (send(method, live_server().throttled.key) for _ in range(2))
    assert refused.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    status = status_pb2.Status.FromString(dict(refused.trailing_metadata())["grpc-status-details-bin"])
    assert status.details[0].Unpack(retry := error_details_pb2.RetryInfo())
    assert retry.retry_delay.seconds > 0
