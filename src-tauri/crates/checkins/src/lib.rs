//! Bots, and the check-ins in which they look for what needs the person.
