//! The core of dsh-cot-guard.

mod config;
