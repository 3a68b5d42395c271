"""Static figures. `registry` says how to add the plots of a new result type."""
