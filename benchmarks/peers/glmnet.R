# Cross-validate the grid in a directory written by benchmarks/solver.py, with R's glmnet.
suppressMessages({library(glmnet); library(jsonlite)})
directory <- commandArgs(trailingOnly = TRUE)[1]
job <- fromJSON(file.path(directory, "job.json"), simplifyMatrix = FALSE)
read_doubles <- function(name, count = job$rows) readBin(file.path(directory, name), "double", count)
x <- if (is.null(job$nonzeros)) {
  matrix(read_doubles("X", job$rows * job$columns), job$rows, byrow = TRUE)
} else {
  Matrix::sparseMatrix(read_doubles("X_rows", job$nonzeros), read_doubles("X_columns", job$nonzeros),
                       x = read_doubles("X", job$nonzeros), dims = c(job$rows, job$columns),
                       index1 = FALSE)
}
y <- read_doubles("y")
foldid <- read_doubles("folds") + 1
offset <- if (job$has_offset) read_doubles("offset")
family <- if (job$family == "gamma") Gamma(link = "log") else job$family
if (is.matrix(x) && job$family != "gamma" && mean(x != 0) < 0.3) x <- Matrix::Matrix(x, sparse = TRUE)

cross_validate <- function() Map(function(alpha, lambda) {
  cv.glmnet(x, y, family = family, alpha = alpha, lambda = lambda, foldid = foldid,
            offset = offset)$cvm
}, job$alphas, job$lambdas)

cat("ready\n")
flush(stdout())
seconds <- c()
while (sum(seconds) < 2) {
  seconds <- c(seconds, system.time(means <- suppressWarnings(cross_validate()))[["elapsed"]])
}
write_json(list(seconds = min(seconds), means = means), file.path(directory, "result.json"),
           digits = NA, auto_unbox = TRUE)
