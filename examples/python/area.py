"""Estimates the area of the Mandelbrot set at rising resolutions, and plots the estimates.

python area.py area.png
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import mandel

# The set is symmetric, so the upper half will do. Its pixels are square.
LEFT, RIGHT, BOTTOM, TOP = -2.0, 0.5, 0.0, 1.25
LIMITS = (1_000, 10_000, 100_000)


def areas(client: mandel.Client, width: int) -> list[float]:
    """For each limit, the area of the pixels whose centres have not escaped by then."""
    counts = client.samples(
        bounds=(LEFT, RIGHT, BOTTOM, TOP),
        size=(width, width // 2),
        iterations=max(LIMITS),
        channels="count",
    )
    whole = 2 * (RIGHT - LEFT) * (TOP - BOTTOM)
    return [whole * float(np.mean(counts >= limit)) for limit in LIMITS]


def plot(widths: list[int], estimates: list[list[float]]) -> Figure:
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.plot(widths, estimates, marker="o", label=[f"{limit:,}" for limit in LIMITS])
    axes.set_xscale("log", base=2)
    axes.set_xticks(widths, [f"{width:,}" for width in widths])
    axes.set(title="The area of the Mandelbrot set", xlabel="Pixels across", ylabel="Estimate")
    axes.legend(title="Iteration limit")
    axes.grid(alpha=0.3)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description="Plots the set's area against resolution.")
    parser.add_argument("--server", help="HOST:PORT")
    widths = [2**power for power in range(6, 15)]
    parser.add_argument("--finest", type=int, default=4096, choices=widths, help="pixels across")
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    widths = [width for width in widths if width <= args.finest]
    try:
        with mandel.Client(args.server) as client:
            estimates = [areas(client, width) for width in widths]
    except mandel.Error as error:
        sys.exit(f"{error.code}: {error}")
    plot(widths, estimates).savefig(args.file, dpi=150)
    print(f"Saved {args.file}: the area is about {estimates[-1][-1]:.4f}")


if __name__ == "__main__":
    main()
