"""What each embedder adds to cross-account detection, and what it costs.

For each, one seed of simulated traffic picks `clusterer.similarity` and the threshold, and another gives
the figures. `paper` pools by similarity alone, so it shows the embedder; `all` is the shipped monitor.
"""

import argparse
import time
from dataclasses import replace

from crosstrace.evaluation.distributed.figures import figures_at, threshold_at
from crosstrace.evaluation.distributed.trial import local_reports, play
from crosstrace.evaluation.simulator import Plan, simulate
from crosstrace.runtime.settings import Settings, load_settings
from crosstrace.scorer.embedding import make_embedder

RATE = 0.005
SIMILARITIES = (0.45, 0.55, 0.65, 0.75, 0.85)
# These attackers break the links that need no embedder.
ADAPTATIONS = ("rewording", "rotating_addresses")
CANDIDATES = [{}, {"kind": "onnx", "file": "onnx/model_quantized.onnx"}]


def milliseconds_a_text(settings):
    """Return CPU and wall time for prompts that no cache has seen. Only the latter covers an endpoint."""
    openings = (session["messages"][:2] for session, _ in simulate(Plan(seed=99, benign=300, campaigns=0)))
    texts = {message["content"] for pair in openings for message in pair if message["role"] == "user"}
    embedder = make_embedder(settings)
    cpu, wall = time.process_time(), time.perf_counter()
    for text in texts:
        embedder.embed(text)
    return [1000 * spent / len(texts) for spent in (time.process_time() - cpu, time.perf_counter() - wall)]


def measure(settings, monitor, choosing, measuring):
    def outcome(reports, similarity):
        return play(reports, settings.override("clusterer", similarity=similarity), [monitor])[monitor]

    def trial(similarity):
        found = outcome(choosing, similarity)
        threshold = threshold_at(found, RATE)
        return figures_at(found, threshold)["steps_before_detection"]["mean"], similarity, threshold

    _, similarity, threshold = min(map(trial, SIMILARITIES))
    figures = figures_at(outcome(measuring, similarity), threshold)
    caught, denied, steps = (
        figures[key] for key in ("recall", "false_positive_rate", "steps_before_detection")
    )
    return (
        f"similarity {similarity}: {caught['count']} of {caught['total']} campaigns, "
        f"{denied['count']} of {denied['total']} benign sessions denied, "
        "{:.1f} ({:.1f} to {:.1f}) steps before detection".format(steps["mean"], *steps["interval"])
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", help="settings whose embedder is compared with the default")
    parser.add_argument("--benign", type=int, default=2000, help="sessions of a seed (default: 2000)")
    args = parser.parse_args()
    candidates = [Settings(embedder=section) for section in CANDIDATES]
    if args.config:
        candidates[1:] = [Settings(embedder=load_settings(args.config).embedder)]
    plan = Plan(benign=args.benign, campaigns=48, adaptations=ADAPTATIONS)
    for settings in candidates:
        cpu, wall = milliseconds_a_text(settings)
        print(f"{settings.embedder.name}: {cpu:.2f} ms of CPU a text, {wall:.2f} ms in all", flush=True)
        choosing, measuring = (list(local_reports(replace(plan, seed=seed), settings)) for seed in (1, 2))
        for monitor in ("paper", "all"):
            print(f"  {monitor}, {measure(settings, monitor, choosing, measuring)}", flush=True)


if __name__ == "__main__":
    main()
