# Records what R's packages tm and quanteda count, for each case in tests/parity/packages/cases.json.
#
#   LC_ALL=C.UTF-8 Rscript scripts/record_tm_quanteda.R [OUTPUT.json [SAMPLES.json]]
#
# Needs tm, quanteda, SnowballC and jsonlite. A case is written as the Python calls that stand for
# it, with "STOP" for the sample's stop words.

suppressMessages({
  library(tm)
  library(quanteda)
})
if (!l10n_info()$`UTF-8` || !identical(sort(c("b", "A", "\u00e4")), c("A", "\u00e4", "b"))) {
  stop("Run this in a UTF-8 locale, with an R that collates by ICU.")
}
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "..", "tests", "parity", "packages")
paths <- file.path(folder, c("recording.json", "samples.json"))
paths[seq_along(commandArgs(TRUE))] <- commandArgs(TRUE)
cases <- jsonlite::read_json(file.path(folder, "cases.json"))
samples <- jsonlite::read_json(paths[2], simplifyVector = TRUE)

words_of <- function(words, sample) if (identical(words, "STOP")) sample$stopwords else unlist(words)
range_of <- function(ends) vapply(ends, function(end) if (is.null(end)) Inf else end, 0)

tm_step <- function(corpus, step, sample) {
  name <- step[[1]]
  if (name == "removeWords") return(tm_map(corpus, removeWords, words_of(step[[2]], sample)))
  if (name == "gsub") {
    given <- unlist(step[[2]])
    options <- sapply(given[-(1:2)], function(option) TRUE, simplify = FALSE)
    return(do.call(tm_map, c(list(corpus, content_transformer(gsub), pattern = given[1], replacement = given[2]), options)))
  }
  # On a VCorpus, tm_map(corpus, stemDocument, language) stems in English whatever is named.
  if (name == "stemDocument" && sample$language != "english") {
    return(tm_map(corpus, content_transformer(function(x) stemDocument(x, sample$language))))
  }
  transformation <- if (name == "tolower") content_transformer(tolower) else get(name)
  do.call(tm_map, c(list(corpus, transformation), if (length(step) > 1) step[[2]]))
}

tm_matrix <- function(sample, tm_map = list(), control = list(), corpus = "Corpus") {
  make <- if (corpus == "VCorpus") VCorpus else function(x, options) Corpus(x, options)
  texts <- make(VectorSource(sample$texts), list(language = sample$language))
  for (step in tm_map) texts <- tm_step(texts, step, sample)
  for (name in intersect(names(control), c("stopwords", "dictionary"))) {
    control[[name]] <- words_of(control[[name]], sample)
  }
  if (length(control$wordLengths)) control$wordLengths <- range_of(control$wordLengths)
  if (length(control$bounds)) control$bounds <- lapply(control$bounds, range_of)
  TermDocumentMatrix(texts, control)
}

quanteda_matrix <- function(sample, steps = list(), tolower = TRUE, ...) {
  found <- tokens(sample$texts, ...)
  for (step in steps) {
    found <- switch(step[[1]],
      tokens_tolower = tokens_tolower(found),
      tokens_remove = tokens_remove(found, words_of(step[[2]], sample)),
      tokens_wordstem = tokens_wordstem(found, sample$language)
    )
  }
  dfm(found, tolower = tolower)
}

remove_sparse_terms <- removeSparseTerms
weight_tfidf <- weightTfIdf

# The cells that are not zero, by term and then document, both numbered from 0.
plain <- function(m) {
  if (is.dfm(m)) m <- slam::as.simple_triplet_matrix(Matrix::t(as(m, "dgCMatrix")))
  at <- order(m$i, m$j)
  at <- at[m$v[at] != 0]
  lapply(list(terms = as.character(rownames(m)), rows = m$i[at] - 1, columns = m$j[at] - 1, cells = m$v[at]), I)
}

result_of <- function(case, sample) {
  m <- sample
  for (name in names(case)) m <- suppressWarnings(do.call(name, c(list(m), case[[name]])))
  plain(m)
}

as_json <- function(x) jsonlite::toJSON(x, digits = I(17), auto_unbox = TRUE)
packages <- c(R = "base", tm = "tm", quanteda = "quanteda", SnowballC = "SnowballC")
versions <- lapply(packages, function(package) as.character(packageVersion(package)))

# One line for each case, so that a change shows in a diff.
lines <- paste('"versions":', as_json(versions))
for (name in names(samples)) {
  sample <- samples[[name]]
  for (case in if (length(sample$cases)) sample$cases else names(cases)) {
    lines <- c(lines, paste0(as_json(paste0(name, ": ", case)), ": ", as_json(result_of(cases[[case]], sample))))
  }
}
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), paths[1])
