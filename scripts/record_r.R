# Records what R's lsa package returns, for the parity tests and the replication scripts.
#
#   LC_ALL=C.UTF-8 Rscript scripts/record_r.R [OUTPUT.json]
#
# Needs lsa and jsonlite; the section "tm" is recorded only where tm is installed.

suppressMessages(library(lsa))

# With gc() as it is, counting these small files takes 20 times as long. It changes no result.
unlockBinding("gc", baseenv())
assign("gc", function(...) invisible(), baseenv())
if (!l10n_info()$`UTF-8` || !identical(sort(c("b", "A", "\u00e4")), c("A", "\u00e4", "b"))) {
  stop("Run this in a UTF-8 locale, with an R that collates by ICU.")
}
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
parity <- file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "..", "tests", "parity")
output <- c(commandArgs(TRUE), file.path(parity, "recording.json"))[1]
texts <- jsonlite::fromJSON(file.path(parity, "texts.json"))[-1]
record <- list()

# Tools -------------------------------------------------------------------------------------------

folder <- function(files) {
  root <- tempfile()
  for (name in names(files)) {
    path <- file.path(root, name)
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    content <- files[[name]]
    writeBin(if (is.raw(content)) content else charToRaw(paste0(content, "\n")), path)
  }
  root
}
counted <- function(..., options = list()) do.call(textmatrix, c(folder(list(...)), options))
each <- function(items, f) lapply(setNames(items, items), f)
by_rows <- function(...) do.call(rbind, list(...))

# LAPACK builds differ in their signs, so the largest entry of each column is made positive.
signs <- function(x) apply(x, 2, function(column) sign(column[which.max(round(abs(column), 8))]))
signed <- function(space) {
  flips <- signs(space$tk)
  space$tk <- sweep(space$tk, 2, flips, "*")
  space$dk <- sweep(space$dk, 2, flips, "*")
  space
}

plain <- function(x) {
  if (is.data.frame(x)) return(lapply(x, function(column) I(as.vector(column))))
  if (is.list(x)) return(lapply(x, plain))
  if (is.matrix(x)) {
    axes <- Filter(length, list(rows = rownames(x), columns = colnames(x)))
    return(c(lapply(axes, I), list(cells = matrix(as.numeric(x), nrow(x)))))
  }
  if (!is.null(names(x))) return(list(names = I(names(x)), values = I(as.numeric(x))))
  x
}

record$versions <- list(
  R = as.character(getRversion()), lsa = as.character(packageVersion("lsa")),
  SnowballC = as.character(packageVersion("SnowballC")), ICU = extSoftVersion()[["ICU"]]
)

# From text to counts -----------------------------------------------------------------------------

option_grid <- function(sample) {
  stop <- list(stopwords = sample$stopwords)
  vocabulary <- list(vocabulary = sample$vocabulary)
  phrases <- list(phrases = I(sample$phrases))
  stem <- list(stemming = TRUE)
  list(
    list(), stem, stop, vocabulary, phrases, list(removeXML = TRUE), list(removeNumbers = TRUE),
    list(minWordLength = 1), list(minWordLength = 5), list(maxWordLength = 4),
    list(minWordLength = 3, maxWordLength = 3), list(minDocFreq = 2), list(maxDocFreq = 1),
    list(minDocFreq = 2, maxDocFreq = 4), list(minGlobFreq = 2), list(maxGlobFreq = 1),
    list(minGlobFreq = 2, maxGlobFreq = 2), list(maxDocFreq = 1, minGlobFreq = 2),
    c(stem, stop), c(stem, vocabulary), c(stem, phrases), c(stem, minGlobFreq = 2),
    c(stem, minWordLength = 4, maxWordLength = 5), c(stop, phrases), c(stop, vocabulary),
    c(vocabulary, phrases), c(vocabulary, minWordLength = 3), c(vocabulary, minDocFreq = 2),
    c(vocabulary, minGlobFreq = 2),
    c(stem, stop, phrases, removeXML = TRUE, removeNumbers = TRUE, maxGlobFreq = 3)
  )
}

for (language in names(texts)) {
  sample <- texts[[language]]
  root <- folder(sample$files)
  for (options in option_grid(sample)) {
    numbers <- vapply(options, function(value) if (is.numeric(value)) paste0("=", value) else "", "")
    name <- paste(c(language, paste0(names(options), numbers)), collapse = " ")
    options$language <- language
    record$textmatrix[[name]] <- list(
      options = options, result = do.call(textmatrix, c(root, options))
    )
    if (!any(grepl("Glob", names(options)))) {
      file <- names(sample$files)[2]
      record$textvector[[name]] <- list(
        file = file, options = options,
        result = do.call(textvector, c(file.path(root, file), options))
      )
    }
  }
  for (stemming in c(FALSE, TRUE)) {
    m <- textmatrix(root, stemming, language, minWordLength = 1)
    record$query[[paste0(language, if (stemming) " stemming")]] <- list(
      language = language, stemming = stemming,
      result = query(sample$query, rownames(m), stemming, language)
    )
  }
  record$summary[[language]] <- as.numeric(summary(textmatrix(root, phrases = sample$phrases)))
}

characters <- list(
  english = "It's a_b _x x-ray e.g. 3.14 1,000 $5 50% me@home a/b (c) [d] {e} f*g h|i j~k `l` m&n",
  french = "L'Œuvre d’Éloïse… «déjà» côte côté cote coté — x² ½ 1º 😀ok no\u00a0break",
  turkish = "İSTANBUL Iğdır ılık şeker ÇAY ΟΔΟΣ οδος МОСКВА ёлка",
  arabic = "Al$ams >akala <ilaY ka*aba Zuhor~ ma'a su&aAl ra}iys {ibon |mana h`*A bi-hi a.b"
)
for (language in names(characters)) {
  text <- characters[[language]]
  result <- textvector(file.path(folder(list(a = text)), "a"), language = language, minWordLength = 1)
  record$characters[[language]] <- list(text = text, result = result)
}

# Order -------------------------------------------------------------------------------------------

set.seed(1)
random_words <- function(alphabet, count) {
  draw <- function(length) {
    letters <- c(sample(alphabet, length, TRUE), sample(c("a", "d", "e", "l", "o", "s"), length, TRUE))
    paste(sample(letters, length), collapse = "")
  }
  unique(c(alphabet, vapply(sample(2:4, count, TRUE), draw, "")))
}
split_up <- function(text) strsplit(text, "")[[1]]
record$collation <- lapply(list(
  words = strsplit(paste(
    "_x 10 2b 9x a_b a1 ab äpfel apple éclair ezra strasse straße strast ærlig aerlig afrika øl ol",
    "om łódź lodz luna þing zoo ðað dag œuvre oeuvre cote coté côte côté åre aare ılık ilk b B"
  ), " ")[[1]],
  western = random_words(intToUtf8(setdiff(c(0xaa, 0xba, 0xc0:0xff), c(0xd7, 0xf7)), TRUE), 600),
  extended = random_words(intToUtf8(c(0x100:0x17f, 0x218:0x21b), TRUE), 900),
  vietnamese = random_words(c(intToUtf8(0x1ea0:0x1ef9, TRUE), split_up("ơưăâêôđ")), 400),
  african = random_words(split_up("ɓɗɛǝəƒɠɣɨɩƙɲŋɔʃʉʊʋƴʒƁƊƐƆ"), 300),
  signs = random_words(c(intToUtf8(32:126, TRUE), split_up("–—«»¡¿§°©±×£€")), 700)
), sort)

file_names <- c(
  "_x", "b", "c-1", "c.txt", "c/z", "c/a b", "c0", "D10", "D2", "c d", "c_d", "c(1)", "c+", "Zebra",
  "äpfel", "apple", "Øl", "10", "9", "#1", "e/deep/er", "E.txt", ".hidden", ".git/config"
)
root <- folder(each(file_names, function(name) "some words"))
listed <- c("Zebra", "c", "b", "e")
record$file_order <- list(
  files = file_names, folder = colnames(textmatrix(root)),
  listed = listed, list = colnames(textmatrix(file.path(root, listed)))
)

# Numbers -----------------------------------------------------------------------------------------

ship <- by_rows(
  ship = c(1, 0, 1, 0, 0, 0), boat = c(0, 1, 0, 0, 0, 0), ocean = c(1, 1, 0, 0, 0, 0),
  wood = c(1, 0, 0, 1, 1, 0), tree = c(0, 0, 0, 1, 0, 1)
)
colnames(ship) <- paste0("d", 1:6)
titles <- list(
  c1 = "human interface computer", c2 = "survey user computer system response time",
  c3 = "EPS user interface system", c4 = "system human system EPS", c5 = "user response time",
  m1 = "trees", m2 = "graph trees", m3 = "graph minors trees", m4 = "graph minors survey"
)
landauer <- textmatrix(folder(titles))
set.seed(2)
sport_terms <- c(
  "cup", "team", "goal", "coach", "match", "league", "fans", "score", "pitch", "season", "final", "win"
)
sport <- matrix(rpois(12 * 9, 1.1), 12, dimnames = list(sport_terms, paste0("d", 1:9)))
matrices <- list(
  ship = ship, sport = sport, wide = t(sport), square = sport[1:9, ],
  italian = textmatrix(folder(texts$italian$files), minGlobFreq = 2)
)
record$matrices <- matrices
weightings <- c(
  "lw_tf", "lw_logtf", "lw_bintf", "gw_normalisation", "gw_idf", "gw_gfidf", "entropy", "gw_entropy"
)
rules <- c(
  list(list("dimcalc_share"), list("dimcalc_kaiser"), list("dimcalc_raw"), list("dimcalc_fraction")),
  lapply(c(0.05, 0.3, 0.5, 0.75, 0.9), function(share) list("dimcalc_share", share)),
  lapply(c(1, 4, 6), function(ndocs) list("dimcalc_ndocs", ndocs)),
  lapply(c(0.25, 0.5, 1), function(frac) list("dimcalc_fraction", frac))
)
rule_of <- function(rule) do.call(getFromNamespace(rule[[1]], "lsa"), rule[-1])

for (name in names(matrices)) {
  m <- matrices[[name]]
  record$weightings[[name]] <- each(weightings, function(weighting) get(weighting)(m))
  record$cosine[[name]] <- list(
    matrix = cosine(m), vectors = c(cosine(m[, 1], m[, 2])), vector_matrix = cosine(m[, 2], m),
    negative = cosine(m - 1), zero = cosine(cbind(m, zero = 0))
  )
  for (threshold in c(0, 0.4, 0.7)) {
    record$associate[[paste(name, threshold)]] <- list(
      matrix = name, threshold = threshold,
      result = each(rownames(m)[1:4], function(term) associate(m, term, threshold = threshold))
    )
  }
  for (dims in 2:3) {
    space <- signed(lsa(lw_logtf(m) * gw_idf(m), dims))
    record$lsa[[paste(name, dims)]] <- list(
      matrix = name, dims = dims, tk = space$tk, dk = space$dk, sk = space$sk,
      as_textmatrix = as.textmatrix(space), fold_in = fold_in(m[, 1:2], space)
    )
  }
}
for (name in c("sport", "wide", "square")) {
  record$lsa_rules[[name]] <- lapply(rules, function(rule) {
    list(rule = rule, sk = lsa(matrices[[name]], rule_of(rule))$sk)
  })
}
spectra <- list(
  exact_sums = c(4, 2, 1, 0.5, 0.5), flat = rep(1, 8), steep = c(50, 2, 1.5, 0.25),
  long = 12 / (1:120), with_zeros = c(3, 2.5, 2, 0, 0)
)
record$dimcalc <- lapply(spectra, function(s) {
  list(s = s, rules = lapply(rules, function(rule) list(rule = rule, k = rule_of(rule)(s))))
})

# Printing and triples ----------------------------------------------------------------------------

printed <- function(m, ...) {
  # On a narrow page R would print the rows once for each group of columns.
  options(width = 1000)
  lines <- capture.output(print.textmatrix(m, ...))
  found <- function(pattern) unlist(regmatches(lines, gregexpr(pattern, lines)))
  list(terms = found("^[0-9]+[.] [a-z0-9]+"), documents = found("D[0-9]+ = [a-z0-9]+"))
}
for (size in list(
  c(47, 39, 12, 10), c(101, 5, 12, 10), c(5, 64, 12, 10), c(75, 43, 12, 10), c(9, 8, 2, 2),
  c(7, 7, 2, 2), c(11, 13, 2, 3), c(10, 15, 3, 1)
)) {
  m <- matrix(0, size[1], size[2], dimnames = list(paste0("t", 1:size[1]), paste0("d", 1:size[2])))
  record$print[[paste(size, collapse = " ")]] <- printed(m, size[3], size[4])
}

quietly <- function(code) invisible(capture.output(invisible(code)))
m <- textmatrix(folder(titles))
weighted <- lw_logtf(m)
quietly({
  setTriple(m, "c1", "Topic", "Computers")
  setTriple(m, 1, "topic", "people")
  setTriple(m, "c1", "topic", "people")
  setTriple(m, "m1", "topic", "graphs")
  for (value in list(15, 1 / 3, TRUE)) setTriple(weighted, "c2", "mark", value)
})
record$triples <- list(
  topics = getTriple(m, "c1", "topic"), shared = getTriple(m, 2, "mark"),
  of_c1 = getTriple(m, "c1"), absent = getTriple(m, "m4", "topic")
)
quietly(delTriple(m, "c2", "mark", "15"))
record$triples$after_delete <- getTriple(m, "c2", "mark")

source(file.path(parity, "examples.R"), encoding = "UTF-8")
source(file.path(parity, "differences.R"), encoding = "UTF-8")

# One line for each case, so that a change shows in a diff.
as_json <- function(x) {
  jsonlite::toJSON(plain(x), digits = I(17), auto_unbox = TRUE, null = "null", na = "string")
}
as_object <- function(entries, format) {
  lines <- paste0(vapply(names(entries), as_json, ""), ": ", vapply(entries, format, ""))
  paste0("{\n", paste(lines, collapse = ",\n"), "\n}")
}
writeLines(as_object(record, function(section) as_object(section, as_json)), output)
