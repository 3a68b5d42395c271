# Writes glmnet_reference.txt: what R prints for small fits. Run from this directory with Rscript.
suppressMessages(library(glmnet))
i <- 1:60
X <- cbind(age = 20 + (i * 7) %% 45, vehicle_value = ((i * 13) %% 31) * 1000, urban = i %% 2,
           noise = (i * 17) %% 11)
y <- 900 + 12 * X[, 1] - 0.01 * X[, 2] + 60 * X[, 3] + ((i * i * 37) %% 401)
foldid <- (i * 3) %% 5 + 1
control <- list(thresh = 1e-20, epsnr = 1e-14, mxitnr = 200, maxit = 1e7)
large_lambdas <- c(150, 60, 25, 10, 4, 1)
small_lambdas <- c(0.3, 0.1, 0.04, 0.01, 0.002)

record_output <- function(name, value) {
  lines <- capture.output(print(value))
  call <- grep("^Call:", lines)
  writeLines(c(paste("##", name), if (length(call)) lines[-(1:(call + 1))] else lines))
}
sink("glmnet_reference.txt")
fit <- glmnet(X, y, lambda = large_lambdas, control = control)
cv <- cv.glmnet(X, y, lambda = large_lambdas, foldid = foldid, control = control)
record_output("default path", glmnet(X, y, control = control))
record_output("ridge", glmnet(X, y, alpha = 0, lambda = c(123456, 1000, 12.3456, 0.01), control = control))
record_output("coef", coef(fit, s = 60))
record_output("two coefs", coef(fit, s = c(150, 4)))
record_output("cv", cv)
record_output("cv rounded", cv.glmnet(X, y / 640, lambda = c(0.0345678, 0.00123456), foldid = foldid,
                             control = control))
record_output("cv coef", coef(cv))
record_output("cv coef min", coef(cv, s = "lambda.min"))
for (measure in c("deviance", "auc")) {
  record_output(measure, cv.glmnet(X, y > 1450, family = "binomial", type.measure = measure, lambda = small_lambdas,
                          foldid = foldid, control = control))
}
record_output("poisson", cv.glmnet(X, y %/% 400, family = "poisson", lambda = small_lambdas, foldid = foldid,
                          control = control))
record_output("gamma", cv.glmnet(X, y, family = Gamma(link = "log"), lambda = small_lambdas, foldid = foldid,
                        control = control))
record_output("wrapped coefs", coef(fit, s = large_lambdas))
record_output("unnamed", coef(glmnet(unname(X), y, lambda = large_lambdas, control = control), s = 60))
driver <- factor(ifelse(i %% 2 == 1, "young", "adult"))
value <- cut(1 + (i %% 3 == 0), 0:2)
record_output("levels", coef(glmnet(model.matrix(~ driver * value)[, -1], y), s = 1000))
for (name_length in 54:59) {
  renamed <- X
  colnames(renamed)[1] <- strrep("a", name_length)
  record_output(paste("name length", name_length),
                coef(glmnet(renamed, y, lambda = large_lambdas, control = control), s = c(150, 4)))
}
writeLines(c("## gaussian deviance name", cv.glmnet(X, y, type.measure = "deviance")$name))

record_call <- function(name, value) {
  writeLines(c(paste("## call", name), capture.output(print(value))[1:2]))
}
tweedie <- statmod::tweedie
record_call("gaussian", cv.glmnet(X, y, foldid = foldid, alpha = 1))
record_call("poisson", cv.glmnet(X, y, foldid = foldid, family = "poisson", alpha = 1))
record_call("gamma", cv.glmnet(X, y, type.measure = "mae", foldid = foldid,
                               family = Gamma(link = "log"), alpha = 1))
record_call("tweedie", glmnet(X, y, family = tweedie(var.power = 1.5, link.power = 0), alpha = 1))
local({
  y <- y > 1450
  record_call("auc", cv.glmnet(X, y, type.measure = "auc", foldid = foldid, family = "binomial",
                               alpha = 1))
})

# The numbers that R writes along the bottom and the top of a path's plot, in the order drawn.
for (xvar in c("lambda", "norm", "dev")) for (sign in if (xvar == "lambda") c(-1, 1) else -1) {
  file <- tempfile()
  pdf(file, compress = FALSE, useKerning = FALSE)
  plot(glmnet(X, y, control = control), xvar = xvar, sign.lambda = sign, yaxt = "n")
  dev.off()
  text <- sub(".*[(](.*)[)] Tj", "\\1", grep("Tj$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE), useBytes = TRUE)
  writeLines(c(paste("## axes", xvar, sign), paste(grep("^-?[0-9.]+$", text, value = TRUE, useBytes = TRUE), collapse = " ")))
}
sink()
