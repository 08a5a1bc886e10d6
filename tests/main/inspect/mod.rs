//! The loupe and `inspect`: through the command line on written models, and through the library on drawn scenes.

mod command;
mod library;
