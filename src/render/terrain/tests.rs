use glam::{DVec2, dvec2};
use rand::RngExt;

use super::{rays::Rays, *};
use crate::{
    land::Camera,
    plan::{ColorPlan, Plan},
    testing::{assert_close, difference, pixels, scene, seeded},
};

const LAND: &str = "mode=terrain canvas.width=96 canvas.height=64 terrain.square=true noise.octaves=3";
/// From straight above, with north at the top, a white plain with a round tower in its middle.
const TOWER: &str = "mode=terrain canvas.width=100 canvas.height=100 terrain.water=false terrain.haze=0 terrain.heading=0 \
    terrain.elevation=90 terrain.distance=9 terrain.lens=6 color.palette=[\"#cccccc\",\"#cccccc\"] color.dither=false \
    layers.a.kind=ellipse layers.a.blend=mix layers.a.size=[100,100] layers.a.soft=0 layers.a.curve=[[-1,0],[1,1]]";

#[test]
fn the_quick_rays_end_where_small_steps_do() {
    let scene = scene("", &format!("{LAND} noise.tile=true terrain.distance=0.6"));
    let plan = Plan::of(&scene);
    let ColorPlan::Terrain(colors) = &plan.color else { panic!("it is a terrain") };
    let height_field = HeightField::new(HeightFieldInputs::of(&plan, colors), plan.source.build(), [256; 2], &|| false);
    let ground = |place: DVec2| height_field.height(place * height_field.cells_per_width());
    let camera = Camera::new(&scene.terrain, 1.0, 0.5, ground);
    let mut rng = seeded(3);
    let mut agreeing = 0;
    for _ in 0..500 {
        let uv = dvec2(rng.random(), rng.random());
        let quick = Rays::new(&height_field).cast(camera.eye, camera.ray(uv), 6.0, 1e-4).unwrap().distance;
        let end = camera.eye + quick * camera.ray(uv);
        assert_close(end.z, ground(end.truncate()), 1e-3);
        // Either may miss a crest that the other grazes.
        agreeing += usize::from(camera.hit(uv, ground).unwrap().distance(end) < 2e-3);
    }
    assert!(agreeing >= 490, "{agreeing}");
}

#[test]
fn a_shadow_falls_away_from_the_sun_and_is_as_long_as_it_should_be() {
    // The tower is 0.2 of the land's width high, and 0.05 in radius. The picture takes in 0.94 of that width.
    let lit = |sun: &str, [x, y]: [usize; 2]| pixels(&scene("", &format!("{TOWER} {sun}")))[100 * y + x][0] > 150;
    let from_the_west = "terrain.sun_from=-90 terrain.sun_height=45";
    assert!(lit(from_the_west, [30, 50]) && !lit(from_the_west, [73, 50]) && lit(from_the_west, [80, 50]));
    let from_the_north = "terrain.sun_from=0 terrain.sun_height=60";
    assert!(lit(from_the_north, [50, 35]) && !lit(from_the_north, [50, 64]) && lit(from_the_north, [50, 71]));
}

#[test]
fn deep_water_hides_its_floor_and_haze_hides_all() {
    let middle = |more: &str| pixels(&scene("", &format!("{TOWER} {more}")))[100 * 20 + 20];
    let sea = "terrain.water=true terrain.water_color=#000080 terrain.sea_level";
    let [shallow, deep] = [0.005, 0.9].map(|level| middle(&format!("{sea}={level}")));
    assert!(shallow[0] > 150 && deep[0] < 40 && deep[2] > 90, "{shallow:?} {deep:?}");
    let [red, green, ..] = middle("terrain.haze=10 terrain.haze_color=#ff0000");
    assert!(red > 220 && green < 90);
}

#[test]
fn a_larger_picture_shows_the_same_view() {
    let small = pixels(&scene("", &format!("{LAND} canvas.samples=3")));
    let large = pixels(&scene("", &format!("{LAND} canvas.width=288 canvas.height=192")));
    let middles: Vec<_> =
        (0..96 * 64).map(|index| large[(3 * (index / 96) + 1) * 288 + 3 * (index % 96) + 1]).collect();
    assert!(difference(&small, &middles).0 < 4.0);
    assert!(difference(&small, &pixels(&scene("", &format!("{LAND} terrain.heading=60")))).0 > 8.0);
}
