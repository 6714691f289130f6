//! The blends. Each is written once, for plain numbers, for SIMD vectors and for generated code.

use glam::FloatExt;

use crate::{
    base::simd::{self, Floats, Portable, Simd},
    values::param::choice,
};

choice! {
    /// The operation that joins a layer to the stack beneath it.
    Blend {
        Add = "add", "Add";
        Multiply = "multiply", "Multiply";
        Mix = "mix", "Mix";
        Min = "min", "Lower of the two";
        Max = "max", "Higher of the two";
        Paint = "paint", "Paint";
        Light = "light", "Light";
        None = "none", "None";
    }
}

impl Blend {
    pub fn changes_values(self) -> bool {
        !self.paints() && self != Self::None
    }

    /// Returns whether the layer changes the picture's colors, and not its values.
    pub fn paints(self) -> bool {
        matches!(self, Self::Paint | Self::Light)
    }

    /// Blends a layer's `value` onto the sum `below` with a `weight`, where 1 is full strength. Returns `None` if this
    /// blend leaves the sum alone.
    #[inline(always)]
    pub fn apply<T: Operand>(self, below: &T, value: T, weight: &T) -> Option<T> {
        let target = match self {
            Self::Add => return Some(below.plus_weighted(&value, weight)),
            // The two are moved from [-1, 1] to [0, 2], and their product is moved back.
            Self::Multiply => below.plus_one().times(&value.plus_one()).halved_minus_one(),
            Self::Mix => value,
            Self::Min => below.lower(&value),
            Self::Max => below.higher(&value),
            Self::Paint | Self::Light | Self::None => return None,
        };
        Some(below.toward(&target, weight))
    }
}

/// The arithmetic that the blends need.
pub trait Operand: Sized {
    fn plus_one(&self) -> Self;
    fn halved_minus_one(&self) -> Self;
    fn times(&self, factor: &Self) -> Self;
    fn lower(&self, other: &Self) -> Self;
    fn higher(&self, other: &Self) -> Self;
    /// Returns `self + weight * term`.
    fn plus_weighted(&self, term: &Self, weight: &Self) -> Self;
    /// Interpolates from `self`, at a fraction of 0, to `target`, at a fraction of 1.
    fn toward(&self, target: &Self, fraction: &Self) -> Self;
}

impl Operand for f64 {
    fn plus_one(&self) -> Self {
        self + 1.0
    }

    fn halved_minus_one(&self) -> Self {
        self / 2.0 - 1.0
    }

    fn times(&self, factor: &Self) -> Self {
        self * factor
    }

    fn lower(&self, other: &Self) -> Self {
        self.min(*other)
    }

    fn higher(&self, other: &Self) -> Self {
        self.max(*other)
    }

    fn plus_weighted(&self, term: &Self, weight: &Self) -> Self {
        self.toward(&(self + term), weight)
    }

    fn toward(&self, target: &Self, fraction: &Self) -> Self {
        FloatExt::lerp(*self, *target, *fraction)
    }
}

impl<S: Simd> Operand for Floats<S> {
    #[inline(always)]
    fn plus_one(&self) -> Self {
        *self + 1.0
    }

    #[inline(always)]
    fn halved_minus_one(&self) -> Self {
        self.fused(0.5, -1.0)
    }

    #[inline(always)]
    fn times(&self, factor: &Self) -> Self {
        *self * *factor
    }

    #[inline(always)]
    fn lower(&self, other: &Self) -> Self {
        self.at_most(*other)
    }

    #[inline(always)]
    fn higher(&self, other: &Self) -> Self {
        self.at_least(*other)
    }

    #[inline(always)]
    fn plus_weighted(&self, term: &Self, weight: &Self) -> Self {
        term.fused(*weight, *self)
    }

    #[inline(always)]
    fn toward(&self, target: &Self, fraction: &Self) -> Self {
        simd::lerp(*self, *target, *fraction)
    }
}
