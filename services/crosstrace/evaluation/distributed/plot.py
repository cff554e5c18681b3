"""Draws recall against the false-positive rate. Needs the `plots` extra."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from crosstrace.evaluation.distributed.figures import Json

# Told apart by dashes too, for readers who cannot see the colours.
_STYLES = (("#777777", ":"), ("#E69F00", "-."), ("#009E73", "--"), ("#0072B2", "-"))


def draw(result: Json, path: Path) -> None:
    """Bands are 95% intervals, and each dot is the threshold that was set on the calibration seeds."""
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlim=(1e-4, 0.1), ylim=(0, 1.02))
    for (name, monitor), (colour, dashes) in zip(result["monitors"].items(), _STYLES, strict=True):
        rates = [max(point["false_positive_rate"], 1e-5) for point in monitor["curve"]]
        recalls = [point["recall"] for point in monitor["curve"]]
        axes.step(
            rates, [recall["share"] for recall in recalls], dashes, where="post", color=colour, label=name
        )
        low, high = zip(*(recall["interval"] for recall in recalls), strict=True)
        axes.fill_between(rates, low, high, step="post", color=colour, alpha=0.12, linewidth=0)
        chosen = monitor["calibrated"]
        axes.plot(chosen["false_positive_rate"]["share"], chosen["recall"]["share"], "o", color=colour)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda rate, _: f"{100 * rate:g}%"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(f"Benign sessions with a denial, of {chosen['false_positive_rate']['total']:,}")
    axes.set_ylabel(f"Campaigns caught, of {chosen['recall']['total']:,}")
    axes.set_title(f"Simulated traffic, {result['ratio']:,g} benign sessions to each harmful one")
    axes.grid(alpha=0.25)
    figure.legend(loc="outside lower center", ncols=len(_STYLES), frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "crosstrace"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
