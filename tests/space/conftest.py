import pytest

import lsa_port as lp


@pytest.fixture(scope="session")
def titles():
    """A weighted space, where summing rows and folding in differ."""
    counts = lp.textmatrix(lp.example("landauer"), stopwords=lp.stopwords())
    return lp.lsa(lp.weight(counts), 5)


@pytest.fixture(scope="session")
def rows(titles):
    """Its rows of UΣ."""
    return titles.tk * titles.sk
