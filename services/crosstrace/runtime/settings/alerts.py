"""Settings of finding delivery and the console."""

from crosstrace.runtime.settings.section import Section


class AlertsSettings(Section):
    pass
