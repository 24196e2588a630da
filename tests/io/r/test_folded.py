"""An R file says which of a space's documents were folded in."""

import os
import subprocess

import pytest

import lsa_port as lp


@pytest.fixture
def path(tmp_path):
    space = lp.lsa(lp.example("ship"), 2).add({"new": "boat", "später": "tree"})
    lp.write_space(space, tmp_path / "grown.rds")
    return tmp_path / "grown.rds"


def test_the_mark_comes_back(path):
    assert lp.read_space(path).folded.tolist() == ["new", "später"]


@pytest.mark.skipif("LSA_PORT_RSCRIPT" not in os.environ, reason="needs LSA_PORT_RSCRIPT")
def test_r_sees_the_mark(path):
    program = 's <- readRDS(commandArgs(TRUE)); cat(match(attr(s, "folded"), rownames(s$dk)))'
    command = [os.environ["LSA_PORT_RSCRIPT"], "-e", program, path]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "7 8"


def test_a_weighted_space_refuses_text_that_it_can_no_longer_weight(tmp_path):
    space = lp.lsa(lp.weight(lp.textmatrix(lp.example("landauer"))), 2)
    lp.write_space(space, tmp_path / "s.rds")
    read = lp.read_space(tmp_path / "s.rds")
    assert read.neighbors("graph").to_dict() == pytest.approx(space.neighbors("graph").to_dict())
    with pytest.raises(lp.LsaError, match="does not keep its weights"):
        read.search("graph trees survey")
