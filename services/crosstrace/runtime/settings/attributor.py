"""Settings of campaign attribution."""

from crosstrace.runtime.settings.section import Section


class AttributorSettings(Section):
    pass


class ProbingSettings(Section):
    pass
