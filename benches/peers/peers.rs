//! Compares our kernels with other noise libraries, in turns and on the same work. Each figure is the best of its runs.
//!
//! Name cases to run only those. `avx2` holds both us and quick-noise to that.

#[path = "../common/mod.rs"]
mod common;
mod library;
mod pictures;
#[cfg_attr(not(target_arch = "x86_64"), path = "without_quick_noise.rs")]
mod quick_noise;
mod race;
mod scalar_peers;

fn main() {
    eprintln!("Millions of samples or particles a second. Ours runs on {}.", common::level().0);
    noisefield_noise::internals::simd::set_level(common::level().1);
    library::run();
    pictures::run();
}
