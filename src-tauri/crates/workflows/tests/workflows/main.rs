mod removal;
mod running;
mod saving;
mod support;
