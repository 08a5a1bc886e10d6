//! The integration tests, in one binary so that they link once.

mod canvas;
mod capture;
mod check;
mod cli;
#[cfg(target_os = "linux")]
mod code;
mod common;
mod compare;
mod coverage;
mod explain;
mod fallbacks;
mod faults;
#[cfg(target_os = "linux")]
mod faulty_loader;
mod filters;
mod gltf;
mod inspect;
mod invariants;
mod lighting;
mod materials;
mod plan;
mod precision;
mod random;
mod rig;
mod saved;
mod shortcuts;
mod source;
mod sweep;
mod temporal;
mod tour;
mod viewing;
#[cfg(target_os = "linux")]
mod window;
