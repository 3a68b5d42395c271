# R's answers for the cases of r_cases.py, which runs this script. It needs jsonlite and statmod.
suppressMessages({library(jsonlite); library(statmod); library(splines)})
options(warn = -1, width = 80)
arguments <- commandArgs(trailingOnly = TRUE)
job <- read_json(file.path(arguments[1], "job.json"))
table <- read.csv(file.path(arguments[1], "table.csv"), check.names = FALSE, stringsAsFactors = TRUE)
for (name in names(table)) {
  if (identical(levels(table[[name]]), c("False", "True"))) table[[name]] <- table[[name]] == "True"
}

capture_text <- function(expression) paste(capture.output(expression), collapse = "\n")
# R omits the rows of weight 0 from some results, so rows are selected by name.
take_rows <- function(values, fit) unname(values[head(names(fitted(fit)), job$row_count)])

# The points, lines and labels of one diagnostic plot, read from the graphics device's display list.
record_plot <- function(fit, which) {
  pdf(NULL)
  on.exit(dev.off())
  dev.control("enable")
  plot(fit, which = which)
  calls <- lapply(recordPlot()[[1]], function(item) item[[2]])
  find_calls <- function(name) Filter(function(call) identical(call[[1]]$name, name), calls)
  curves <- lapply(find_calls("C_plotXY"), function(call) lapply(call[[2]][c("x", "y")], unname))
  labels <- unlist(lapply(find_calls("C_text"), function(call) call[[3]]))
  if (which == 2) {
    line <- unname(unlist(find_calls("C_abline")[[1]][2:3]))
    return(list(points = curves[[1]], line = line, labels = unname(labels)))
  }
  list(points = curves[[length(curves) - if (which == 5) 5 else 1]],
       smooth = curves[[length(curves) - if (which == 5) 4 else 0]], labels = unname(labels))
}

answer_case <- function(name) {
  case <- job$cases[[name]]
  assign("data", if (is.null(case$columns)) table else table[unlist(case$columns)], globalenv())
  fit <- tryCatch(eval(str2lang(case$r_fit), globalenv()), error = function(error) NULL)
  if (is.null(fit) || !fit$converged) return(list(has_failed = TRUE))
  estimates <- summary(fit)
  kinds <- c("deviance", "pearson", "working", "response")
  rows <- c(lapply(kinds, function(kind) residuals(fit, kind)),
            list(rstandard(fit), rstandard(fit, type = "pearson"), hatvalues(fit),
                 cooks.distance(fit), predict(fit, data, type = "response")))
  answer <- list(
    names = I(names(coef(fit))),
    coefficients = unname(coef(estimates)),
    statistics = c(deviance(fit), fit$null.deviance, fit$df.residual, fit$df.null,
                   estimates$dispersion, AIC(fit), BIC(fit), fit$iter),
    rows = lapply(rows, take_rows, fit),
    drop1 = unname(as.matrix(drop1(fit, test = "Chisq")[c("Df", "Deviance", "Pr(>Chi)")])))
  trace <- if (is.finite(fit$aic)) {
    tryCatch(capture_text(selected <- eval(str2lang(case$r_step))), error = function(error) NULL)
  }
  if (!is.null(trace)) {
    answer$steps <- I(as.character(selected$anova$Step))
    answer$terms <- I(labels(terms(selected)))
    answer$criteria <- I(selected$anova$AIC)
  }
  if (name %in% job$text_names) {
    answer$text <- list(summary = capture_text(print(estimates)), print = capture_text(print(fit)),
                        Chisq = capture_text(print(drop1(fit, test = "Chisq"))),
                        F = capture_text(print(drop1(fit, test = "F"))))
    answer$text$trace <- trace
    if (!is.null(trace)) answer$text$selected <- capture_text(print(selected))
  }
  if (name == "zero weights") {
    answer$plots <- lapply(c(residuals = 1, qq = 2, scale_location = 3, leverage = 5), record_plot, fit = fit)
    answer$intervals <- unname(confint.default(fit, level = 0.9))
  }
  answer
}

lines <- vapply(names(job$cases), function(name) {
  paste0('"', name, '":', toJSON(answer_case(name), digits = I(9), auto_unbox = TRUE, na = "string"))
}, "")
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), arguments[2], useBytes = TRUE)
