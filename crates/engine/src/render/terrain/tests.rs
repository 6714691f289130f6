//! Tests of a terrain's rays, shadows, water and haze.

use glam::{DVec2, DVec3, dvec2, dvec3};
use rand::RngExt;

use super::{
    rays::{Ray, Rays},
    *,
};
use crate::{
    model::land::Camera,
    plan::Plan,
    render::{Alpha, Renderer},
    scene::Scene,
    testing::{assert_close, at_every_level, difference, pixels, scene, seeded, with},
};

const LAND: &str = "mode=terrain canvas.width=96 canvas.height=64 terrain.square=true noise.octaves=3";
/// A white plain with a round tower in its middle, seen from straight above with north at the top.
const TOWER: &str = "mode=terrain canvas.width=100 canvas.height=100 terrain.water=false terrain.haze=0 \
    terrain.heading=0 terrain.elevation=90 terrain.distance=9 terrain.lens=6 \
    color.palette=[\"#cccccc\",\"#cccccc\"] color.dither=false \
    layers.a.kind=ellipse layers.a.blend=mix layers.a.size=[100,100] layers.a.soft=0 layers.a.curve=[[-1,0],[1,1]]";

#[test]
fn the_quick_rays_end_where_small_steps_do() {
    let scene = scene("", &format!("{LAND} noise.tile=true terrain.distance=0.6"));
    let height_field = baked(&scene);
    let ground = |position: DVec2| height_field.height(position * height_field.cells_per_width());
    let camera = Camera::new(&scene.terrain, 1.0, 0.5, ground);
    let mut rng = seeded(3);
    let mut agreeing = 0;
    for _ in 0..500 {
        let uv = dvec2(rng.random(), rng.random());
        let quick = Rays::new(&height_field)
            .cast(&Ray { origin: camera.eye, direction: camera.ray(uv), farthest: 6.0 }, 1e-4)
            .unwrap()
            .distance;
        let end = camera.eye + quick * camera.ray(uv);
        assert_close(end.z, ground(end.truncate()), 1e-3);
        // Either may miss a crest that the other grazes.
        agreeing += usize::from(camera.hit(uv, ground).unwrap().distance(end) < 2e-3);
    }
    assert!(agreeing >= 490, "{agreeing}");
}

/// Bakes a scene's height field, which has 256 columns.
fn baked(scene: &Scene) -> HeightField {
    let plan = Plan::of(scene);
    let inputs = HeightFieldInputs::of(&plan).unwrap();
    let cells = inputs.cells_for(scene.canvas.size());
    HeightField::bake(None, inputs, plan.source.build(), cells, false, &|| false)
}

#[test]
fn a_batch_of_rays_has_exactly_the_hits_of_the_plain_march() {
    at_every_level(|| {
        for settings in ["noise.tile=true", "noise.tile=false", "terrain.square=false canvas.height=20 noise.tile=true"]
        {
            let field = baked(&scene("", &format!("{LAND} noise.octaves=6 {settings}")));
            let caster = Rays::new(&field);
            let mut rng = seeded(5);
            let mut random_ray = |index: usize| {
                let mut vector = || dvec3(rng.random(), rng.random(), rng.random()) * 2.0 - 1.0;
                let origin = vector() * dvec3(1.0, 1.0, 0.2) + dvec3(0.5, 0.5, 0.2);
                let along_axis = [DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z].get(index % 20).copied();
                Ray { origin, direction: along_axis.unwrap_or(vector().normalize()), farthest: 3.0 }
            };
            let rays: Vec<Ray> = (0..1500).map(&mut random_ray).collect();
            for spread in [0.0, 0.001, 0.05] {
                let mut hits = Vec::new();
                caster.cast_all(&rays, spread, &mut hits);
                assert!(rays.iter().map(|ray| caster.cast(ray, spread)).eq(hits.iter().copied()), "{settings}");
                assert!((100..1400).contains(&hits.iter().flatten().count()), "{settings}");
            }
        }
    });
}

#[test]
fn a_wide_ray_skips_fine_detail_and_still_ends_within_its_own_width() {
    // At a distance of 0.5, such a ray is about 13 cells wide.
    const SPREAD: f64 = 0.1;
    let field = baked(&scene("", &format!("{LAND} noise.tile=true noise.octaves=7 terrain.water=false")));
    let rays = Rays::new(&field);
    let mut rng = seeded(4);
    let mut moved_hits = 0;
    for _ in 0..300 {
        let origin = dvec3(rng.random(), rng.random(), field.highest() + 0.3);
        let direction = dvec3(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0), -1.5).normalize();
        let [thin, wide] =
            [0.0, SPREAD].map(|spread| rays.cast(&Ray { origin, direction, farthest: 9.0 }, spread).unwrap().distance);
        let end = origin + wide * direction;
        assert_close(end.z, field.height(end.truncate() * field.cells_per_width()), SPREAD * wide / 2.0);
        moved_hits += usize::from((wide - thin).abs() > 1e-4);
    }
    assert!(moved_hits > 150, "the cutoff changed only {moved_hits} hits");
}

#[test]
fn a_ray_below_the_surface_hits_the_cut_side_that_faces_it() {
    let field = baked(&scene("", LAND));
    let rays = Rays::new(&field);
    let lowest = f64::from(field.lowest);
    for (start, direction, axis) in [
        (dvec2(-2.0, 0.3), DVec3::X, 0),
        (dvec2(3.0, 0.6), DVec3::NEG_X, 0),
        (dvec2(0.4, -2.0), DVec3::Y, 1),
        (dvec2(0.7, 3.0), DVec3::NEG_Y, 1),
    ] {
        let cast_at = |height: f64| rays.cast(&Ray { origin: start.extend(height), direction, farthest: 9.0 }, 1e-4);
        let hit = cast_at(lowest - BASE_DEPTH / 2.0).unwrap();
        assert_eq!(hit.side, Some(axis));
        assert_close(hit.distance, 2.0, 1e-9);
        assert!(cast_at(lowest - 2.0 * BASE_DEPTH).is_none() && cast_at(field.highest() + 0.01).is_none());

        // Just above the land's edge, a ray enters the box and can only hit the surface.
        let edge = (start + 2.0 * direction.truncate()) * field.cells_per_width();
        assert!(cast_at(field.height(edge) + 1e-3).is_none_or(|hit| hit.side.is_none() && hit.distance > 2.0));
    }
}

#[test]
fn only_a_land_that_ends_shows_brown_sides() {
    let brown_pixels = |tiles: bool| {
        let settings = format!(
            "{LAND} noise.tile={tiles} terrain.water=false terrain.haze=0 terrain.elevation=20 color.palette=['#00ff00']"
        );
        let is_brown = |&&[red, green, blue, _]: &&[u8; 4]| red > green && green > blue && red < 160;
        pixels(&scene("", &settings)).iter().filter(is_brown).count()
    };
    assert!(brown_pixels(false) > 100, "{}", brown_pixels(false));
    assert_eq!(brown_pixels(true), 0);
}

#[test]
fn an_edit_bakes_only_what_it_changes() {
    let snow = "layers.snow.kind=below layers.snow.blend=paint layers.snow.mask=slope layers.snow.amount=0.5";
    let paint = |renderer: &mut Renderer, scene: &Scene| {
        let size = scene.canvas.size();
        renderer.picture(&Plan::of(scene), size, size.full_region(), Alpha::Straight, &|| false)
    };
    for more in [String::new(), format!("erosion.amount=0.3 erosion.grid=33 {snow}")] {
        let before = scene("", &format!("{LAND} {more}"));
        for (key, value, bakes_heights, bakes_colors) in [
            ("terrain.heading", "77", false, false),
            ("terrain.lens", "20", false, false),
            ("terrain.sun_height", "9", false, false),
            ("terrain.haze", "3", false, false),
            ("terrain.water_color", "#ff0000", false, false),
            ("view.step", "50", false, false),
            ("color.palette", "magma", false, true),
            ("color.bands", "3", false, true),
            ("layers.snow.amount", "1", false, true),
            ("noise.seed", "5", true, true),
            ("noise.tile", "true", true, true),
            ("view.time", "0.4", true, true),
            ("erosion.amount", "0.2", true, true),
            ("terrain.height", "300", true, true),
        ] {
            if key.starts_with("layers") && more.is_empty() {
                continue;
            }
            let after = with(before.clone(), key, value);
            let mut renderer = Renderer::caching_values();
            paint(&mut renderer, &before);
            // The node is marked, and whatever is baked again loses its mark.
            let node = &mut renderer.height_field().nodes[0];
            let original = *node;
            node.height += 1e-3;
            node.color[..3].copy_from_slice(&[1, 2, 3]);
            let marked = *node;
            let size = after.canvas.size();
            renderer.bake(&Plan::of(&after), size, &|| false);
            let node = &mut renderer.height_field().nodes[0];
            let was_baked = (node.height != marked.height, node.color[..3] != marked.color[..3]);
            assert_eq!(was_baked, (bakes_heights, bakes_colors), "{key}");

            if !bakes_heights {
                node.height = original.height;
            }
            if !bakes_colors {
                node.color = original.color;
            }
            assert!(paint(&mut renderer, &after) == paint(&mut Renderer::default(), &after), "{key}");
        }
    }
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

#[test]
fn an_exact_frame_does_not_depend_on_a_larger_one_before_it() {
    let plan = Plan::of(&scene("", LAND));
    let paint = |renderer: &mut Renderer, plan: &Plan, width: usize| {
        let size = crate::base::geometry::Size::new(width, 20);
        renderer.picture(plan, size, size.full_region(), Alpha::Straight, &|| false)
    };
    let mut renderer = Renderer::caching_values();
    paint(&mut renderer, &plan, 600);
    paint(&mut renderer, &plan.clone().draft(), 100);
    assert!(renderer.has_drafts());
    assert!(paint(&mut renderer, &plan, 100) == paint(&mut Renderer::default(), &plan, 100) && !renderer.has_drafts());
}

#[test]
fn the_renderer_lets_go_of_a_land_that_its_picture_no_longer_needs() {
    let mut renderer = Renderer::caching_values();
    let size = crate::base::geometry::Size::new(8, 8);
    for (settings, has_land) in [("erosion.amount=0.3 erosion.grid=17", true), ("", false)] {
        renderer.bake(&Plan::of(&scene("", settings)), size, &|| false);
        assert_eq!(renderer.land().is_some(), has_land);
    }
}
