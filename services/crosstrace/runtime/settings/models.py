"""Settings of the embedder and the judge."""

from crosstrace.runtime.settings.section import Section


class EmbedderSettings(Section):
    pass


class JudgeSettings(Section):
    pass
