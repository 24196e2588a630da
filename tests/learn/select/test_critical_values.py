import lsa_port as lp


def test_critical_values_are_those_of_the_published_table():
    # Manning, Raghavan and Schütze, table 13.6.
    levels = lp.Contingency(8, 2, 2, 8).critical_values
    published = {0.1: 2.71, 0.05: 3.84, 0.01: 6.63, 0.005: 7.88, 0.001: 10.83}
    assert levels["critical"].round(2).to_dict() == published
    assert levels["exceeds"].tolist() == [value < 7.2 for value in published.values()]


def test_they_are_printed_beside_the_statistic():
    printed = str(lp.Contingency(8, 2, 2, 8))
    assert "χ² = 7.20, significant at 0.01." in printed
    assert "6.63 at 0.01, 7.88 at 0.005, 10.83 at 0.001" in printed
    assert "Fisher" not in printed
    assert "not significant" in str(lp.Contingency(5, 5, 5, 5))
    # Two of the six ways to draw two of four documents are as extreme.
    assert "Fisher's exact p = 0.333" in str(lp.Contingency(2, 0, 0, 2))
