# Rscript tests/design/model_matrix.R > tests/design/model_matrix.json
# Random formulas, each with the sorted products of its design's columns with a fixed vector.
i <- 1:360
d <- data.frame(
  a = c("p", "q", "r")[i %% 3 + 1], b = c("no", "yes")[(i %/% 3) %% 2 + 1],
  c = c("u", "v", "w")[(i %/% 6) %% 3 + 1], x = sin(i), z = 2 + cos(2.3 * i)
)
set.seed(1)
draw <- function(depth) {
  if (depth == 0 || runif(1) < 0.15) return(sample(c("a", "b", "c", "x", "log(z)"), 1))
  operator <- sample(c("+", ":", "*", "/", "^", "-"), 1, prob = c(5, 5, 2, 1, 1, 1))
  if (operator == "^") return(sprintf("(%s + %s)^2", draw(depth - 1), draw(depth - 1)))
  sprintf("(%s %s %s)", draw(depth - 1), operator, draw(depth - 1))
}
lines <- c()
for (formula in unique(c("a:x + b:x", "a:b", "a + a:b:c", replicate(250, draw(3))))) {
  X <- model.matrix(as.formula(paste("~", formula)), d)[, -1, drop = FALSE]
  if (ncol(X) == 0 || ncol(X) > 40) next
  products <- paste(sprintf("%.6f", sort(crossprod(X, sqrt(i)))), collapse = ", ")
  lines <- c(lines, sprintf('"%s": [%s]', formula, products))
}
cat("{\n", paste(lines, collapse = ",\n"), "\n}\n", sep = "")
