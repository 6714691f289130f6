//! Measures how closely a student's picture matches the target of an exercise.

use glam::{DVec3, Vec3};

use crate::{
    base::{geometry::Size, progress::Abort},
    plan::Plan,
    render::{Alpha, Renderer},
    scene::{Map, Scene},
};

/// The likeness at which an exercise counts as solved. Two such pictures look alike side by side.
pub const MATCH_THRESHOLD: f64 = 0.95;
/// The size into which the two pictures are fitted for the comparison.
const MAX_SIZE: Size = Size::new(160, 160);

/// Returns how alike the pictures of two scenes are, from 0 to 1.
///
/// The result is `1 - actual / unrelated`. Here `actual` is the RMS difference of their colors, and `unrelated` is the
/// RMS difference that two unrelated pictures with the same colors would have. The result is therefore 1 for the same
/// picture, and about 0 for another seed.
///
/// If either scene moves, they are also compared at two later steps, and the worst likeness counts. Otherwise a speed
/// would make no difference.
pub fn likeness(pair: &[Scene; 2], abort: Abort) -> f64 {
    let changes_in_time = pair.iter().any(|scene| scene.moves() && !scene.is_drawing());
    let later_steps: &[f64] = if changes_in_time { &[0.0, 23.0, 60.0] } else { &[0.0] };
    later_steps.iter().map(|&later| likeness_at(pair, later, abort)).fold(1.0, f64::min)
}

/// Compares two scenes at `later` steps after their playheads.
fn likeness_at([answer, target]: &[Scene; 2], later: f64, abort: Abort) -> f64 {
    let size = target.canvas.drawing_size().fitted_in(MAX_SIZE);
    let [answer, target] = [answer, target].map(|scene| {
        let plan = Plan::at(scene, Map::Color, scene.shown_step() + later);
        let pixels = Renderer::default().picture(&plan, size, size.full_region(), Alpha::Premultiplied, abort);
        let color = |pixel: u32| Vec3::from_slice(&pixel.to_ne_bytes().map(f32::from));
        pixels.into_iter().map(color).collect::<Vec<_>>()
    });
    let count = size.area() as f64;
    let mean = |colors: &[Vec3]| colors.iter().map(|color| color.as_dvec3()).sum::<DVec3>() / count;
    let mean_square =
        |colors: &[Vec3]| colors.iter().map(|color| f64::from(color.length_squared())).sum::<f64>() / count;
    let actual_error = answer.iter().zip(&target).map(|(a, b)| f64::from(a.distance_squared(*b))).sum::<f64>() / count;
    let unrelated_error = mean_square(&answer) + mean_square(&target) - 2.0 * mean(&answer).dot(mean(&target));
    (1.0 - (actual_error / unrelated_error.max(1e-6)).sqrt()).max(0.0)
}
