"""Settings of cross-account pooling."""

from crosstrace.runtime.settings.section import Section


class ClustererSettings(Section):
    pass
