"""OpenTelemetry spans and log records, in the GenAI, OpenLLMetry and OpenInference dialects."""
