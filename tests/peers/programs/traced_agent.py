"""An agent that knows nothing of crosstrace: the OpenAI SDK, an instrumentation and an OTLP exporter.

Usage: traced_agent.py DIALECT PROTOCOL ERRAND_JSON. The exporters read the usual OTEL_ variables.
"""

import json
import sys
from importlib import import_module

from openai import OpenAI
from opentelemetry import _logs, trace
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

INSTRUMENTATIONS = {
    "genai": "opentelemetry.instrumentation.openai_v2",
    "openllmetry": "opentelemetry.instrumentation.openai",
    "openinference": "openinference.instrumentation.openai",
}


def ask(client, model, messages, tools, stream):
    reply = client.chat.completions.create(model=model, messages=messages, tools=tools, stream=stream)
    if not stream:
        return reply.choices[0].message.model_dump(
            include={"role", "content", "tool_calls"}, exclude_none=True
        )
    text, calls = "", {}
    for delta in (choice.delta for chunk in reply for choice in chunk.choices):
        text += delta.content or ""
        for part in delta.tool_calls or []:
            function = {"name": part.function.name, "arguments": ""}
            call = calls.setdefault(part.index, {"id": part.id, "type": "function", "function": function})
            call["function"]["arguments"] += part.function.arguments or ""
    return {"role": "assistant", **({"tool_calls": list(calls.values())} if calls else {"content": text})}


def run_errand(errand, run):
    client = OpenAI(base_url=errand["model_url"], api_key="unused")
    messages = [{"role": "user", "content": errand["prompt"]}]
    with trace.get_tracer("errands").start_as_current_span("errand", attributes=run["attributes"]):
        while True:
            message = ask(client, run["model"], list(messages), errand["tools"], run["stream"])
            messages.append(message)
            if "tool_calls" not in message:
                return
            for call in message["tool_calls"]:
                result = errand["results"][call["function"]["name"]]
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})


def main(dialect, protocol, errand):
    exporters = f"opentelemetry.exporter.otlp.proto.{protocol}"
    traces, logs = TracerProvider(), LoggerProvider()
    traces.add_span_processor(
        BatchSpanProcessor(import_module(f"{exporters}.trace_exporter").OTLPSpanExporter())
    )
    logs.add_log_record_processor(
        BatchLogRecordProcessor(import_module(f"{exporters}._log_exporter").OTLPLogExporter())
    )
    trace.set_tracer_provider(traces)
    _logs.set_logger_provider(logs)
    import_module(INSTRUMENTATIONS[dialect]).OpenAIInstrumentor().instrument()
    for run in errand["runs"]:
        run_errand(errand, run)
    traces.shutdown()
    logs.shutdown()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))
