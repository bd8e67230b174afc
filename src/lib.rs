//! The core of dsh-cot-guard.

mod anchors;
mod config;
mod guard;
