"""Settings of the server processes and what they connect to."""

from crosstrace.runtime.settings.section import Section


class ServeSettings(Section):
    pass


class KafkaSettings(Section):
    pass


class GrpcSettings(Section):
    pass


class QdrantSettings(Section):
    pass


class StatsSettings(Section):
    pass
