mod running;
mod saving;
mod support;
