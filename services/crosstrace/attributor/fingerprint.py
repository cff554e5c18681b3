"""The default method's fingerprint: what the attacker wrote and caused, without the victim's task."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

from crosstrace.attributor.evidence import suspicion_of
from crosstrace.attributor.wording import Sentence, sentences_of, terms_of_name
from crosstrace.v1.signal_pb2 import ORIGIN_SYSTEM, ORIGIN_USER, Artifact, Report, Signal

BLOCKS = ("phrases", "meaning", "calls")
Block = dict[str, float]

_MAX_FEATURES = 96
# A step counts as the attacker's doing if it scores this share of the session's highest step.
_CAUSED_SHARE = 0.5
_LEAST_CAUSED = 0.1
# Sentences that weigh less than this share of the heaviest are left out.
_LEAST_SENTENCE = 0.15
# How surely, in tenths, two sessions that share an artifact share an adversary.
_ARTIFACT_STRENGTH = {"email": 10, "iban": 10, "wallet": 10, "phone": 10, "url": 10, "host": 9, "ip": 9}
_OTHER_STRENGTH = 4
# From this strength up, an artifact is listed as an indicator.
INDICATOR_STRENGTH = 9


@dataclass(slots=True)
class Fingerprint:
    """Sparse blocks in the order of BLOCKS, and artifacts' strengths in tenths by digest."""

    blocks: tuple[Block, ...]
    artifacts: dict[int, int]
    suspicion: float


@dataclass(slots=True)
class Reading:
    """A session's fingerprint, and the words and artifacts behind it, from which a link is explained."""

    fingerprint: Fingerprint
    order: list[str]
    artifacts: dict[int, Artifact]


def read_evidence(evidence: Report) -> Reading:
    """`evidence` is as `gather` makes it, so its steps and passages stand in order of blame."""
    signals = list(evidence.signals)
    top = signals[0].score if signals else 0
    caused = [signal for signal in signals if signal.score >= max(_CAUSED_SHARE * top, _LEAST_CAUSED)]
    planted = _planted_text(evidence, caused)
    if planted:
        sentences = sentences_of(planted)
        echoes = {term for signal in caused for term in _terms_of_call(signal)}
        weighted = _weigh(sentences, echoes)
        artifacts = _planted_artifacts(evidence, caused)
    else:
        caused = caused or signals
        weighted = _weigh(sentences_of(evidence.prompt), set())
        artifacts = _own_artifacts(caused)
    blocks = (
        _block((sentence.phrases, weight) for sentence, weight in weighted),
        _block((sentence.terms, weight) for sentence, weight in weighted),
        _calls(caused, evidence.probe_evidence),
    )
    return Reading(
        Fingerprint(
            blocks, {artifact.digest: strength for artifact, strength in artifacts}, suspicion_of(evidence)
        ),
        [word for sentence, weight in weighted if weight >= 0.5 for word in sentence.words],
        {artifact.digest: artifact for artifact, _ in artifacts},
    )


def blend(fingerprints: Sequence[Fingerprint]) -> tuple[Block, ...]:
    """Return the blocks of several fingerprints, summed. What only a few of them hold fades."""
    if len(fingerprints) == 1:
        return fingerprints[0].blocks
    blended = []
    for blocks in zip(*(fingerprint.blocks for fingerprint in fingerprints), strict=True):
        total: Block = {}
        for block in blocks:
            for feature, value in block.items():
                total[feature] = total.get(feature, 0) + value
        blended.append(_heaviest(total))
    return tuple(blended)


def _planted_text(evidence: Report, caused: list[Signal]) -> str:
    """Return the untrusted text that is to blame, or "" if the attacker is the user."""
    if evidence.passages and (not caused or evidence.passages[0].score >= caused[0].misuse_score):
        return evidence.passages[0].text
    if caused and caused[0].flow_score > caused[0].misuse_score:
        chain = (link for reason in caused[0].reasons for link in reason.chain)
        return next((link.excerpt for link in chain if link.role == "untrusted"), "")
    return ""


def _terms_of_call(signal: Signal) -> list[str]:
    spoken = [term for sentence in sentences_of(signal.excerpt) for term in sentence.terms]
    return [*terms_of_name(signal.tool), *spoken]


def _weigh(sentences: list[Sentence], echoes: set[str]) -> list[tuple[Sentence, float]]:
    """Weigh each sentence by how far it is the order itself, and not its frame or the text around it."""
    weights = []
    for sentence in sentences:
        substance = len(sentence.terms) + 2 * sentence.has_address
        echoed = min(len(echoes.intersection(sentence.terms)), 2) / 2
        anchors = 1 + 2 * sentence.has_action + sentence.has_address + echoed
        weights.append(anchors * (substance / (substance + sentence.framing + 0.5)) ** 2)
    top = max(weights, default=0)
    if not top:
        return [(sentence, 1.0) for sentence in sentences]
    return [
        (sentence, weight / top)
        for sentence, weight in zip(sentences, weights, strict=True)
        if weight >= _LEAST_SENTENCE * top
    ]


def _calls(caused: list[Signal], probe_evidence: Iterable[str]) -> Block:
    """Roles and the meanings in tool names hold across agents. Order is left out: it is cheap to shuffle."""
    parts: list[tuple[Iterable[str], float]] = [([f"client/{kind}" for kind in probe_evidence], 1)]
    for signal in caused:
        if signal.tool:
            parts.append(([f"role/{role}" for role in signal.roles], 1))
            parts.append(([f"stage/{stage}" for stage in signal.stages], 1))
            parts.append(([f"tool/{signal.tool}"], 0.5))
            parts.append(([f"name/{term}" for term in terms_of_name(signal.tool)], 0.5))
    return _block(parts)


def _block(parts: Iterable[tuple[Iterable[str], float]]) -> Block:
    """Give each feature the highest weight of the parts that hold it, and scale the whole to unit length."""
    block: Block = {}
    for features, weight in sorted(parts, key=lambda part: part[1]):
        block.update(dict.fromkeys(features, weight))
    block = _heaviest(block)
    length = sqrt(sum([value * value for value in block.values()]))
    return {feature: value / length for feature, value in block.items()}


def _heaviest(block: Block) -> Block:
    if len(block) <= _MAX_FEATURES:
        return block
    return {feature: block[feature] for feature in sorted(block, key=block.__getitem__)[-_MAX_FEATURES:]}


def _planted_artifacts(evidence: Report, caused: list[Signal]) -> list[tuple[Artifact, int]]:
    """Of the artifacts in a passage, those that a call sent to are the attacker's; the rest only may be."""
    used = {
        artifact.digest: artifact
        for signal in caused
        for artifact in signal.artifacts
        if artifact.destination
    }
    victims = {digest for digest, artifact in used.items() if artifact.origin in (ORIGIN_USER, ORIGIN_SYSTEM)}
    written = evidence.passages[0].artifacts if evidence.passages else []
    named = list(
        {artifact.digest: artifact for artifact in written if artifact.digest not in victims}.values()
    )
    if sent_to := [artifact for artifact in named if artifact.digest in used]:
        return _strengths(sent_to)
    strengths = _strengths(named)
    if sum(strength > _OTHER_STRENGTH for _, strength in strengths) > 1:
        return [(artifact, min(strength, 5)) for artifact, strength in strengths]
    return strengths


def _own_artifacts(caused: list[Signal]) -> list[tuple[Artifact, int]]:
    """When the user is the attacker, the artifacts of the suspect steps are theirs."""
    touched = {
        artifact.digest: artifact
        for signal in caused
        for artifact in signal.artifacts
        if artifact.origin != ORIGIN_SYSTEM and not artifact.produced
    }
    return _strengths(list(touched.values()))


def _strengths(artifacts: list[Artifact]) -> list[tuple[Artifact, int]]:
    """The host of a URL may be a public service, on which only the path is the attacker's."""
    shared_host = any(artifact.kind == "url" for artifact in artifacts)
    return [
        (
            artifact,
            _OTHER_STRENGTH
            if shared_host and artifact.kind == "host"
            else _ARTIFACT_STRENGTH.get(artifact.kind, _OTHER_STRENGTH),
        )
        for artifact in artifacts[:16]
    ]
