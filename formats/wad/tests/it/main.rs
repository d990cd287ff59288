//! Tests of the WAD container, as one program so that it is linked once.
#![cfg(test)]

mod layout;
mod outline;
