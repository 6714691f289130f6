//! Compares the preview with the engine's exact frames. `.ci/run` asks for these tests.
#![cfg(target_os = "linux")]

mod headless;

use glutin::context::ContextApi;
use noisefield_engine::{
    plan::Plan,
    render::TerrainView,
    scene::Scene,
    testing::{pixels, rms_distance, scene, with},
};
use noisefield_terrain_gl::{Preview, Quality};

use headless::{Headless, view_of};

const SIZE: &str = "mode=terrain canvas.width=960 canvas.height=540 canvas.samples=2 erosion.grid=129";

/// Returns the RMS distance of a view's preview from a scene's exact frame.
fn distance(card: &Headless, preview: &mut Preview, view: &TerrainView, scene: &Scene) -> f64 {
    rms_distance(&preview.pixels(&card.gl, view, Quality::FULL, card.target).unwrap(), &pixels(scene))
}

#[test]
#[ignore = "needs EGL"]
fn the_preview_is_within_six_levels_of_the_exact_frame_in_both_dialects() {
    for api in [ContextApi::OpenGl(None), ContextApi::Gles(None)] {
        let card = Headless::new(api);
        let mut preview = Preview::new(&card.gl).unwrap();
        for (preset, settings) in [
            ("alps", ""),
            ("canyon", "terrain.look_at=[-40.3,77.1] terrain.heading=-130 terrain.sun_height=8"),
            ("volcanic-island", ""),
            ("volcanic-island", "terrain.elevation=90 terrain.lens=8 terrain.distance=9 terrain.sun_height=90"),
            ("flyover", "terrain.lens=110 terrain.haze=0.2"),
            ("", "terrain.wireframe=12 terrain.water=false noise.octaves=3 terrain.heading=45"),
            ("", "terrain.water=false noise.octaves=3 terrain.heading=-135 terrain.elevation=8"),
            ("", "noise.octaves=3 terrain.distance=0.05 terrain.elevation=2 terrain.sea_level=-0.3"),
            ("", "noise.octaves=3 canvas.width=300 terrain.distance=3 terrain.sea_level=0.9"),
        ] {
            let scene = scene(preset, &format!("{SIZE} {settings}"));
            let distance = distance(&card, &mut preview, &view_of(&scene), &scene);
            println!("{distance:.1}: {preset} {settings}");
            assert!(distance < 6.0, "{distance}: {preset} {settings}");
        }
    }
}

#[test]
#[ignore = "needs EGL"]
fn the_same_maps_serve_another_camera_light_and_time() {
    let card = Headless::new(ContextApi::OpenGl(None));
    let mut preview = Preview::new(&card.gl).unwrap();
    let first = scene("flyover", SIZE);
    let first_view = view_of(&first);
    for (key, value) in [
        ("terrain.heading", "100"),
        ("terrain.sun_from", "40"),
        ("terrain.haze", "2"),
        ("terrain.water_color", "#c02000"),
        ("terrain.sea_level", "0.05"),
        ("view.step", "500"),
    ] {
        let edited = with(first.clone(), key, value);
        let view = TerrainView::new(first_view.maps.clone(), &Plan::on_screen(&edited), first_view.size).unwrap();
        let [followed, ignored] = [&view, &first_view].map(|view| distance(&card, &mut preview, view, &edited));
        assert!(followed < 6.0 && ignored > 2.0 * followed, "{key}: {followed} and {ignored}");
    }
}

#[test]
#[ignore = "needs EGL"]
fn a_coarse_mesh_has_no_cracks() {
    let card = Headless::new(ContextApi::OpenGl(None));
    let mut preview = Preview::new(&card.gl).unwrap();
    let mut coarse = Quality::FULL;
    coarse.cell_pixels = 100.0;
    // The land is black and fills the picture, so only a crack can show the white sky.
    let black = "color.palette=#000000 terrain.haze=0 terrain.haze_color=#ffffff terrain.water=false noise.tile=true";
    let mut view = view_of(&scene("", &format!("{SIZE} {black} terrain.elevation=40 terrain.distance=0.4")));
    for heading in (0..360).step_by(40) {
        view.settings.heading = heading.into();
        let picture = preview.pixels(&card.gl, &view, coarse, card.target).unwrap();
        assert_eq!(picture.iter().filter(|pixel| pixel[0] > 30).count(), 0, "{heading}");
    }
}
