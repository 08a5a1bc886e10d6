//! Planning against saved devices.
