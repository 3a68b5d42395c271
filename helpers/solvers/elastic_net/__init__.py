"""The elastic-net solver. No other package imports numba.

From the top down: `problem` standardizes the data and selects an objective from `objectives` or
`wide`. That passes a `workspace` to the compiled `proximal_newton` loop, which evaluates the loss
with `tiled_loss` and solves each quadratic subproblem with `active_set`.

A sparse matrix goes to `sparse_objective` instead. That orders the matrix with `sparse_layout`,
shortens it with `sparse_patterns`, evaluates the loss with `sparse_loss`, and solves each
subproblem with `projected_newton` on a `bordered_hessian`.
"""
