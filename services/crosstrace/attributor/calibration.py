"""Fits a method's three weights to labelled sessions."""

from collections.abc import Mapping, Sequence

from crosstrace.attributor.links import Method, Weights

SIMPLEX: list[Weights] = [(a / 10, b / 10, (10 - a - b) / 10) for a in range(11) for b in range(11 - a)]


def calibrate(method: Method, truth: Mapping[int, str | None]) -> float:
    """Set the weights that maximise NMI with the campaigns of the sessions in `truth`, and return that NMI.

    Of equally good weights it takes the closest to the present ones.
    """
    from sklearn.metrics import normalized_mutual_info_score

    present, classes = method.weights, as_classes(list(truth.values()))
    results = []
    for weights in SIMPLEX:
        method.weights = weights
        links = method.link()
        found = [link.campaign if (link := links[number]) else None for number in truth]
        distance = sum(abs(new - old) for new, old in zip(weights, present, strict=True))
        results.append(
            (round(normalized_mutual_info_score(classes, as_classes(found)), 6), -distance, weights)
        )
    nmi, _, method.weights = max(results)
    return float(nmi)


def as_classes(campaigns: Sequence[str | None]) -> list[int]:
    """Number the campaigns. The sessions that are in none form one class."""
    numbers: dict[str | None, int] = {}
    return [numbers.setdefault(campaign, len(numbers)) for campaign in campaigns]
