//! A velocity at every place, from numbers at nodes.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::nodes::Nodes;
use crate::simd::{Floats, Simd, math};

/// What each node holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// In turns.
    Heading,
    /// A function whose curl is the velocity. The exact curl of a B-spline has no divergence anywhere.
    Stream,
    /// Its x and its y.
    Vector,
}

impl Quantity {
    pub fn numbers(self) -> usize {
        if self == Self::Vector { 2 } else { 1 }
    }
}

pub struct Velocities {
    pub nodes: Nodes,
    pub quantity: Quantity,
    pub numbers: Vec<f32>,
    /// Multiplies the velocity, into canvas units a step.
    pub gain: f64,
}

impl Velocities {
    pub fn new(nodes: Nodes, quantity: Quantity, gain: f64) -> Self {
        Self { nodes, quantity, numbers: vec![0.0; quantity.numbers() * nodes.count()], gain }
    }

    pub fn at(&self, place: DVec2) -> DVec2 {
        let Self { nodes, numbers, .. } = self;
        let velocity = match self.quantity {
            Quantity::Heading => DVec2::from_angle(TAU * nodes.bilinear(numbers, place)),
            Quantity::Stream => -nodes.gradient(numbers, place).perp(),
            Quantity::Vector => nodes.blend(place, |node| Vec2::from_slice(&numbers[2 * node..]).as_dvec2()),
        };
        velocity * self.gain
    }

    #[inline(always)]
    pub fn at_wide<S: Simd>(&self, place: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let Self { nodes, numbers, .. } = self;
        let gain = self.gain as f32;
        match self.quantity {
            Quantity::Heading => {
                let [cos, sin] = math::direction(nodes.bilinear_wide(numbers, place));
                [cos * gain, sin * gain]
            }
            Quantity::Stream => {
                let [_, across, down] = nodes.spline_wide(numbers, place);
                [down * (gain / nodes.cell.y as f32), across * -(gain / nodes.cell.x as f32)]
            }
            Quantity::Vector => {
                let [u, v] = nodes.bilinear_pairs(numbers, place);
                [u * gain, v * gain]
            }
        }
    }
}
