"""One model-written example for each help topic of R's lsa package, in R and here."""

import re
from typing import Any

import numpy as np

import lsa_port as lp
from reporting import Report, arguments, recorded


def terms_of(text: str, **options: Any) -> list[str]:
    return list(lp.textmatrix(lp.Corpus([text]), **options).terms)


def main() -> int:
    report = Report(arguments(__doc__).parse_args().out)
    r = recorded()["help_topics"]
    inputs = r["inputs"]

    def topic(name: str, example: str, ours: Any) -> None:
        report.compare(f"?{name}, {example}", r[name], ours)

    notes, stop = lp.Corpus(inputs["notes"]), inputs["stop"]
    for name, text in inputs["notes"].items():
        print(f"{name}: {text}")
    m = lp.textmatrix(notes, stopwords=stop)
    space = lp.lsa(m, dims=2)
    answers = lp.textmatrix(lp.Corpus(inputs["answers"]), vocabulary=m.terms)

    stems = lp.textmatrix(notes, stemming=True, stopwords=stop, min_glob_freq=2)
    topic("textmatrix", "the stems that two notes share", stems)
    topic("alnumx", f"the terms of {inputs['signs']!r}", terms_of(inputs["signs"]))
    decoded = terms_of(inputs["markup"], remove_xml=True, language="german")
    topic("specialchars", f"the terms of {inputs['markup']!r}", decoded)
    kept = terms_of(inputs["sentence"], stopwords=lp.stopwords("english"))
    topic("stopwords", f"what each side's English list leaves of {inputs['sentence']!r}", kept)
    shown = re.findall(r"^\d+\. \w+", m.to_string(bag_lines=2, bag_cols=1), re.MULTILINE)
    topic("print.textmatrix", "the rows shown in bags of two", shown)
    topic("summary.textmatrix", ", ".join(m.summary().index), m.summary().to_numpy())
    topic("sample.textmatrix", "four of four, sorted", sorted(lp.sample_textmatrix(m, 4)))
    lp.set_triple(m, "soup", "course", "starter")
    lp.set_triple(m, "soup", "course", "supper")
    topic("triples", "the courses noted for soup", lp.get_triple(m, "soup", "course"))
    topic("weightings", "log counts times idf", lp.lw_logtf(m) * lp.gw_idf(m))

    rules = [lp.dimcalc_share(0.6), lp.dimcalc_ndocs(4), lp.dimcalc_kaiser(), lp.dimcalc_raw()]
    ks = [lp.lsa(m, rule).k for rule in rules]
    topic("dimcalc", f"k by {', '.join(rule.name for rule in rules)}", ks)
    topic("lsa", "the notes in two dimensions", space.dk @ np.diag(space.sk))
    topic("as.textmatrix", "the reconstruction", lp.as_textmatrix(space))
    topic("query", "a query as a column", lp.query("stir the soup, stir", m.terms))
    topic("fold_in", "three new answers", lp.fold_in(answers, space))
    topic("cosine", "between the notes", lp.cosine(m))
    topic("associate", "the terms near boil", lp.associate(m, "boil", threshold=0.5))
    weights = lp.gw_entropy(m)
    essays = lp.fold_in(answers * weights, lp.lsa(m * weights, 2))
    topic("corpora", "answers scored against a gold one", essays.to_pandas().corr()["gold"])

    with report.figure("help_topics_map") as figure:
        lp.plot.space_map(space, figure.subplots(), "stir the soup")
    return report.finish()


if __name__ == "__main__":
    raise SystemExit(main())
