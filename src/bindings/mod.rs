//! The only code that knows N-API. It converts types and decides nothing.
//!
//! Every export has `catch_unwind`: a panic must reach the shim as an exception, not abort the host.

pub mod cli;
pub mod plugin;
pub mod session;
