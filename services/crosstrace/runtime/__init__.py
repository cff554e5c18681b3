"""What handlers run on: buses, stores, settings and telemetry."""
