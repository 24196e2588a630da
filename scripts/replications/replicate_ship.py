"""The ship example of Manning, Raghavan and Schütze's textbook, in R and here."""

import numpy as np

import lsa_port as lp
from reporting import Report, arguments, recorded


def main() -> int:
    report = Report(arguments(__doc__).parse_args().out)
    r = recorded()["ship"]
    m = lp.example("ship")
    space = lp.lsa(m, dims=2)
    y = lp.as_textmatrix(space)

    report.compare("The matrix", r["matrix"], m)
    report.compare("All singular values", r["s"], lp.lsa(m, lp.dimcalc_raw()).sk)
    report.compare("tk at k = 2", r["tk"], space.tk)
    report.compare("dk at k = 2", r["dk"], space.dk)
    report.compare("The reconstruction", r["Y"], y)
    report.compare("Its Frobenius error", r["error"], space.frobenius_error()[2])
    for name, key, x in (("raw matrix", "raw_products", m), ("space", "products", y)):
        products = [x["ship"] @ x["boat"], x[:, "d2"] @ x[:, "d3"]]
        report.compare(f"ship·boat and d2·d3 in the {name}", r[key], products)

    q = lp.query("ship ocean", m.terms)
    q_k = (q.T @ space.tk / space.sk).iloc[0]
    d2 = space.doc_coordinates().loc["d2"]
    report.compare("The query 'ship ocean', folded", r["q_k"], q_k.to_numpy())
    for way, key, cosine in (
        ("in the raw matrix", "raw_cosine", lp.cosine(q, m[:, "d2"])),
        ("through fold_in", "folded_cosine", lp.cosine(lp.fold_in(q, space), y[:, "d2"])),
        ("through the scaled query", "scaled_cosine", lp.cosine(q_k * space.sk, d2)),
    ):
        report.compare(f"Its cosine with d2, {way}", r[key], cosine)
    report.compare("The ranking", r["ranking"], space.search("ship ocean"))

    terms = space.tk @ np.diag(space.sk)
    for name, key, x in (("space", "associate", terms), ("raw matrix", "raw_associate", m)):
        for term, hits in r[key].items():
            ours = lp.associate(x, term, threshold=0.5)
            report.compare(f"Near {term} in the {name}", [] if hits is None else hits, ours)
    report.compare("ship with d2", r["term_document"], space.documents_near("ship")["d2"])
    report.compare("boat with the query", r["term_query"], space.neighbors("ship ocean")["boat"])

    small = np.array([[1, -1], [0, 1], [1, 0], [-1, 1]])
    squares = lp.lsa(small, 2).sk ** 2
    report.compare("Squared singular values of a 4 × 2 matrix", r["squared_values"], squares)

    with report.figure("ship_map") as figure:
        lp.plot.space_map(space, figure.subplots(), "ship ocean")
    with report.figure("ship_singular_values", (7.5, 4)) as figure:
        lp.plot.spectrum(space, figure.subplots())
    return report.finish()


if __name__ == "__main__":
    raise SystemExit(main())
