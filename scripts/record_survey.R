# Records what R's package survey gives for a small clustered sample, with the sample itself.
#
#   Rscript scripts/record_survey.R [OUTPUT.json]
#
# Needs survey and jsonlite.

suppressMessages(library(survey))
output <- c(commandArgs(TRUE), "tests/parity/survey.json")[1]

record <- function(sizes) {
  unit <- rep(seq_along(sizes), sizes)
  group <- unit %% 2
  lean <- rnorm(length(sizes))[unit]
  rows <- data.frame(
    unit, group,
    day = unit %% 7,
    theme = rbinom(length(unit), 1, plogis(lean + 0.6 * group - 1)),
    score = round(50 + 5 * lean + rnorm(length(unit), 2 * group, 5))
  )
  # The scores of the two slopes where there is none: their totals are what a test weighs.
  rows$of_group <- (rows$group - mean(rows$group)) * (rows$theme - mean(rows$theme))
  rows$of_day <- (rows$day - mean(rows$day)) * (rows$theme - mean(rows$theme))
  rows$weight <- 1
  by_unit <- svydesign(~unit, weights = ~weight, data = rows)
  by_row <- svydesign(~1, weights = ~weight, data = rows)
  scores <- svytotal(~ of_group + of_day, by_unit)
  list(
    rows = rows[c("unit", "group", "day", "theme", "score")],
    totals = unname(coef(scores)),
    variances_by_unit = unname(SE(scores)^2),
    variances_by_row = unname(SE(svytotal(~ of_group + of_day, by_row))^2),
    share_interval = as.vector(confint(svyciprop(~theme, by_unit, method = "beta"))),
    mean_interval = as.vector(confint(svymean(~score, by_unit), df = degf(by_unit))),
    share_p = unname(svychisq(~ theme + group, by_unit)$p.value),
    mean_p = as.vector(svyttest(score ~ group, by_unit)$p.value)
  )
}

set.seed(1)
samples <- list(equal = record(rep(5, 60)), unequal = record(1 + rpois(80, 3)))
writeLines(jsonlite::toJSON(samples, dataframe = "columns", digits = 10, auto_unbox = TRUE), output)
