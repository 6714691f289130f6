//! How near a student's picture is to an exercise's target.

use glam::{DVec3, Vec3};

use crate::{
    geometry::Size,
    plan::Plan,
    progress::Abort,
    render::{Alpha, Renderer},
    scene::{Map, Scene},
};

/// From here on, two pictures look alike side by side.
pub const MATCHED: f64 = 0.95;
const SIZE: Size = Size::new(160, 160);

/// 1 less the RMS difference of their colors, over the one that two unrelated pictures with those colors would
/// have. So it is 1 for the same picture, and about 0 for another seed.
pub fn likeness([own, target]: &[Scene; 2], abort: Abort) -> f64 {
    let size = target.canvas.size().fitted_in(SIZE);
    let [own, target] = [own, target].map(|scene| {
        let plan = Plan::at(scene, Map::Color, scene.shown_step());
        let pixels = Renderer::default().picture(&plan, size, size.whole(), Alpha::Premultiplied, abort);
        let color = |pixel: u32| Vec3::from_slice(&pixel.to_ne_bytes().map(f32::from));
        pixels.into_iter().map(color).collect::<Vec<_>>()
    });
    let count = size.area() as f64;
    let mean = |colors: &[Vec3]| colors.iter().map(|color| color.as_dvec3()).sum::<DVec3>() / count;
    let mean_square =
        |colors: &[Vec3]| colors.iter().map(|color| f64::from(color.length_squared())).sum::<f64>() / count;
    let actual = own.iter().zip(&target).map(|(a, b)| f64::from(a.distance_squared(*b))).sum::<f64>() / count;
    let unrelated = mean_square(&own) + mean_square(&target) - 2.0 * mean(&own).dot(mean(&target));
    (1.0 - (actual / unrelated.max(1e-6)).sqrt()).max(0.0)
}
