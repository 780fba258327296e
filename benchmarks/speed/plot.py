"""The time of a turn against the ontology's size."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.speed.turns import Figures


def plot(results: Figures, path: Path) -> None:
    figure = Figure((6.4, 3.6), layout="constrained")
    axes, sizes = figure.subplots(), list(map(int, results["size"]))
    for label, figure_name, style in (("dst, median", "median_ms", "o-"), ("dst, p95", "p95_ms", "o:")):
        times = [figures["all"][figure_name] for figures in results["size"].values()]
        axes.plot(sizes, times, style, color="C0", label=label)
    if rasa := results.get("rasa"):
        times = [figures["rasa"]["median_ms"] for figures in rasa.values()]
        axes.plot(list(map(int, rasa)), times, "s-", color="C1", label="Rasa, median")
    if "sumbt" in results:
        median = results["sumbt"]["sumbt"]["median_ms"]
        axes.plot(sizes[:1], [median], "^", color="C2", label="SUMBT's network, median")
    axes.set(xscale="log", xlabel="Values in the longest list", ylabel="Milliseconds a turn", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
