import inspect
import pickle

import pytest

import lsa_port as lp
from lsa_port.learn import scikit

M = lp.example("ship")
SPACE = lp.lsa(M, 2)


@pytest.mark.parametrize(
    ("call", "theirs", "ours"),
    [
        (lp.textmatrix, "minWordLength", "min_word_length"),
        (lp.textmatrix, "removeXML", "remove_xml"),
        (lp.sample_textmatrix, "index.return", "index_return"),
        (lp.fold_in, "LSAspace", "space"),
        (lp.set_triple, "M", "m"),
        (lp.lsa, "k", "dims"),
        (lp.similarity, "tvectors", "space"),
        (lp.distance, "method", "metric"),
        (lp.compose, "lambda", "stretch"),
        (lp.neighbors, "n", "top"),
        (lp.Tokenizer, "removeNumbers", "remove_numbers"),
        (lp.Settings, "dims", "k"),
        (lp.Study, "dims", "k"),
        (lp.Study, "minGlobFreq", "min_docs"),
        (lp.Study(M).replace, "dims", "k"),
        (lp.Study(M).evaluate, "dims", "k"),
        (SPACE.truncate, "dims", "k"),
        (SPACE.search, "relevent", "relevant"),
        (SPACE.search, "colour", None),
        (lp.plot.space_map, "k", "dims"),
        (scikit.LSATransformer, "dims", "n_components"),
    ],
)
def test_another_spelling_is_answered_with_ours(call, theirs, ours):
    with pytest.raises(TypeError) as refused:
        call(**{theirs: 2})
    assert isinstance(refused.value, lp.LsaError)
    assert refused.value.setting == ours


def test_every_public_function_knows_its_names_in_camel_case_and_pickles():
    functions = [getattr(home, name) for home in (lp, lp.plot) for name in home.__all__]
    for function in filter(inspect.isfunction, functions):
        assert pickle.loads(pickle.dumps(function)) is function
        for name in inspect.signature(function).parameters:
            if "_" in name:
                with pytest.raises(lp.LsaError) as refused:
                    function(**{name.title().replace("_", ""): 1})
                assert refused.value.setting == name
