//! What the command line says.

pub mod doctor;
pub mod faults;
pub mod help;
pub mod report;
