# Writes the R files that the tests read. It needs the packages lsa, Matrix and tm.
#
#     Rscript scripts/make_r_fixtures.R tests/io/r_fixtures

suppressMessages({
  library(lsa)
  library(Matrix)
  library(tm)
})
out <- normalizePath(commandArgs(trailingOnly = TRUE)[1], mustWork = TRUE)
rds <- function(object, name, ...) saveRDS(object, file.path(out, paste0(name, ".rds")), ...)
rda <- function(name, ...) save(..., file = file.path(out, name), envir = globalenv())

# A textmatrix remembers the paths of its files, so they are relative.
setwd(tempdir())
texts <- c(d1 = "ship ocean wood", d2 = "boat ocean ocean", d3 = "ship", d4 = "wood tree")
dir.create("texts")
for (name in names(texts)) writeLines(texts[[name]], file.path("texts", name))
counts <- textmatrix("texts")
terms <- c("ship", "boat", "ocean", "wood", "tree")
m <- matrix(as.numeric(counts[terms, ]), 5, dimnames = list(terms, names(texts)))
corpus <- VCorpus(DataframeSource(data.frame(doc_id = names(texts), text = texts)))
sparse <- as(m, "CsparseMatrix")

# The same counts in each form.
same <- list(
  textmatrix = counts,
  matrix = m,
  table = as.table(m),
  data_frame = as.data.frame(m),
  term_column = data.frame(term = terms, m, row.names = NULL),
  factor_column = data.frame(term = factor(terms), m, row.names = NULL),
  dgC = sparse,
  dgT = as(sparse, "TsparseMatrix"),
  dgR = as(sparse, "RsparseMatrix"),
  dge = Matrix(m, sparse = FALSE),
  tdm = TermDocumentMatrix(corpus),
  dtm = DocumentTermMatrix(corpus),
  dense_dtm = as.matrix(DocumentTermMatrix(corpus))
)
for (name in names(same)) rds(same[[name]], paste0("same_", name))
rds(m, "same_xz", compress = "xz")
rds(m, "same_bzip2", compress = "bzip2")
rds(m, "same_uncompressed", compress = FALSE)
rds(counts, "same_ascii", ascii = TRUE)
rds(counts, "same_version_2", version = 2)
writeBin(serialize(m, NULL, xdr = FALSE), file.path(out, "same_native.rds"))
rda("same_workspace.rda", "counts", compress = "xz")

# A matrix among things that are no data.
compiled <- compiler::cmpfun(function(x, ...) {
  inner <- function(y = stats::sd(x)) structure(y ~ x, class = "odd")
  for (i in seq_along(x)) x[i] <- switch(class(x), numeric = inner(x[i] + 1), -x[[i]])
  x
})
delayedAssign("lazy", stop("never run"))
loop <- new.env()
loop$self <- loop
junk <- list(
  sum, `if`, as.raw(0:255), 2i, quote(f(x, )), expression(a + b), baseenv(), emptyenv(),
  .BaseNamespaceEnv, as.environment("package:stats"), asNamespace("stats"), new("externalptr"),
  Sys.Date() - Sys.Date(), sort(c(3, 1, 2)), factor(c("a", NA)), setClass("P", list(x = "list"))()
)
huge <- 1:2e9
words <- data.frame(a = c("x", "y"), b = c("z", "w"))
many <- sprintf("x%04d", 1:1500)
for (name in many) assign(name, 1)
clutter <- c("compiled", "lazy", "loop", "junk", "words", many, "m")
suppressWarnings({
  rda("same_cluttered.RData", list = c("huge", clutter), eval.promises = FALSE)
  rda("same_cluttered_ascii.RData", list = clutter, eval.promises = FALSE, ascii = TRUE,
      compress = "xz")
})

space <- lsa(counts, 2)
rds(space, "space")
rds(unclass(fold_in(counts, space))[terms, ], "folded")
doubled <- 2 * m
rda("several.RData", "m", "doubled", "space", "compiled")
rds(list(train = m, test = doubled), "list")

latin1 <- iconv(c("caff\u00e8", "Stra\u00dfe"), "UTF-8", "latin1")
unmarked <- latin1
Encoding(unmarked) <- "unknown"
square <- function(rows, columns = NULL) matrix(1:4, 2, dimnames = list(rows, columns))
with_na <- function(x) {
  x[3, 2] <- NA
  x
}
whole <- m
storage.mode(whole) <- "integer"
rds(list(
  encodings = square(latin1, c("\u65e5\u672c", "NA")),
  unmarked = square(unmarked),
  nameless = matrix(1:4, 2),
  numbered = square(c(7, 100000), 1:2),
  repeated = square(c("a", "a")),
  missing = square(c("a", NA), c("", "b")),
  logical = m > 0,
  pattern = as(sparse, "nMatrix"),
  symmetric = Matrix(c(1, 2, 2, 0), 2, sparse = TRUE),
  unit_triangle = diagN2U(Matrix(c(1, 0, 5, 1), 2, sparse = TRUE)),
  na_double = with_na(m),
  na_integer = with_na(whole),
  na_sparse = with_na(sparse),
  na_frame = with_na(as.data.frame(m)),
  empty = m[0, ],
  letters = matrix(letters[1:4], 2),
  cube = array(1:8, c(2, 2, 2)),
  vector = 1:3,
  mixed_frame = data.frame(n = 1:2, kind = factor(c("a", "b")))
), "cases")

# Stand-ins with the shape of the package's data sets.
dir.create(file.path(out, "data"), showWarnings = FALSE)
stopwords_de <- c("ab", latin1[2])
corpus_training <- counts
corpus_scores <- data.frame(V2 = c(3, 2.75), row.names = c("a.txt", "b.txt"))
for (name in c("stopwords_de", "corpus_training", "corpus_scores")) {
  rda(file.path("data", paste0(name, ".rda")), list = name)
}
