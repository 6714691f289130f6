//! A velocity at every place, from numbers at nodes.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::nodes::Nodes;
use crate::simd::{Floats, Simd, math};

/// What each node holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// In turns.
    Heading,
    /// A function whose curl is the velocity. The exact curl of a B-spline has no divergence anywhere.
    Stream,
    /// Its x, and in the second grid its y.
    Vector,
}

pub struct Velocities {
    pub nodes: Nodes,
    pub quantity: Quantity,
    pub grids: [Vec<f32>; 2],
    /// Multiplies the velocity, into canvas units a step.
    pub gain: f64,
}

impl Velocities {
    pub fn new(nodes: Nodes, quantity: Quantity, gain: f64) -> Self {
        let second = if quantity == Quantity::Vector { nodes.count() } else { 0 };
        Self { nodes, quantity, grids: [vec![0.0; nodes.count()], vec![0.0; second]], gain }
    }

    pub fn at(&self, place: DVec2) -> DVec2 {
        let Self { nodes, grids: [first, second], .. } = self;
        let velocity = match self.quantity {
            Quantity::Heading => DVec2::from_angle(TAU * nodes.bilinear(first, place)),
            Quantity::Stream => -nodes.gradient(first, place).perp(),
            Quantity::Vector => dvec2(nodes.bilinear(first, place), nodes.bilinear(second, place)),
        };
        velocity * self.gain
    }

    #[inline(always)]
    pub fn at_wide<S: Simd>(&self, place: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let Self { nodes, grids: [first, second], .. } = self;
        let gain = self.gain as f32;
        match self.quantity {
            Quantity::Heading => {
                let [cos, sin] = math::direction(nodes.bilinear_wide(first, place));
                [cos * gain, sin * gain]
            }
            Quantity::Stream => {
                let [_, across, down] = nodes.spline_wide(first, place);
                [down * (gain / nodes.cell.y as f32), across * -(gain / nodes.cell.x as f32)]
            }
            Quantity::Vector => {
                let cells = nodes.locate_wide(place, 0.0);
                [nodes.bilinear_in(first, &cells) * gain, nodes.bilinear_in(second, &cells) * gain]
            }
        }
    }
}
