//! What the tests share.

pub mod binary;
pub mod data;
pub mod plain;
pub mod random;
pub mod solved;
