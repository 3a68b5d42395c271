# Time R's glm and step on the table and model in a directory written by benchmarks/inference.py.
suppressMessages(library(jsonlite))
directory <- commandArgs(trailingOnly = TRUE)[1]
job <- fromJSON(file.path(directory, "job.json"))
data <- read.csv(file.path(directory, "table.csv"), stringsAsFactors = TRUE)
formula <- as.formula(job$formula)

measure_cpu_time <- function(run, run_count) {
  min(replicate(run_count, sum(system.time(run())[c("user.self", "sys.self")])))
}
fit_seconds <- measure_cpu_time(function() fit <<- glm(formula, job$family, data), job$fit_runs)
step_seconds <- measure_cpu_time(function() selected <<- step(fit, trace = 0), job$step_runs)
result <- list(fit_seconds = fit_seconds, step_seconds = step_seconds, coefs = I(unname(coef(fit))),
               steps = I(as.character(selected$anova$Step)))
write_json(result, file.path(directory, "result.json"), digits = NA, auto_unbox = TRUE, na = "null")
