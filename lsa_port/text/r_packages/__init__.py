"""How R's packages tm and quanteda turn text into terms, as found by running them."""
