# Writes the R files that the tests read. It needs the packages lsa, Matrix, tm, quanteda,
# tibble, tidytext, haven and bit64. The texts in it are model-written.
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
noted <- textmatrix("texts")
setTriple(noted, "d1", "topic", "sea")
setTriple(noted, 2, "by", "me")
rds(noted, "triples")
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

# quanteda notes the folder and the user, which are no part of a fixture.
anonymous <- function(x) {
  attr(x, "meta")$system[c("directory", "system")] <- NULL
  x
}
tokens <- quanteda::tokens(texts)
dfm <- anonymous(quanteda::dfm(tokens))
dtm <- DocumentTermMatrix(corpus)
long <- tidytext::tidy(dtm)
words_by_document <- strsplit(texts, " ")
pairs <- data.frame(
  document = rep(names(texts), lengths(words_by_document)), word = unlist(words_by_document)
)

# The same counts again, in forms that say which way round they are.
labelled <- list(
  dfm = dfm,
  dfm_transposed = anonymous(t(dfm)),
  dfm_dense = as.matrix(dfm),
  dfm_sparse = as(dfm, "dgCMatrix"),
  dfm_frame = quanteda::convert(dfm, "data.frame"),
  dfm_tibble = tibble::as_tibble(quanteda::convert(dfm, "data.frame")),
  dfm_triplets = quanteda::convert(dfm, "tripletlist"),
  dfm_tm = quanteda::convert(dfm, "tm"),
  dtm_transposed = t(dtm),
  textmatrix_transposed = t(counts),
  tidy = long,
  tidy_reordered = long[c("count", "term", "document")],
  table_frame = as.data.frame(as.table(as.matrix(dtm))),
  table_of_pairs = table(pairs),
  xtabs = xtabs(count ~ term + document, long),
  cast_sparse_by_term = tidytext::cast_sparse(long, term, document, count),
  term_column_last = data.frame(m, word = terms, row.names = NULL)
)
rds(labelled, "labelled")
# And in forms where only the names show it.
guessed <- list(
  transposed = t(m),
  transposed_frame = as.data.frame(t(m)),
  cast_sparse = tidytext::cast_sparse(long, document, term, count),
  nameless_rows = tibble::as_tibble(t(m)),
  unnamed_axes = as.data.frame(table(pairs$document, pairs$word)),
  unnamed_axes_by_term = as.data.frame(table(pairs$word, pairs$document)),
  by_book = setNames(long, c("book", "word", "n")),
  tf_idf = tidytext::bind_tf_idf(long, term, document, count)
)
rds(guessed, "guessed")
dir.create(file.path(out, "csv"), showWarnings = FALSE)
written <- c(
  labelled[c("dfm_dense", "dfm_frame", "tidy", "table_frame")],
  guessed[c("nameless_rows", "unnamed_axes", "by_book", "tf_idf")]
)
for (name in names(written)) {
  write.csv(written[[name]], file.path(out, "csv", paste0(name, ".csv")))
}
write.csv2(labelled$dfm_frame, file.path(out, "csv", "dfm_frame_2.csv"), row.names = FALSE)
write.table(labelled$dfm_frame, file.path(out, "csv", "dfm_frame.txt"))
invisible(writeMM(sparse, file.path(out, "csv", "counts.mtx")))

rds(list(
  years = data.frame(a = 1:2, b = 3:4, row.names = c(1984L, 2001L)),
  year_column = data.frame(doc_id = c(1984, 100000), ship = 1:2, boat = 3:4),
  spelled_out = square(c("99999", "1e+05"), c("1e+05", "x")),
  numbered_documents = tibble::tibble(word = c("x", "y", "x"), document = c(1L, 1L, 7L), n = 1:3),
  unclear = square(c("Emma", "Persuasion"), c("ship", "boat")),
  long_with_na = data.frame(document = c("a", NA), term = c("x", "y"), count = 1:2),
  dense_symmetric = Matrix(c(1, 2, 2, 3), 2),
  dense_triangle = Matrix(c(1, 2, 0, 3), 2),
  diagonal = Diagonal(x = c(2, 3)),
  identity = Diagonal(2)
), "shapes")

# The same texts in each form.
reviews <- data.frame(
  doc_id = c("a", "b", "c"),
  text = c("the soup was cold", "a slow caf\u00e9", "good wine and good food"),
  stars = c(1L, NA, 5L),
  kind = factor(c("food", "staff", "food")),
  day = as.Date(c("2024-02-29", NA, "1969-12-31"))
)
volatile <- VCorpus(DataframeSource(reviews))
quanteda_corpus <- anonymous(quanteda::corpus(reviews))
with_variables <- list(
  data_frame = reviews,
  tibble = tibble::as_tibble(reviews),
  factors = transform(reviews, text = factor(text), doc_id = factor(doc_id)),
  vcorpus = volatile,
  simple_corpus = SimpleCorpus(DataframeSource(reviews)),
  mapped_corpus = tm_map(volatile, content_transformer(tolower)),
  quanteda = quanteda_corpus,
  quanteda_tokens = anonymous(quanteda::tokens(quanteda_corpus))
)
for (name in names(with_variables)) rds(with_variables[[name]], paste0("texts_", name))
rds(setNames(reviews$text, reviews$doc_id), "named_vector")
rds(as.list(setNames(reviews$text, reviews$doc_id)), "named_list")

tagged <- VCorpus(VectorSource(reviews$text))
meta(tagged, "author", "local") <- c("x", "y", "x")
content(tagged[[1]]) <- c("the soup", "was cold")
typed <- tibble::tibble(
  text = c("NA", NA),
  price = c(1.5, NA),
  is_new = c(TRUE, NA),
  size = factor(c(NA, "big"), c("small", "big"), ordered = TRUE),
  sent = as.POSIXct(c("2024-07-01 12:30:00", NA), tz = "Europe/Rome"),
  sent_lt = as.POSIXlt(c("2024-07-01 12:30:00", NA), tz = "UTC"),
  took = as.difftime(c(90, NA), units = "mins"),
  tweet = bit64::as.integer64(c("1234567890123456789", NA)),
  agrees = haven::labelled(c(1, 7), c(yes = 1, no = 2)),
  tags = list(c("a", "b"), NULL),
  user = tibble::tibble(age = c(30L, 41L)),
  scores = matrix(1:4, 2, dimnames = list(NULL, c("x", "y"))),
  bytes = as.raw(1:2)
)
rds(list(
  vector = c(reviews$text, NA),
  lines = list(c("the soup", "was cold"), "good wine"),
  vector_source = Corpus(VectorSource(reviews$text)),
  bare_documents = tm_map(volatile, toupper),
  tagged = tagged,
  typed = typed,
  row_names = data.frame(text = reviews$text, row.names = c("x.txt", "y.txt", "z.txt")),
  text_and_stars = tibble::tibble(text = c("cold", "slow", "good"), stars = 1:3),
  phrases_and_stars = data.frame(q1 = reviews$text, stars = 1:3),
  repeats_and_stars = data.frame(q1 = c("fine", "fine", "bad"), age = 20:22, stars = 1:3),
  id_phrases_and_stars = data.frame(doc_id = reviews$doc_id, q1 = reviews$text, n = 1:3)
), "text_cases")

doc_id <- reviews$doc_id
stop_words <- c("the", "a")
rda("texts.RData", "doc_id", "stop_words", "reviews", "compiled")
answers <- data.frame(who = c("p", "q"), answer = c("too long", "just right"))
rda("two_tables.RData", "reviews", "answers")
rda("texts_and_counts.RData", "reviews", "m")

# Stand-ins with the shape of the package's data sets.
dir.create(file.path(out, "data"), showWarnings = FALSE)
stopwords_de <- c("ab", latin1[2])
corpus_training <- counts
corpus_scores <- data.frame(V2 = c(3, 2.75), row.names = c("a.txt", "b.txt"))
for (name in c("stopwords_de", "corpus_training", "corpus_scores")) {
  rda(file.path("data", paste0(name, ".rda")), list = name)
}
