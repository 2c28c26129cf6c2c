//! Running the cells of an experiment, and the grid of what came of them.
