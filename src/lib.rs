//! x
#![allow(dead_code)]
mod error;
mod geometry;
mod hash;
mod noise;
mod param;
mod simd;
#[cfg(test)]
mod testing;
mod text_file;
