"""Sums up the sweeps that study.sh left in the working folder, as result.csv and result.png."""

import pandas as pd
from matplotlib.figure import Figure

COVER = "fields.grass.patches.cover"

runs = pd.read_csv("forks/runs.csv")
contests = pd.read_csv("contests/runs.csv")
runs["sight"] = runs["grazer.sight.mean"].where(runs["ending"] == "completed")
runs["share"] = contests["descendant.count"] / (contests["descendant.count"] + contests["ancestor.count"])
result = runs.groupby(COVER)[["sight", "share"]].agg(["mean", "sem"])
result.to_csv("result.csv")
print(result.round(2))

figure = Figure(figsize=(8, 3), layout="constrained")
labels = {"sight": "Mean sight, in cells", "share": "Descendants' share of a contest"}
for axes, (column, label) in zip(figure.subplots(1, 2), labels.items()):
    axes.plot(runs[COVER], runs[column], ".", color="silver")
    axes.errorbar(result.index, result[column, "mean"], result[column, "sem"], marker="o", color="#0072b2")
    axes.set(xscale="log", xlabel="Fertile share of the ground (1 is the control)", ylabel=label)
    axes.set_xticks(result.index, [f"{cover:g}" for cover in result.index])
figure.savefig("result.png", dpi=110)
