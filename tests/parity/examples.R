# Part of scripts/record_r.R: the worked examples and the idioms.

angle <- function(x, y) c(cosine(as.vector(x), as.vector(y)))

record$ship <- local({
  space <- signed(lsa(ship, 2))
  Y <- as.textmatrix(space)
  q <- query("ship ocean", rownames(ship))
  terms <- space$tk %*% diag(space$sk)
  docs <- space$dk %*% diag(space$sk)
  half <- diag(sqrt(space$sk))
  q_k <- t(q) %*% space$tk %*% diag(1 / space$sk)
  list(
    matrix = ship, s = lsa(ship, dimcalc_raw())$sk, tk = space$tk, dk = space$dk, Y = Y,
    error = norm(ship - unclass(Y), "F"),
    raw_products = c(sum(ship["ship", ] * ship["boat", ]), sum(ship[, "d2"] * ship[, "d3"])),
    products = c(sum(Y["ship", ] * Y["boat", ]), sum(Y[, "d2"] * Y[, "d3"])),
    q_k = c(q_k), raw_cosine = angle(q, ship[, "d2"]),
    folded_cosine = angle(fold_in(q, space), Y[, "d2"]),
    scaled_cosine = angle(q_k * space$sk, docs["d2", ]),
    ranking = sort(cosine(c(q_k * space$sk), t(docs)), decreasing = TRUE),
    associate = each(c("boat", "tree"), function(term) associate(terms, term, threshold = 0.5)),
    raw_associate = each(c("boat", "tree"), function(term) associate(ship, term, threshold = 0.5)),
    term_document = angle(space$tk["ship", ] %*% half, space$dk["d2", ] %*% half),
    term_query = angle(space$tk["boat", ] %*% half, q_k %*% half),
    squared_values = lsa(by_rows(c(1, -1), c(0, 1), c(1, 0), c(-1, 1)), 2)$sk^2
  )
})

record$landauer <- local({
  space <- signed(lsa(landauer, 2))
  Y <- as.textmatrix(space)
  list(
    matrix = landauer, s = lsa(landauer, dimcalc_raw())$sk, default_k = length(lsa(landauer)$sk),
    Y = Y, raw_correlations = cor(landauer), correlations = cor(Y),
    folded = fold_in(landauer, space),
    terms = space$tk %*% diag(space$sk), docs = space$dk %*% diag(space$sk)
  )
})

record$help_topics <- local({
  notes <- list(
    bread = "Flour, water and yeast make bread. Bake the bread in an oven.",
    cake = "Flour, sugar, eggs and butter make cake. Bake the cake.",
    soup = "Boil water, salt and onions; stir the soup.",
    stew = "Boil onions in butter and stir the stew, stir, stir."
  )
  answers <- list(gold = "bake flour and yeast", good = "bread in an oven", poor = "boil the soup")
  root <- folder(notes)
  stop <- c("and", "the", "in", "an")
  m <- textmatrix(root, stopwords = stop)
  space <- signed(lsa(m, 2))
  new <- textmatrix(folder(answers), vocabulary = rownames(m))
  essays <- fold_in(new * gw_entropy(m), lsa(m * gw_entropy(m), 2))
  data(stopwords_en, envir = environment())
  quietly(setTriple(m, "soup", "course", "starter"))
  quietly(setTriple(m, "soup", "course", "supper"))
  drawn <- sample.textmatrix(m, 4, index.return = TRUE)
  sentence <- "The cook and the baker were in a kitchen with their bread"
  markup <- "<p>K&auml;se und <b>Br&ouml;tchen</b></p>"
  signs <- "Crème brûlée, 2nd_try: sugar-free!"
  terms_of <- function(text, ...) rownames(counted(a = text, b = text, options = list(...)))
  list(
    inputs = list(
      notes = notes, answers = answers, stop = stop,
      sentence = sentence, markup = markup, signs = signs
    ),
    alnumx = terms_of(signs), as.textmatrix = as.textmatrix(space),
    associate = associate(m, "boil", threshold = 0.5),
    corpora = cor(essays)["gold", ], cosine = cosine(m),
    dimcalc = vapply(
      list(dimcalc_share(0.6), dimcalc_ndocs(4), dimcalc_kaiser(), dimcalc_raw()),
      function(rule) length(lsa(m, rule)$sk), 0
    ),
    fold_in = fold_in(new, space), lsa = space$dk %*% diag(space$sk),
    print.textmatrix = printed(m, 2, 1)$terms,
    query = query("stir the soup, stir", rownames(m)),
    sample.textmatrix = sort(drawn$x),
    specialchars = terms_of(markup, removeXML = TRUE, language = "german"),
    stopwords = terms_of(sentence, stopwords = stopwords_en),
    summary.textmatrix = as.numeric(summary(m)),
    textmatrix = textmatrix(root, stemming = TRUE, stopwords = stop, minGlobFreq = 2),
    triples = getTriple(m, "soup", "course"), weightings = lw_logtf(m) * gw_idf(m)
  )
})

# The keys are the R column of the table of idioms in docs/coming-from-r.md.
record$idioms <- local({
  m <- train <- sport
  space <- signed(lsa(m, 4))
  tk <- space$tk
  dk <- space$dk
  sk <- space$sk
  tls <- tk %*% diag(sk)
  dls <- dk %*% diag(sk)
  Y <- as.textmatrix(space)
  q <- query("cup final", rownames(m))
  k <- 2
  gold <- c("d1", "d2")
  a <- m["cup", ] > 0
  b <- m["goal", ] > 1
  set.seed(3)
  each(c(
    "m * gw_entropy(train)",
    "lw_logtf(m) * (1 - entropy(m))",
    "tk %*% diag(sk)",
    "tk %*% diag(sqrt(sk))",
    "t(q) %*% tk",
    "t(q) %*% tk %*% diag(sk^-1)",
    'm["cup",] > 0 & m["team",] > 0',
    "tls[,2:3]",
    "dls[,1:k]",
    'associate(tls[,2:3], "cup")',
    "sqrt(rowSums(tls^2))",
    "tls / sqrt(rowSums(tls^2))",
    "rowSums(m)",
    "colMeans(m)",
    "apply(m, 1, max)",
    "m[rowSums(m > 0) > 1, colSums(m) > 3]",
    'sweep(m, 2, colSums(m), "/")',
    "cbind(Y, q)",
    "apply(Y, 2, function(d) cosine(q[,1], d))",
    'cor(Y, method="spearman")[gold,]',
    "dist(t(Y))",
    "hclust(dist(t(Y)))$height",
    "cmdscale(dist(t(Y)))",
    "kmeans(dk[,1:2], 5, nstart=100)$tot.withinss",
    "round(Y, 2)",
    "chisq.test(table(a, b), correct=FALSE)$statistic",
    "chisq.test(table(a, b), correct=FALSE)$expected"
  ), function(code) {
    value <- suppressWarnings(eval(str2lang(code)))
    if (startsWith(code, "cmdscale")) value <- sweep(value, 2, signs(value), "*")
    if (inherits(value, "dist")) as.vector(value) else value
  })
})

csv <- capture.output(write.csv(round(lw_logtf(matrices$italian), 6)))
record$write_csv <- list(lines = csv)

if (requireNamespace("tm", quietly = TRUE)) {
  tdm <- tm::TermDocumentMatrix(tm::VCorpus(tm::VectorSource(unlist(titles))))
  saveRDS(tdm, file <- tempfile())
  record$tm <- list(
    rds = jsonlite::base64_enc(readBin(file, "raw", file.size(file))),
    matrix = as.matrix(tdm), sk = lsa(tdm, 3)$sk
  )
}
