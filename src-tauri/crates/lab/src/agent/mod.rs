//! Agent mode: a variant on an agent loop, with stand-ins for its tools.
