# Writes sparse_reference.json: a Poisson problem with 420 levels, and its converged glmnet results.
#   Rscript tests/solvers/sparse_reference.R
suppressMessages({library(glmnet); library(jsonlite)})
options(warn = 2)  # glmnet only warns when it has not converged
tight_control <- list(thresh = 1e-15, epsnr = 1e-12, mxitnr = 200, maxit = 1e7)
set.seed(1)

# Two factors as sparse dummies. Each row's levels are stored instead of the matrix.
make_sparse_case <- function(data, alpha) {
  x <- cbind(Matrix::sparse.model.matrix(~ factor(data$use) + factor(data$postcode))[, -1], data$age)
  lambda <- c(0.05, 0.02, 0.008, 0.003) / max(alpha, 0.05)
  cv <- cv.glmnet(x, data$y, family = "poisson", alpha = alpha, lambda = lambda,
                  weights = data$weights, offset = data$offset, foldid = data$foldid,
                  control = tight_control)
  list(alpha = alpha, lambdas = lambda, mean = cv$cvm, se = cv$cvsd,
       coefs = signif(unname(t(as.matrix(coef(cv$glmnet.fit)))), 7))
}
sparse_data <- list(postcode = sample(c(1:420, sample(420, 2080, TRUE, rexp(420)))),
                    use = sample(4, 2500, TRUE), age = round(runif(2500, 18, 80)),
                    weights = sample(3, 2500, TRUE), offset = round(log(runif(2500, 0.3, 2)), 1),
                    foldid = sample(rep_len(1:3, 2500)))
sparse_data$y <- with(sparse_data, rpois(2500, exp(offset + rnorm(420, 0, 0.5)[postcode] + use / 5 - age / 50)))
write_json(list(glmnet = as.character(packageVersion("glmnet")), data = sparse_data,
                cases = lapply(c(0, 0.5, 1), make_sparse_case, data = sparse_data)),
           "tests/solvers/sparse_reference.json", digits = I(11), auto_unbox = TRUE)
