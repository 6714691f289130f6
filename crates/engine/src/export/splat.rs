//! The weights of splat maps, which say how much of each pixel the bare ground and each layer that paints have.

use crate::{
    base::{
        geometry::{Region, Size},
        progress::Abort,
    },
    plan::{Plan, paint_shares},
    render::{Alpha, Renderer},
    scene::{Map, Scene, Variant},
};

/// The plan of one of several splat maps whose weights sum to 255 together.
///
/// Each weight is the difference of two running totals: the share of all paints from one upward, less that from the
/// next upward. Neighboring maps round the total between them alike, so the sum is exact.
#[derive(Debug, PartialEq)]
pub struct SplatPlan {
    /// Two pictures, whose channels hold the five totals of this map's four weights.
    totals: Box<[Plan; 2]>,
    is_first: bool,
    /// Whether this is the last map, whose last weight takes all the paints that remain.
    is_last: bool,
}

impl SplatPlan {
    pub fn of(scene: &Scene) -> Self {
        let index = if let Some(Variant::LaterSplat(index)) = scene.map_variant() { index } else { 0 };
        // The ground has the first weight of all, so a paint's weight comes one later than its number.
        let totals = [4 * index, 4 * index + 3].map(|first_weight| Plan {
            color: paint_shares(scene, |paint, channel| paint + 1 >= first_weight + channel),
            ..Plan::at(scene, Map::Splat, scene.shown_step())
        });
        Self { totals: totals.into(), is_first: index == 0, is_last: index + 1 == scene.splat_count() }
    }

    /// Returns the four weights of each pixel of a region.
    pub fn weights(&self, renderer: &mut Renderer, size: Size, region: Region, abort: Abort) -> Vec<[u8; 4]> {
        let [lower, upper] =
            self.totals.each_ref().map(|plan| renderer.picture(plan, size, region, Alpha::Straight, abort));
        let weights_of = |(lower, upper): (u32, u32)| {
            let ([first, second, third, _], [fourth, beyond, ..]) = (lower.to_ne_bytes(), upper.to_ne_bytes());
            let totals = [
                if self.is_first { u8::MAX } else { first },
                second,
                third,
                fourth,
                if self.is_last { 0 } else { beyond },
            ];
            [0, 1, 2, 3].map(|channel| totals[channel].saturating_sub(totals[channel + 1]))
        };
        lower.into_iter().zip(upper).map(weights_of).collect()
    }
}

/// Turns the shares of the first three paints, given in red, green and blue, into four weights that sum to 255. The
/// first weight belongs to the bare ground. A splat map that stands alone is made so.
pub fn splat_weights([first, second, third, _]: [u8; 4]) -> [u8; 4] {
    let second = second.min(u8::MAX - third);
    let first = first.min(u8::MAX - third - second);
    [u8::MAX - first - second - third, first, second, third]
}
