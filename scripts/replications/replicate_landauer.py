"""The nine memo titles of Landauer, Foltz and Laham (1998), in R and here."""

import pandas as pd
from matplotlib.figure import Figure

import lsa_port as lp
from reporting import Report, arguments, recorded


def draw_correlations(figure: Figure, tables: dict[str, pd.DataFrame]) -> None:
    axes = figure.subplots(1, len(tables))
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        image = ax.imshow(table, cmap="RdBu", vmin=-1, vmax=1)
        ax.set_xticks(range(len(table)), table.columns)
        ax.set_yticks(range(len(table)), table.index)
        ax.set_title(title)
    figure.colorbar(image, ax=axes, label="Correlation between titles", shrink=0.85)


def main() -> int:
    report = Report(arguments(__doc__).parse_args().out)
    r = recorded()["landauer"]
    m = lp.textmatrix(lp.example("landauer"))
    space = lp.lsa(m, dims=2)
    y = lp.as_textmatrix(space)
    before, after = m.to_pandas().corr(), y.to_pandas().corr()

    report.compare("The matrix", r["matrix"], m)
    report.compare("All singular values", r["s"], lp.lsa(m, lp.dimcalc_raw()).sk)
    report.compare("The default k", r["default_k"], lp.lsa(m).k)
    report.compare("The reconstruction at k = 2", r["Y"], y)
    report.compare("Correlations in the raw matrix", r["raw_correlations"], before)
    report.compare("Correlations at k = 2", r["correlations"], after)
    report.compare("The same titles folded in", r["folded"], lp.fold_in(m, space))
    report.compare("Terms on the map", r["terms"], space.term_coordinates())
    report.compare("Titles on the map", r["docs"], space.doc_coordinates())

    with report.figure("landauer_map") as figure:
        lp.plot.space_map(space, figure.subplots())
    with report.figure("landauer_correlations", (9.5, 4.2)) as figure:
        draw_correlations(figure, {"Raw counts": before, "Two dimensions": after})
    return report.finish()


if __name__ == "__main__":
    raise SystemExit(main())
