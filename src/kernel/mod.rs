//! Truth-table operations, written once over a small vector trait.
//!
//! A row of n *variables* is a truth table of 2ⁿ bits. The *low* variables number the bits of one
//! vector; the *high* ones choose the vector. The one routine that matters, [`Kernel::gather`],
//! streams rows through permutations of their variables into an accumulator.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod gather;
mod link;
mod lookahead;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plane;
mod portable;
mod self_check;
mod simd;
mod stream;
mod trade;
pub(crate) mod truth;

pub(crate) use dispatch::{Kernel, KernelName};
pub(crate) use gather::{Gather, Mills, Target};
pub(crate) use link::{Link, Wiring};
pub(crate) use plane::{Buffer, Plane, PlanePool, as_atomic};

#[cfg(test)]
mod tests;
