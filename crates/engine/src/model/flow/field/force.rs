//! An item of `[[forces]]`: a wind, a vortex or an attractor, which is added to the field.

use glam::DVec2;

use crate::{
    model::stack::POSITION,
    values::param::{ANGLE, Item, Rule, choice, range, table},
};

pub const MAX_FORCES: usize = 16;
/// The radius, in canvas units, within which a vortex or an attractor fades out toward its center.
const CORE_RADIUS: f64 = 8.0;

choice! {
    ForceKind {
        Wind = "wind", "Wind";
        Vortex = "vortex", "Vortex";
        Attract = "attract", "Attractor";
    }
}

table! {
    /// One force that acts on a flow.
    Force {
        "kind" => kind: ForceKind = ForceKind::Wind, Rule::Choice(ForceKind::CHOICES),
            "Kind", "A wind blows right across the canvas, a vortex turns clockwise, and an attractor draws in.";
        "at" => at: [f64; 2] = [0.5; 2], Rule::Point([POSITION; 2]),
            "Middle", "The middle of the force, as fractions of the picture's width and height.";
        "radius" => radius: f64 = 300.0, Rule::Real(range(10.0, 100_000.0).slider(20.0, 2000.0).logarithmic()),
            "Radius", "Where a vortex or an attractor ends, and how far to its side a wind is down to a third.";
        "strength" => strength: f64 = 2.0, Rule::Real(range(-20.0, 20.0).slider(-6.0, 6.0)),
            "Strength", "The force's greatest speed, where the noise's own is 1. Below 0 it works the other way.";
        "angle" => angle: f64 = 0.0, Rule::Real(ANGLE),
            "Angle", "Where a wind blows to, in degrees clockwise from the right.";
    }
    keys force_keys: ItemKey in "forces.";
}

impl Item for Force {
    const MAX_LENGTH: usize = MAX_FORCES;
}

/// The effect of a force at one position.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effect {
    pub velocity: DVec2,
    /// The stream function, whose curl is `velocity`. An attractor has none, and gives 0.
    pub stream: f64,
}

impl Force {
    /// Returns a function that gives the force's effect at any position on a canvas of this extent.
    pub fn on(&self, canvas: DVec2) -> impl Fn(DVec2) -> Effect + use<> {
        let Self { kind, radius, strength, .. } = *self;
        let center = DVec2::from(self.at) * canvas;
        let heading = DVec2::from_angle(self.angle.to_radians());
        move |position| {
            let offset = position - center;
            if kind == ForceKind::Wind {
                let sideways = heading.perp_dot(offset);
                let falloff = (1.0 + (sideways / radius).powi(2)).sqrt().recip();
                return Effect {
                    velocity: heading * strength * falloff.powi(3),
                    stream: strength * sideways * falloff,
                };
            }
            let distance = (offset.length_squared() + CORE_RADIUS * CORE_RADIUS).sqrt();
            let q = (distance / radius).min(1.0);
            let outward = offset / distance * strength * (1.0 - q * q).powi(2);
            if kind == ForceKind::Attract {
                return Effect { velocity: -outward, stream: 0.0 };
            }
            let integral = q - 2.0 / 3.0 * q.powi(3) + q.powi(5) / 5.0;
            Effect { velocity: outward.perp(), stream: strength * radius * (8.0 / 15.0 - integral) }
        }
    }
}
