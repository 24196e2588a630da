# Part of scripts/record_r.R: what R does in each case of docs/differences-from-r.md.

outcome <- function(code) {
  tryCatch(suppressWarnings(code), error = function(error) {
    if (nzchar(Sys.getenv("LSA_PORT_SHOW_ERRORS"))) message(conditionMessage(error))
    "error"
  })
}
warns <- function(code) tryCatch(is.null(code), warning = function(warning) TRUE)
# The terms of a file, read beside a second one so that the result stays a matrix.
terms_in <- function(text, ...) outcome({
  m <- counted(a = text, b = "zz zz yy yy 11", options = list(...))
  I(rownames(m)[m[, "a"] > 0])
})
encoded <- function(text, encoding) iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]
with_triples <- function(change) {
  m <- textmatrix(folder(titles))
  quietly({
    setTriple(m, "c1", "topic", "people")
    setTriple(m, "m1", "topic", "graphs")
    change(m)
  })
  getTriple(m)
}
space <- signed(lsa(ship, 2))
q <- query("ship ocean", rownames(ship))
with_zero_row <- rbind(ship, none = 0)
rank_one <- matrix(c(1, 0, 0, 0, 0, 0), 3, dimnames = list(c("aa", "bb", "cc"), c("d1", "d2")))
diagonal <- function(...) diag(c(...))

record$differences <- list(
  same_base_name = counted(`pos/1.txt` = "good film", `neg/1.txt` = "bad film", `2.txt` = "film"),
  no_term_left = outcome(counted(a = "aa bb", b = "x")),
  no_number = terms_in("aa bb", removeNumbers = TRUE),
  one_row = outcome(is.matrix(counted(a = "aa bb", b = "aa cc", options = list(minGlobFreq = 2)))),
  one_column = outcome(is.matrix(counted(a = "aa bb", options = list(minGlobFreq = 1)))),
  windows_1252 = terms_in(encoded("caffè però\n", "CP1252")),
  utf_16 = terms_in(c(as.raw(c(255, 254)), encoded("caffè però\n", "UTF-16LE"))),
  nul = terms_in(c(charToRaw("aa"), as.raw(0), charToRaw("bb\ncc\n"))),
  decomposed = terms_in("bla\u030abær"),
  hindi = terms_in("नमस्ते", minWordLength = 1),
  thai = terms_in("กินข้าว", minWordLength = 1),
  ligature = terms_in("of\ufb01ce office"),
  soft_hyphen = terms_in("gar\u00adden"),
  non_joiner = terms_in("Auf\u200clage"),
  share = rownames(counted(a = "aa bb", b = "bb cc", options = list(minGlobFreq = 0.9))),
  other_stop_words = terms_in("le case belle", stemming = TRUE, stopwords = c(
    "il", "lo", "la", "le", "gli", "di", "che", "della", "nella", "sono", "questo", "anche"
  )),
  backslash = terms_in("aa\\bb"),
  length_zero = terms_in(", aa", minWordLength = 0),
  stems_merge = terms_in("run runs running aa aa", stemming = TRUE, minDocFreq = 2),
  stems_in_textvector = textvector(file.path(folder(list(a = "run runs")), "a"), TRUE)$terms,
  stop_word_case = terms_in("The end", stopwords = "The"),
  phrase_case = terms_in("New York", phrases = "New York"),
  phrase_inside_words = terms_in("renew yorkshire", phrases = "new york"),
  phrase_pattern = terms_in("stx paul", phrases = "st. paul"),
  phrase_white_space = terms_in("new \t york", phrases = "new york"),
  phrase_punctuation = terms_in("an e-mail", phrases = "e-mail"),
  entities = terms_in("aa&amp;bb&nbsp;cc caf&eacute; b&#228;r", removeXML = TRUE),
  less_than = terms_in("aa < bb and cc > dd", removeXML = TRUE),
  vocabulary_case = counted(a = "aa bb", b = "bb", options = list(vocabulary = c("Aa", "bb"))),
  vocabulary_repeat = counted(a = "aa bb", b = "bb", options = list(vocabulary = c("bb", "bb"))),
  picture = terms_in(as.raw(c(0x89, 0x50, 0x4e, 0x47, 0:31))),
  pdf = terms_in("%PDF-1.4 obj endobj"),
  query_phrase = c(query("new_york", c("new_york", "new", "york"))),
  query_case = c(query("Ship boat", c("Ship", "boat"))),
  query_language = c(query("running katzen", c("run", "katz"), stemming = TRUE)),
  dims_below_two = vapply(c(1, 0, -1), function(dims) length(lsa(ship, dims)$sk), 0),
  dims_too_many = outcome(lsa(ship, 6)),
  rule_too_many = outcome(lsa(ship, function(s) 99)),
  whole_share = outcome(lsa(ship, dimcalc_share(1))),
  unreachable_ndocs = outcome(lsa(ship, dimcalc_ndocs(100))),
  kaiser_is_minus_infinity = outcome(dimcalc_kaiser()(c(0.5, 0.2))) == -Inf,
  warns_of_discarded_zero = warns(lsa(diagonal(2, 1, 0), 2)),
  warns_of_small_scale = warns(lsa(diagonal(2e-9, 1e-9), 2)),
  warns_of_relative_zero = warns(lsa(diagonal(1e15, 1), 2)),
  all_zero = outcome(lsa(ship * 0, 2)$sk),
  fold_in_order = c(fold_in(q[5:1, , drop = FALSE], space)),
  fold_in_zero_value = outcome(fold_in(rank_one, lsa(rank_one, 2))),
  cosine_one_column = outcome(cosine(q)),
  cosine_query_matrix = outcome(cosine(q, ship)),
  cosine_two_matrices = outcome(cosine(ship, ship)),
  cosine_order = c(cosine(ship[, "d1"], rev(ship[, "d1"]))),
  associate_measures = each(c("pearson", "spearman"), function(measure) {
    list(
      associate = outcome(associate(ship, "ship", measure, threshold = -1)),
      cor = cor(t(ship), method = measure)["ship", c("ocean", "wood", "boat", "tree")]
    )
  }),
  associate_unknown = outcome(associate(ship, "shipp")),
  zero_row = each(c("gw_idf", "gw_gfidf", "gw_normalisation"), function(name) {
    weights <- get(name)(with_zero_row)
    list(finite = is.finite(weights[["none"]]), lsa = outcome(lsa(with_zero_row * weights, 2)))
  }),
  delete_absent = with_triples(function(m) delTriple(m, "c1", "topic", "absent")),
  batch = with_triples(function(m) setTriple(m, c("m4", "c2"), c("p", "q"), c("for m4", "for c2"))),
  print_overlap = printed(matrix(0, 37, 2, dimnames = list(paste0("t", 1:37), c("a", "b"))))$terms,
  fraction_exported = "dimcalc_fraction" %in% getNamespaceExports("lsa"),
  samples_repeat = identical(sample.textmatrix(landauer, 9), sample.textmatrix(landauer, 9)),
  first_position = min(sample.textmatrix(landauer, 9, index.return = TRUE)$ix)
)
