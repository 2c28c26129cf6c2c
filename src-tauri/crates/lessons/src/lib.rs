//! Cases of a failure and its repair, and the lessons drawn from them.
