# Writes the other files in this directory. Run it from here: Rscript create_files.R
policies <- data.frame(
  area = factor(c("north", "Zürich", NA, "north")),
  band = factor(c("low", "high", "low", "mid"), c("low", "mid", "high"), ordered = TRUE),
  code = factor(c("020", "120", "020", NA)),
  note = c("a, \"b\"", NA, "", "NA"),
  start = as.Date(c("2024-01-31", NA, "1969-12-31", "2024-02-01")),
  reported = as.POSIXct(
    c("2024-01-31 08:30:00", "2024-07-01 23:15:10", NA, "2024-02-01 01:00:00"), tz = "Europe/Paris"
  ),
  renewed = c(TRUE, FALSE, NA, TRUE),
  claims = c(0L, NA, 2L, 1L),
  age = c(30, 41, 52, 100000),
  years = c(1.125, NaN, NA, 2.375),
  scaled = scale(c(1, 2, 3, 4), scale = FALSE),
  row.names = c("p1", "p2", "p3", "p4")
)
write.csv(policies, "policies.csv", na = "", fileEncoding = "UTF-8")
saveRDS(policies, "policies.rds")
save(policies, file = "policies.rda", compress = "bzip2", version = 2)

claims <- data.frame(id = 1:3, cost = c(10.5, 20, 30))[c(3, 1), ]
class(claims) <- c("tbl_df", "tbl", "data.frame")
double_value <- function(x) 2 * x
fit <- lm(age ~ claims, policies)
save(policies, claims, double_value, fit, file = "workspace.RData", compress = "xz")

saveRDS(matrix(1:4, 2), "matrix.rds")
saveRDS(data.frame(a = 1:2, b = I(list(1, 2:3))), "list_column.rds")
saveRDS(data.frame(a = 1:2, a = 3:4, check.names = FALSE), "repeated_name.rds")
