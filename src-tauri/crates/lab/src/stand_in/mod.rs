//! Servers that look like the real connections and apps, and touch nothing.
