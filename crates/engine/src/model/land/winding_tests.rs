//! Tests of winding rivers, of lakes, and of the keys that direct erosion.

use glam::{DVec2, dvec2};

use crate::{
    sampling::{Sampler, values_of},
    testing::{assert_close, pixels, scene},
};

const WINDING: &str = "erosion.amount=0.6 erosion.routing=winding";
/// A cone that fills the picture, on level ground.
const CONE: &str = "layers.cone.kind=ellipse layers.cone.blend=mix layers.cone.size=[20,20] layers.cone.soft=1800 \
    layers.cone.curve=[[-1,0],[0,1.6]]";
const HILLS: &str = "view.span=5 noise.stagger=true noise.octaves=5";
const PAD: &str = "layers.where.kind=box layers.where.blend=none layers.where.size=[300,300] layers.where.soft=10 \
    layers.pad.kind=below layers.pad.blend=mix layers.pad.mask=where layers.pad.curve=[[0,0.3]]";

/// Returns a map of a square land, with one value for each node of its grid.
fn map(preset: &str, side: usize, settings: &str) -> Vec<f32> {
    let size = format!("canvas.width={side} canvas.height={side} erosion.grid={side} export.sampling=vertices");
    values_of(&scene(preset, &format!("{size} canvas.samples=1 {settings}"))).unwrap()
}

fn change(preset: &str, side: usize, settings: &str) -> Vec<f32> {
    let before = map(preset, side, &format!("{settings} erosion.amount=0"));
    map(preset, side, settings).iter().zip(before).map(|(after, before)| after - before).collect()
}

/// Returns the weighted means of cos 4θ and cos 8θ, where θ is the orientation of a map's structure tensor.
fn directions(values: &[f32]) -> [f64; 2] {
    let side = values.len().isqrt();
    let at = |x: usize, y: usize| f64::from(values[y * side + x]);
    // Scharr's differences have next to no direction of their own.
    let gradient = |x: usize, y: usize| {
        let taps = [(0, 3.0), (1, 10.0), (2, 3.0)].into_iter();
        taps.map(|(tap, weight)| {
            dvec2(at(x + 1, y + tap - 1) - at(x - 1, y + tap - 1), at(x + tap - 1, y + 1) - at(x + tap - 1, y - 1))
                * weight
        })
        .sum::<DVec2>()
    };
    let (mut sums, mut total) = ([0.0; 2], 0.0);
    // A square has more of a cone along its diagonals, so only a disc is measured.
    let is_in_disc =
        |&(x, y): &(usize, usize)| x.abs_diff(side / 2).pow(2) + y.abs_diff(side / 2).pow(2) < (side / 2 - 12).pow(2);
    for (x, y) in (0..side).step_by(2).flat_map(|y| (0..side).step_by(2).map(move |x| (x, y))).filter(is_in_disc) {
        let doubled = |index: usize| {
            let offset = dvec2((index % 9) as f64, (index / 9) as f64) - 4.0;
            let gradient = gradient(x + index % 9 - 4, y + index / 9 - 4);
            gradient.rotate(gradient) * (-offset.length_squared() / 8.0).exp()
        };
        let tensor: DVec2 = (0..81).map(doubled).sum();
        total += tensor.length();
        sums[0] += tensor.length() * (2.0 * tensor.to_angle()).cos();
        sums[1] += tensor.length() * (4.0 * tensor.to_angle()).cos();
    }
    sums.map(|sum| sum / total)
}

#[test]
fn winding_valleys_show_no_direction_of_the_grid() {
    for (preset, side, settings) in
        [("", 513, format!("{CONE} erosion.amount=0.6")), ("volcanic-island", 1025, String::new())]
    {
        let [steepest, winding] = ["steepest", "winding"]
            .map(|routing| directions(&change(preset, side, &format!("{settings} erosion.routing={routing}"))));
        println!("{preset} {steepest:.3?} {winding:.3?}");
        assert!(steepest[1] > 0.15 && winding.iter().all(|mean| mean.abs() < 0.06));
    }
}

#[test]
fn a_small_amount_makes_a_small_change() {
    let largest = |amount: f64| {
        let settings = format!("{HILLS} {WINDING} noise.fractal=ridged erosion.amount={amount}");
        change("", 257, &settings).into_iter().map(f32::abs).fold(0.0, f32::max)
    };
    assert!(largest(0.01) < 0.01 && largest(0.001) < 0.001 && largest(0.6) > 0.1);
}

#[test]
fn lakes_are_level_and_deepen_with_their_key() {
    let with_lakes =
        |lakes: f64, name: &str| map("", 257, &format!("{HILLS} {WINDING} erosion.lakes={lakes} export.map={name}"));
    let depths = |lakes| with_lakes(lakes, "lake").into_iter().map(|value| 0.004 * (1.0 + value) / (1.0 - value));
    let [none, some, all] = [0.0, 0.4, 1.0].map(|lakes| depths(lakes).sum::<f32>());
    assert!(none == 0.0 && some > 1.0 && all > 1.5 * some, "{none} {some} {all}");
    let nodes: Vec<_> = depths(1.0).zip(with_lakes(1.0, "height")).collect();
    for [(depth, bed), (next_depth, next_bed)] in nodes.chunks(257).flat_map(<[_]>::array_windows).copied() {
        if depth > 1e-3 && next_depth > 1e-3 {
            assert_close(bed + depth, (next_bed + next_depth).into(), 1e-3);
        }
    }
}

#[test]
fn a_map_of_lakes_says_so_if_the_land_has_none() {
    let warnings =
        |settings: &str| scene("", &format!("{HILLS} {WINDING} export.map=lake {settings}")).unused_settings();
    assert!(warnings("erosion.lakes=0").iter().any(|warning| warning.contains("has no lakes")));
    assert_eq!(warnings("erosion.lakes=0.5"), [""; 0]);
}

#[test]
fn a_terrain_draws_its_lakes_in_the_color_of_water() {
    let reds = |lakes: f64| {
        let view = "mode=terrain canvas.width=96 canvas.height=96 terrain.overhead=true terrain.water=false \
            terrain.water_color=#ff0000 terrain.clarity=1 erosion.grid=129";
        let picture = pixels(&scene("", &format!("{HILLS} {WINDING} {view} erosion.lakes={lakes}")));
        picture.iter().filter(|[red, green, ..]| *red / 2 > *green).count()
    };
    assert!(reds(0.0) == 0 && reds(1.0) > 200);
}

#[test]
fn rivers_drop_fans_at_the_foot_of_a_hill_and_wear_is_what_they_took() {
    let hill = format!(
        "{WINDING} layers.hill.kind=ellipse layers.hill.blend=mix layers.hill.size=[400,400] layers.hill.soft=200"
    );
    let thickness = |name: &str, usual: f32| -> Vec<f32> {
        let values = map("", 257, &format!("{hill} layers.hill.curve=[[-1,0],[1,0.5]] export.map={name}"));
        values.into_iter().map(|value| usual * (1.0 + value) / (1.0 - value)).collect()
    };
    let (sediment, wear) = (thickness("sediment", 0.004), thickness("wear", 0.04));
    let change = change("", 257, &format!("{hill} layers.hill.curve=[[-1,0],[1,0.5]]"));
    let ring_mean = |values: &[f32], radii: std::ops::Range<f64>| {
        let radius =
            |index: usize| dvec2((index % 257) as f64, (index / 257) as f64).distance(DVec2::splat(128.0)) / 256.0;
        let ring: Vec<f32> =
            (0..values.len()).filter(|&index| radii.contains(&radius(index))).map(|index| values[index]).collect();
        ring.iter().sum::<f32>() / ring.len() as f32
    };
    let [slope, foot, plain] = [0.15..0.22, 0.29..0.32, 0.45..0.5].map(|radii| ring_mean(&sediment, radii));
    assert!(foot > 0.002 && foot > 3.0 * slope.max(plain), "{slope} {foot} {plain}");
    for index in (0..change.len()).step_by(31) {
        assert_close(sediment[index] - wear[index], change[index].into(), 1e-3);
    }
}

#[test]
fn a_river_is_wider_where_it_drains_more() {
    let nodes = super::Nodes::new(512, 1.0, [false; 2]);
    let valley =
        super::Heightmap::from_fn(nodes, |column, row| (column as f32 - 256.0).abs() * 0.01 + row as f32 * 0.001);
    let drained = super::drainage(&super::Mesh::new(nodes, false), &valley, -9.0, super::Routing::Winding, &|| false);
    let width = |row: isize| drained.row(row).iter().filter(|&&value| value > 0.2).count();
    assert!(width(470) >= 1 && width(20) > 2 * width(470), "{} {}", width(470), width(20));
}

#[test]
fn winding_land_tiles() {
    for name in ["height", "drainage", "lake", "sediment"] {
        let values = map("", 257, &format!("{HILLS} {WINDING} erosion.lakes=0.5 noise.tile=true export.map={name}"));
        for along in 0..257 {
            assert_close(values[along], values[256 * 257 + along].into(), 1e-3);
            assert_close(values[257 * along], values[257 * along + 256].into(), 1e-3);
        }
    }
}

#[test]
fn a_planets_poles_are_eroded_as_its_equator_is() {
    let planet =
        format!("mode=planet planet.stretch=3 planet.sea_level=-0.25 noise.stagger=true terrain.height=300 {WINDING}");
    let [before, after] =
        ["erosion.amount=0", ""].map(|more| Sampler::new(&scene("", &format!("{planet} {more}"))).unwrap());
    let change = |latitude: f64, longitude: f64| {
        let point = (DVec2::from_angle(longitude) * latitude.cos()).extend(latitude.sin()) * 3.0;
        after.at(point.x, point.y, point.z) - before.at(point.x, point.y, point.z)
    };
    for pole in [-1.0, 1.0].map(|side| side * (std::f64::consts::FRAC_PI_2 - 1e-9)) {
        for longitude in 1..6 {
            assert_close(change(pole, longitude.into()), change(pole, 0.0), 1e-5);
        }
    }
    // Valleys that run to a pole like a star would make the land rougher from east to west than from north to south.
    let roughness = |degrees: f64| {
        let steps = (0..4000).map(|index| {
            let [a, b, c] = crate::base::hash::even_point(index);
            let (latitude, longitude) = ((degrees + 16.0 * (a - 0.5)).to_radians().copysign(c - 0.5), 6.3 * b);
            let [east, north] = [(latitude, longitude + 0.01 / latitude.cos()), (latitude + 0.01, longitude)];
            (dvec2(change(east.0, east.1), change(north.0, north.1)) - change(latitude, longitude)).abs()
        });
        steps.sum::<DVec2>()
    };
    let [polar, equatorial] = [80.0, 8.0].map(roughness);
    assert!((0.7..1.4).contains(&(polar.x / polar.y)), "{polar}");
    assert!((0.5..2.0).contains(&(polar.length() / equatorial.length())), "{polar} {equatorial}");
}

#[test]
fn a_pad_stays_level_behind_a_mask_or_after_the_erosion() {
    let spared = "layers.rest.kind=box layers.rest.blend=none layers.rest.size=[330,330] layers.rest.invert=true";
    for routing in ["steepest", "winding"] {
        let pad = |keys: &str| {
            let heights =
                map("", 129, &format!("{HILLS} {PAD} {spared} erosion.amount=1 erosion.routing={routing} {keys}"));
            let inside = (48..81).flat_map(|row| 129 * row + 48..129 * row + 81);
            (inside.map(|index| (heights[index] - 0.3).abs()).fold(0.0, f32::max), heights[129 * 20..][..129].to_vec())
        };
        let (_, uneroded) = pad("erosion.amount=0");
        assert!(pad("").0 > 0.02);
        for keys in ["erosion.mask=rest", "erosion.before=pad"] {
            let (unevenness, outside) = pad(keys);
            assert!(unevenness < 1e-6 && outside != uneroded, "{keys}: {unevenness}");
        }
    }
}

#[test]
fn later_layers_read_the_eroded_slope_and_paint_reads_the_finished_one() {
    let later = format!("{HILLS} {WINDING} {PAD} erosion.before=pad");
    assert_close(map("", 129, &format!("{later} export.map=slope"))[64 * 129 + 64], -1.0, 1e-5);
    let bumps = "layers.bumps.kind=below layers.bumps.curve=[[0,0.5]] layers.bumps.mask=slope";
    let eroded_slope = map("", 129, &format!("{HILLS} {WINDING} export.map=slope"));
    let [plain, bumpy] = ["", bumps].map(|more| map("", 129, &format!("{later} {more}")));
    for index in (0..plain.len()).step_by(53) {
        let share = f64::from(eroded_slope[index]) / 2.0 + 0.5;
        assert_close(bumpy[index] - plain[index], 0.5 * share * share * (3.0 - 2.0 * share), 1e-3);
    }
}

#[test]
fn a_layer_wins_over_a_map_of_its_name_and_bad_names_are_refused() {
    let own = Sampler::of_layer(&scene("", "layers.lake.kind=box layers.lake.blend=none"), "lake").unwrap();
    assert_close(own.at(0.0, 0.0, 0.0), 1.0, 0.0);
    for (mask, before, cause) in
        [("x", "", "names no layer"), ("", "noise", "no layer above"), ("pad", "pad", "beneath")]
    {
        let mut scene = scene("", PAD);
        (scene.erosion.mask, scene.erosion.before) = (mask.into(), before.into());
        assert!(scene.check().unwrap_err().to_string().contains(cause));
    }
}
