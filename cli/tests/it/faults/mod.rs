//! What goes wrong around a run, and input past the limits: nothing is lost, leaked or written astray.

mod crashes;
mod leaks;
mod limits;
mod links;
mod traps;
