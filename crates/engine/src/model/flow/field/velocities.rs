//! A velocity at every position, interpolated from numbers at nodes.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::nodes::Nodes;
use crate::base::simd::{Floats, Simd, math, outlined};

/// The quantity that each node holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// The velocity's direction, in turns.
    Heading,
    /// A function whose curl is the velocity. The exact curl of a B-spline has no divergence anywhere.
    Stream,
    /// The velocity's x and y.
    Vector,
}

impl Quantity {
    /// Returns how many numbers each node holds.
    pub fn numbers(self) -> usize {
        if self == Self::Vector { 2 } else { 1 }
    }
}

/// A velocity field that is stored on a grid.
pub struct Velocities {
    pub nodes: Nodes,
    pub quantity: Quantity,
    pub numbers: Vec<f32>,
    /// The factor that scales the velocity to canvas units per step.
    pub gain: f64,
}

impl Velocities {
    pub fn new(nodes: Nodes, quantity: Quantity, gain: f64) -> Self {
        Self { nodes, quantity, numbers: vec![0.0; quantity.numbers() * nodes.count()], gain }
    }

    pub fn at(&self, position: DVec2) -> DVec2 {
        let Self { nodes, numbers, .. } = self;
        let velocity = match self.quantity {
            Quantity::Heading => DVec2::from_angle(TAU * nodes.bilinear(numbers, position)),
            Quantity::Stream => -nodes.gradient(numbers, position).perp(),
            Quantity::Vector => nodes.blend(position, |node| Vec2::from_slice(&numbers[2 * node..]).as_dvec2()),
        };
        velocity * self.gain
    }

    #[inline(always)]
    pub fn at_wide<S: Simd>(&self, position: [Floats<S>; 2]) -> [Floats<S>; 2] {
        outlined!(position[0].simd, {
            let Self { nodes, numbers, .. } = self;
            let gain = self.gain as f32;
            match self.quantity {
                Quantity::Heading => {
                    let [cos, sin] = math::direction(nodes.bilinear_wide(numbers, position));
                    [cos * gain, sin * gain]
                }
                Quantity::Stream => {
                    let [_, across, down] = nodes.spline_wide(numbers, position);
                    [down * (gain / nodes.cell.y as f32), across * -(gain / nodes.cell.x as f32)]
                }
                Quantity::Vector => {
                    let [u, v] = nodes.bilinear_pairs(numbers, position);
                    [u * gain, v * gain]
                }
            }
        })
    }
}
