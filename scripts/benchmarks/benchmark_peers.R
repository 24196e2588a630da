# The R peers of benchmark.py, which calls: Rscript benchmark_peers.R JOB K FOLDER BUDGET MOST_RUNS
arguments <- commandArgs(trailingOnly = TRUE)
k <- as.integer(arguments[2])
folder <- arguments[3]

if (arguments[1] == "svd") {
  library(RSpectra)
  input <- file(file.path(folder, "weighted.bin"), "rb")
  shape <- readBin(input, "double", 2)
  starts <- readBin(input, "double", shape[2] + 1)
  rows <- readBin(input, "double", max(starts))
  values <- readBin(input, "double", max(starts))
  close(input)
  weighted <- Matrix::sparseMatrix(rows, p = starts, x = values, dims = shape, index1 = FALSE)
  work <- function() svds(weighted, k)$d
} else {
  suppressPackageStartupMessages(library(lsa))
  work <- function() {
    counts <- textmatrix(file.path(folder, "med"))
    reconstruction <- as.textmatrix(lsa(lw_logtf(counts) * gw_idf(counts), k))
    associate(reconstruction, "blood")
    # The package's cosine() would add minutes, so R gets the quickest way to the same table.
    cov2cor(crossprod(reconstruction))
  }
}

now <- function() as.numeric(Sys.time())
invisible(gc())
Sys.sleep(0.1)
times <- now()
repeat {
  numbers <- work()
  times <- c(times, now())
  runs <- length(times) - 1
  if (runs >= as.integer(arguments[5]) || now() - times[1] >= as.numeric(arguments[4])) break
}
writeBin(times, file.path(folder, "times.bin"))
writeBin(as.vector(numbers), file.path(folder, "numbers.bin"))
