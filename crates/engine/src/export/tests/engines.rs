//! Tests of the maps and meshes for game engines.

use std::collections::HashMap;

use glam::{Vec3, vec3};
use image::DynamicImage;
use tempfile::TempDir;

use super::{exported, names_in};
use crate::{
    base::progress::Progress,
    export::{writers::mesh::Mesh, *},
    sampling::values_of,
    scene::Scene,
    testing::{assert_close, scene, with},
};

const LAND: &str = "canvas.width=65 canvas.height=65 export.sampling=vertices erosion.grid=65 canvas.samples=1";

/// Exports into a new folder, and returns that folder and the report.
pub(super) fn written(scene: &Scene, name: &str) -> (TempDir, Report) {
    let folder = TempDir::new().unwrap();
    let report = Export::new(scene, folder.path().join(name)).unwrap().run(&Progress::default()).unwrap();
    (folder, report)
}

pub(super) fn opened(folder: &TempDir, name: &str) -> DynamicImage {
    image::open(folder.path().join(name)).unwrap()
}

pub(super) fn picture(scene: &Scene) -> DynamicImage {
    image::load_from_memory(&exported(scene, "a.png").0).unwrap()
}

fn values(scene: &Scene, map: &str) -> Vec<f32> {
    values_of(&with(scene.clone(), "export.map", map)).unwrap()
}

#[test]
fn a_terrain_set_has_normals_that_follow_from_its_meters_and_weights_that_sum_to_255() {
    let set = "export.maps=[\"height\",\"normal\",\"albedo\",\"splat\"] export.deep=true";
    let alps = scene("alps", &format!("{LAND} {set} terrain.width=6400 terrain.height=2000 terrain.sea_level=-0.5"));
    let (folder, report) = written(&alps, "a.png");
    assert_eq!(names_in(&folder), ["a-albedo.png", "a-height.png", "a-normal.png", "a-splat.png"]);
    let expected = [
        "The land is 6400 × 6400 m, and its heights run from 0 to 2000 m, with the sea at 500 m",
        "Unreal: Scale X 10000, Y 10000, Z 390.625",
        "Unity needs .raw; Godot needs .exr",
        "Godot: import a splat map with Fix Alpha Border off, or it changes the weights",
    ];
    assert_eq!(report.notes, expected);
    let settings_for = |extension| terrain_numbers(&with(alps.clone(), "export.unit", "fraction"), extension).remove(1);
    assert_eq!(settings_for("raw"), "Unity: Terrain Width 6400, Length 6400, Height 2000, and Flip Vertically");
    assert_eq!(settings_for("exr"), "Godot: vertices 100 m apart, and heights times 2000");
    assert_eq!(settings_for("tif"), "Unity needs .raw; Unreal needs .png or .r16; Godot needs .exr");

    let heights = opened(&folder, "a-height.png").into_luma16();
    let meters = |x, y| f32::from(heights[(x, y)][0]) / 65_535.0 * 2000.0;
    let DynamicImage::ImageRgb16(normals) = opened(&folder, "a-normal.png") else { panic!("it has 16 bits") };
    for (x, y) in (1..64).flat_map(|y| (1..64).map(move |x| (x, y))) {
        let expected =
            vec3(meters(x - 1, y) - meters(x + 1, y), meters(x, y + 1) - meters(x, y - 1), 200.0).normalize();
        assert!((Vec3::from(normals[(x, y)].0.map(f32::from)) / 32_767.5 - 1.0).abs_diff_eq(expected, 1e-3));
    }
    let weights = opened(&folder, "a-splat.png").into_rgba8();
    assert!(weights.pixels().all(|pixel| pixel.0.map(u32::from).iter().sum::<u32>() == 255));
    assert!([0, 2].iter().all(|&channel| weights.pixels().any(|pixel| pixel[channel] > 200)));

    let relit = written(&with(alps, "terrain.sun_from", 100), "a.png").0;
    assert!(opened(&relit, "a-albedo.png") == opened(&folder, "a-albedo.png"));
}

#[test]
fn tiles_are_parts_of_one_eroded_land_and_share_their_borders() {
    for map in ["height", "normal"] {
        let full = scene("volcanic-island", &format!("{LAND} export.map={map}"));
        let cut = scene("volcanic-island", &format!("{LAND} export.map={map} canvas.width=33 canvas.height=33"));
        let folder = written(&with(cut, "export.tiles", "[2,2]"), "a.png").0;
        let full = picture(&full);
        for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let name = format!("a_x{x}_y{y}.png");
            assert!(opened(&folder, &name) == full.crop_imm(32 * x, 32 * y, 33, 33), "{map} {name}");
            assert!(picture(&Scene::open(folder.path().join(&name)).unwrap()) == opened(&folder, &name));
        }
    }
}

#[test]
fn channels_are_linear_and_undithered() {
    let land = scene("", &format!("{LAND} layers.roughness.kind=noise layers.roughness.blend=none"));
    let level = |value: f32| f64::from(value + 1.0) * 127.5;
    let packed = with(
        with(land.clone(), "export.channels", r#"["height","slope","0.2","roughness"]"#),
        "export.map",
        "channels",
    );
    let [packed, material] =
        [packed, with(land.clone(), "export.map", "orm")].map(|scene| picture(&scene).into_rgba8());
    let [heights, slopes, shade, roughness] =
        ["height", "slope", "occlusion", "roughness"].map(|map| values(&land, map));
    for (index, (packed, material)) in packed.pixels().zip(material.pixels()).enumerate() {
        let expected = [level(heights[index]), level(slopes[index]), 51.0, level(roughness[index])];
        packed.0.into_iter().zip(expected).for_each(|(actual, expected)| assert_close(actual, expected, 0.501));
        let expected = [level(shade[index]), level(roughness[index]), 0.0];
        material.0.into_iter().zip(expected).for_each(|(actual, expected)| assert_close(actual, expected, 0.501));
    }
}

#[test]
fn a_flow_map_holds_the_velocity_with_either_green() {
    let windy = "mode=flow canvas.width=8 canvas.height=8 export.map=flow flow.turns=0 forces.0.kind=wind \
                 forces.0.radius=100000";
    let first = |more: &str| picture(&scene("", &format!("{windy} {more}"))).into_rgb8()[(3, 3)].0;
    // The noise blows to the right at 1, and the wind downward at 2.
    let [right, down] = [1.0, 2.0].map(|part| 127.5 * part / 5f64.sqrt());
    for (green, upward) in [("opengl", -down), ("directx", down)] {
        let pixel = first(&format!("forces.0.angle=90 export.normals={green}"));
        pixel
            .into_iter()
            .zip([127.5 + right, 127.5 + upward, 0.0])
            .for_each(|(actual, expected)| assert_close(actual, expected, 0.6));
    }
}

#[test]
fn floats_come_as_meters_or_from_0_to_1() {
    let land = scene("terrain", &format!("{LAND} export.map=height terrain.height=900 export.range=[-0.8,0.8]"));
    let floats = |unit: &str| {
        let bytes = exported(&with(land.clone(), "export.unit", unit), "a.npy").0;
        bytes[bytes.len() - 4 * 65 * 65..]
            .as_chunks()
            .0
            .iter()
            .map(|&word| f32::from_le_bytes(word))
            .collect::<Vec<_>>()
    };
    for ((value, meters), share) in values(&land, "height").into_iter().zip(floats("meters")).zip(floats("fraction")) {
        assert_close(meters, (f64::from(value) + 0.8) * 450.0, 1e-3);
        assert_close(share, (f64::from(value) + 0.8) / 1.6, 1e-6);
    }
}

#[test]
fn a_volume_tiles_along_all_three_axes() {
    const SIDE: usize = 32;
    let mut volume = scene("", "noise.octaves=2 view.span=3 export.map=height");
    parts::make_volume(&mut volume, SIDE).unwrap();
    let folder = TempDir::new().unwrap();
    let report = Export::animation(&volume, folder.path().join("a.npy")).unwrap().run(&Progress::default()).unwrap();
    let bytes = std::fs::read(&report.files[0]).unwrap();
    assert!(String::from_utf8_lossy(&bytes[..128]).contains("(32, 32, 32"));
    let values = bytes[bytes.len() - 4 * SIDE.pow(3)..].as_chunks().0;
    for stride in [1, SIDE, SIDE * SIDE] {
        let change = |from: usize, to: usize| -> f32 {
            let starts = (0..SIDE.pow(3)).filter(|index| (index / stride).is_multiple_of(SIDE));
            let at = |index: usize| f32::from_le_bytes(values[index]);
            starts.map(|start| (at(start + from * stride) - at(start + to * stride)).abs()).sum()
        };
        assert!(change(SIDE - 1, 0) < 1.5 * change(0, 1) && change(0, 5) > 2.0 * change(0, 1), "{stride}");
    }
}

#[test]
fn the_numbers_for_an_engine_follow_the_files_unit_and_its_sampling() {
    let land = format!("{LAND} export.map=height terrain.width=6400 terrain.height=2000");
    for (unit, factor) in [("values", 1000), ("fraction", 2000), ("meters", 1)] {
        let notes = written(&scene("alps", &format!("{land} export.unit={unit}")), "a.exr").1.notes;
        assert_eq!(notes[1], format!("Godot: vertices 100 m apart, and heights times {factor}"));
    }
    let pixels = scene("alps", &format!("{land} terrain.width=6500 export.sampling=pixels"));
    assert_eq!(
        written(&pixels, "a.raw").1.notes[1],
        "Unity: Terrain Width 6400, Length 6400, Height 2000, and Flip Vertically"
    );
}

#[test]
fn cube_faces_meet_as_opengl_has_them_and_a_sea_can_be_flat() {
    let planet = scene("earth", &format!("{LAND} export.map=height export.faces=true export.flat_sea=true"));
    let planet = crate::testing::with_track(planet, "planet.facing", "[[0,[10,20]],[100,[50,0]]]");
    let (folder, report) = written(&planet, "a.png");
    let face = |name: &str| opened(&folder, &format!("a-{name}.png")).into_luma16();
    let [px, nx, py, ny, pz, nz] = ["px", "nx", "py", "ny", "pz", "nz"].map(face);
    for along in 0..65 {
        let sides = [(&pz, &px), (&px, &nz), (&nz, &nx), (&nx, &pz)].map(|(a, b)| (a[(64, along)], b[(0, along)]));
        let poles = [(py[(along, 64)], pz[(along, 0)]), (ny[(along, 0)], pz[(along, 64)])];
        assert!(sides.iter().chain(&poles).all(|(a, b)| a[0].abs_diff(b[0]) <= 2));
    }
    let sea: f64 = report.notes[0].split(' ').nth(6).unwrap().parse().unwrap();
    assert_close(*px.iter().min().unwrap(), sea * 65_535.0, 1.0);
}

#[test]
fn a_printed_land_and_a_planet_are_closed() {
    for preset in ["volcanic-island", "moon"] {
        let bytes = exported(&scene(preset, LAND), "a.stl").0;
        let mut edges = HashMap::new();
        for triangle in bytes[84..].chunks(50) {
            let corner = |number: usize| &triangle[12 + 12 * (number % 3)..][..12];
            (0..3).for_each(|number| *edges.entry((corner(number), corner(number + 1))).or_insert(0) += 1);
        }
        assert!(edges.iter().all(|(&(from, to), &count)| count == 1 && edges.contains_key(&(to, from))), "{preset}");
    }
    let mesh = Mesh::of(&scene("volcanic-island", LAND), true, &|| false);
    assert_eq!([mesh.positions.len(), mesh.colors.len(), mesh.triangles.len()], [65 * 65, 65 * 65, 2 * 64 * 64]);
    assert_close(mesh.positions[64].x - mesh.positions[0].x, 9000.0, 1e-3);
}
