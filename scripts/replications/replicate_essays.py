"""Repeats the essay-scoring demo of R's lsa package, on that package's own data.

An essay's score is its mean rank correlation with three model answers. It agrees better with the
scores that people gave when it is taken in a space of other texts on the subject.
"""

import sys

import pandas as pd

import lsa_port as lp
from reporting import Report, arguments

MODEL_ANSWERS = [f"data6_golden_0{number}.txt" for number in (1, 2, 3)]
# R prints six decimals.
PRINTED = 5e-7


def machine_scores(essays: lp.TextMatrix) -> pd.Series:
    return essays.to_pandas().corr(method="spearman")[MODEL_ANSWERS].mean(axis=1)


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument(
        "source",
        nargs="?",
        help="lsa's source archive, or a folder of its data files (default: $LSA_PORT_R_DATA)",
    )
    options = parser.parse_args()
    try:
        training, essays, scores = (
            lp.data(f"corpus_{name}", options.source) for name in ("training", "essays", "scores")
        )
    except lp.LsaError as error:
        parser.error(str(error))
    human = scores.iloc[:, 0]
    weights = lp.gw_entropy(training)
    space = lp.lsa(training * weights)

    report = Report(options.out)
    report.compare("Dimensions by the default rule", 18, space.k)
    methods = {
        "With LSA": (0.687324, machine_scores(lp.fold_in(essays * weights, space))),
        "Without LSA": (0.447519, machine_scores(essays)),
    }
    with report.figure("essays", (9, 4.5)) as figure:
        for ax, (title, (in_r, machine)) in zip(
            figure.subplots(1, 2), methods.items(), strict=True
        ):
            rho = human.corr(machine, method="spearman")
            report.compare(f"{title}: Spearman's ρ with people's scores", in_r, rho, PRINTED)
            ax.scatter(human, machine[human.index])
            ax.set(title=f"{title}: ρ = {rho:.3f}", xlabel="Score given by people")
            ax.set_ylabel("Mean correlation with the model answers")
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
