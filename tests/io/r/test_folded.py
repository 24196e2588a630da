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


COUNTS = lp.textmatrix(lp.example("landauer"))


@pytest.mark.parametrize("weigh", [lp.weight, lp.lw_bintf, lambda m: m * lp.gw_idf(m)])
def test_a_space_keeps_its_weights(tmp_path, weigh):
    space, text = lp.lsa(weigh(COUNTS), 2), "graph graph trees user"
    lp.write_space(space, tmp_path / "s.rds")
    read = lp.read_space(tmp_path / "s.rds")
    assert read.project(text).to_numpy() == pytest.approx(space.project(text).to_numpy())


def test_a_space_whose_weights_cannot_be_kept_refuses_text(tmp_path):
    lp.write_space(lp.lsa(lp.weight(COUNTS)[:9, :], 2), tmp_path / "s.rds")
    with pytest.raises(lp.LsaError, match="does not hold all of its weights"):
        lp.read_space(tmp_path / "s.rds").search("human user")
