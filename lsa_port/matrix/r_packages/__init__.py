"""The counts, trimming and tf-idf of R's packages tm and quanteda."""
