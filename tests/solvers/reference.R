# Writes reference.json: small problems, and their glmnet results at a tight tolerance.
#   Rscript tests/solvers/reference.R
suppressMessages({library(glmnet); library(jsonlite); library(statmod)})
options(warn = 2)  # glmnet only warns when it has not converged
tight_control <- list(thresh = 1e-15, epsnr = 1e-12, mxitnr = 200, maxit = 1e7)
families <- list(gaussian = "gaussian", binomial = "binomial", poisson = "poisson",
                 gamma = Gamma(link = "log"), tweedie = tweedie(var.power = 1.5, link.power = 0))

make_data <- function(n, p) {
  x <- 0.7 * rnorm(n) + 0.7 * matrix(rnorm(n * p), n)
  x[, 2] <- x[, 2] > 0.8
  eta <- drop(x[, 1:4] %*% c(0.5, -0.6, 0.3, -0.25))
  x[, 3] <- 50 + 20 * x[, 3]
  offset <- round(log(runif(n, 0.3, 2)), 2)
  mean <- exp(eta + offset)
  list(x = round(x, 2), offset = offset, weights = round(runif(n, 0.2, 3), 1),
       foldid = sample(rep_len(1:5, n)), factors = c(0, 2, 0.5, rep(1, p - 3)),
       y = list(gaussian = round(10 + 4 * eta + offset + rnorm(n, 0, 3), 2),
                binomial = rbinom(n, 1, plogis(2 * eta + offset)), poisson = rpois(n, 2 * mean),
                gamma = round(rgamma(n, 4, 4 / (1000 * mean)), 2),
                tweedie = round(rgamma(n, 2 * rpois(n, sqrt(mean)), 1 / (50 * sqrt(mean))), 2)))
}

fit_case <- function(design, family, alpha, uses) {
  data <- designs[[design]]
  arguments <- list(x = data$x, y = data$y[[family]], family = families[[family]], alpha = alpha,
                 weights = if ("weights" %in% uses) data$weights,
                 offset = if ("offset" %in% uses) data$offset, control = tight_control)
  if (design == "wide") arguments$control$thresh <- 1e-19  # near a perfect fit, 1e-15 stops short
  if ("factors" %in% uses) arguments$penalty.factor <- data$factors
  lambda <- do.call(glmnet, arguments)$lambda
  cv <- do.call(cv.glmnet, c(arguments, list(lambda = lambda, foldid = data$foldid)))
  shown <- unique(round(seq(2, length(lambda), length.out = 4)))
  list(design = design, family = family, alpha = alpha, uses = I(uses),
       first = lambda[1], last = lambda[length(lambda)], count = length(lambda),
       lambda_min = cv$lambda.min, lambda_1se = cv$lambda.1se, mean = signif(cv$cvm, 8),
       shown = shown - 1, se = cv$cvsd[shown], explained = cv$glmnet.fit$dev.ratio[shown],
       coefs = signif(unname(t(as.matrix(coef(cv$glmnet.fit)[, shown]))), 8))
}

fit_metric_case <- function(family, measure) {
  data <- designs$tall
  lambda <- c(0.2, 0.05, 0.01)
  cv <- cv.glmnet(data$x, data$y[[family]], family = family, alpha = 0.5, lambda = lambda,
                  weights = data$weights, foldid = data$foldid, type.measure = measure,
                  control = tight_control)
  list(family = family, metric = measure, lambdas = lambda, mean = cv$cvm, se = cv$cvsd,
       lambda_min = cv$lambda.min, lambda_1se = cv$lambda.1se)
}

set.seed(1)
designs <- list(tall = make_data(150, 7), wide = make_data(30, 45))
cases <- list()
for (family in names(families)) {
  for (uses in list(character(), "weights", "offset", c("weights", "offset"))) {
    for (alpha in c(0, 0.5, 1)) cases <- c(cases, list(fit_case("tall", family, alpha, uses)))
  }
  cases <- c(cases, list(fit_case("tall", family, 0.5, c("weights", "offset", "factors"))))
}
for (family in c("gaussian", "binomial", "poisson")) {
  for (alpha in c(0, 0.5, 1)) cases <- c(cases, list(fit_case("wide", family, alpha, "weights")))
}
metrics <- Map(fit_metric_case, c("gaussian", "poisson", "poisson", "binomial", "binomial"),
               c("mae", "mse", "mae", "mse", "auc"), USE.NAMES = FALSE)
by_record <- with(designs$tall, suppressWarnings(cv.glmnet(
  x[1:20, ], y$gaussian[1:20], weights = weights[1:20], foldid = rep(1:10, 2),
  lambda = c(1, 0.3, 0.1), control = tight_control)))
write_json(list(glmnet = as.character(packageVersion("glmnet")), designs = designs, cases = cases,
                metrics = metrics, by_record = list(mean = by_record$cvm, se = by_record$cvsd)),
           "tests/solvers/reference.json", digits = I(11), auto_unbox = TRUE)
