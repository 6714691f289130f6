//! The tests of this crate. They lie outside the library, so that `cargo test` compiles its kernels only once.

mod api;
mod gradients;
mod hashes;
mod noise;
mod simd;

use noisefield_noise::internals::simd::{levels, set_level};

/// Runs `test` once at each SIMD level that this machine has.
fn at_every_level(test: impl Fn()) {
    for (name, level) in levels() {
        println!("at {name}");
        set_level(level);
        test();
    }
}
