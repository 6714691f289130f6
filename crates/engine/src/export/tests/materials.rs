//! Tests of the maps that an engine paints a land with, and of their place on a mesh.

use glam::{DVec3, Vec3, dvec3};

use super::engines::{opened, picture, written};
use crate::{
    export::writers::mesh::{Material, Mesh},
    sampling::Sampler,
    scene::Scene,
    testing::{assert_close, scene, with},
};

/// Returns a scene in which each of several boxes covers everything with half its opacity.
fn half_coats(count: usize) -> Scene {
    let coat = |number| {
        ["kind=box", "blend=paint", "amount=0.5", "size=[5000,5000]"]
            .map(|setting| format!("layers.coat{number}.{setting} "))
    };
    scene("", &format!("canvas.width=4 canvas.height=4 {}", (0..count).flat_map(coat).collect::<String>()))
}

#[test]
fn the_weights_of_a_set_of_splat_maps_sum_to_255() {
    let (folder, report) = written(&with(half_coats(6), "export.maps", "splat,splat2"), "a.png");
    let weights = ["a-splat.png", "a-splat2.png"].map(|name| opened(&folder, name).into_rgba8()[(1, 1)].0).concat();
    // Each coat takes half of what is there, so the ground and the first coat are left with a 64th each.
    for (weight, share) in weights.iter().zip([1, 1, 2, 4, 8, 16, 32, 0]) {
        assert_close(*weight, 255.0 * f64::from(share) / 64.0, 1.0);
    }
    assert!(report.warnings.is_empty() && weights.iter().map(|&weight| u32::from(weight)).sum::<u32>() == 255);
    let first_again = picture(&Scene::open(folder.path().join("a-splat.png")).unwrap());
    assert_eq!(first_again, opened(&folder, "a-splat.png"));

    let (folder, report) = written(&with(half_coats(6), "export.map", "splat"), "a.png");
    assert_close(opened(&folder, "a.png").into_rgba8()[(1, 1)][3], 255.0 * 60.0 / 64.0, 1.0);
    assert!(report.warnings[0].contains("the top 4 share") && report.warnings[0].contains("splat,splat2 keeps"));
}

#[test]
fn a_layer_may_have_the_name_of_a_newer_map() {
    for name in ["ground", "splat2"] {
        let scene = with(with(half_coats(1), "layers.0.name", name), "export.map", name);
        assert_eq!(picture(&scene).as_luma16().unwrap()[(1, 1)][0], 65_535);
        assert_eq!(scene.get("export.map").unwrap(), format!("\"{name}\""));
    }
}

#[test]
fn clouds_and_the_ground_beneath_them_can_be_exported_apart() {
    for view in ["mode=texture", "mode=planet planet.projection=equirectangular"] {
        let bare = scene("", &format!("canvas.width=32 canvas.height=16 color.dither=false {view}"));
        let mut cloudy = bare.clone();
        for (key, value) in
            [("kind", "noise"), ("blend", "paint"), ("above", "true"), ("palette", "#ff8000"), ("amount", "0.4")]
        {
            cloudy = with(cloudy, &format!("layers.clouds.{key}"), value);
        }
        let map = |scene: &Scene, name| picture(&with(scene.clone(), "export.map", name));
        assert!(map(&cloudy, "ground") == map(&bare, "albedo") && map(&cloudy, "albedo") != map(&bare, "albedo"));
        assert!(
            map(&cloudy, "clouds-paint").into_rgba8().pixels().all(|pixel| pixel.0 == [255, 128, 0, 102]),
            "{view}"
        );
    }
}

#[test]
fn the_range_of_a_sets_heights_leaves_its_other_maps_alone() {
    let land = scene("", "mode=terrain canvas.width=33 canvas.height=33 erosion.grid=33");
    let (folder, _) =
        written(&with(with(land.clone(), "export.range", "[-0.2,0.3]"), "export.maps", "height,slope"), "a.png");
    assert_eq!(opened(&folder, "a-slope.png"), picture(&with(land.clone(), "export.map", "slope")));

    let tiles = with(with(land, "export.tiles", "[2,1]"), "export.map", "height");
    assert!(written(&tiles, "a.png").1.warnings[0].starts_with("export.sampling is \"pixels\""));
    assert!(written(&with(tiles, "export.sampling", "vertices"), "a.png").1.warnings.is_empty());
}

#[test]
fn the_normals_of_a_cubes_top_and_bottom_follow_the_faces_own_axes() {
    let planet = scene("", "mode=planet noise.octaves=1 planet.stretch=1.3 canvas.width=129 canvas.height=129");
    let (folder, _) = written(&with(with(planet.clone(), "export.faces", true), "export.map", "normal"), "a.png");
    let sampler = Sampler::new(&planet).unwrap();
    // In noise space z is north, and x points at the longitude 0.
    for (name, forward, up) in
        [("a-py.png", DVec3::Z, -DVec3::X), ("a-ny.png", -DVec3::Z, DVec3::X), ("a-pz.png", DVec3::X, DVec3::Z)]
    {
        let normals = opened(&folder, name).into_rgb8();
        for (column, row) in [(64, 64), (20, 100), (110, 30), (64, 120)] {
            let [x, y] = [column, row].map(|index| (f64::from(index) - 64.0) / 64.5);
            let point = (forward + x * DVec3::Y - y * up).normalize();
            let upward = up.reject_from(point).normalize();
            let height = |point: DVec3| sampler.at(point.x, point.y, point.z);
            let slope = |along: DVec3| (height(1.3 * point + 1e-4 * along) - height(1.3 * point - 1e-4 * along)) / 2e-4;
            let expected = dvec3(-slope(upward.cross(point)), -slope(upward), 1.0).normalize();
            let found = DVec3::from(normals[(column, row)].0.map(f64::from)) / 127.5 - 1.0;
            assert!(found.abs_diff_eq(expected, 0.02), "{name} {column} {row}: {found} {expected}");
        }
    }
}

#[test]
fn a_meshs_normal_map_gives_the_normals_of_its_triangles() {
    for view in ["mode=terrain terrain.height=900", "mode=planet export.strength=0.5"] {
        let scene = scene("", &format!("noise.octaves=1 canvas.width=257 canvas.height=129 export.texture=512 {view}"));
        let mesh = Mesh::of(&scene, false, &|| false);
        let map = image::load_from_memory(&Material::of(&scene, &|| false).unwrap().normals).unwrap().into_rgb8();
        let uvs = mesh.uvs();
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| uvs[corner as usize].x);
            assert!(a.max(b).max(c) - a.min(b).min(c) < 0.005, "a triangle crosses the seam");
        }
        for (uv, normal) in uvs.iter().zip(mesh.normals()).filter(|(uv, _)| (0.05..0.95).contains(&uv.y)) {
            let texel = image::imageops::sample_bilinear(&map, uv.x, uv.y).unwrap();
            let local = Vec3::from(texel.0.map(f32::from)) / 127.5 - 1.0;
            let [up, tangent] = mesh.up_and_tangent(*uv);
            let found = local.x * tangent + local.y * up.cross(tangent) + local.z * up;
            assert!(found.abs_diff_eq(normal, 0.04), "{view} {uv}: {found} {normal}");
        }
    }
}
