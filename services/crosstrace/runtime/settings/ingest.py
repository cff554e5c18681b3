"""Settings of the network entry points."""

from crosstrace.runtime.settings.section import Section


class IngestSettings(Section):
    pass


class AuthSettings(Section):
    pass
