"""Metrics, benchmarks and the traffic simulator."""
