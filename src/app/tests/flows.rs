//! Tests of flows in the window: forces, guides, photos and plotter exports.

use std::collections::HashSet;

use noisefield_engine::{
    model::flow::ForceKind,
    testing::{assert_close, pixels},
    values::color::Rgb,
};

use super::*;
use crate::app::document::{Document, origin::Origin};

fn picture_rect(window: &Window) -> egui::Rect {
    window.harness.get_by_label("The picture").rect()
}

#[test]
fn a_force_is_dropped_dragged_and_deleted() {
    let mut window = Window::showing("textbook-flow", "flow.steps=20");
    window.click("Layers");
    let without_forces = window.picture();
    let rect = picture_rect(&window);
    window.drag(window.harness.get_by_label("+ Vortex").rect().center(), rect.lerp_inside([0.25, 0.5]));
    assert_eq!(window.scene().forces[0].kind, ForceKind::Vortex);
    assert_close(window.scene().forces[0].at[0], 0.25, 0.01);
    assert!(window.picture() != without_forces);

    window.click("+ Wind");
    window.drag(rect.lerp_inside([0.25, 0.5]), rect.lerp_inside([0.35, 0.75]));
    assert_close(window.scene().forces[0].at[1], 0.75, 0.01);
    window.click("Delete the force");
    assert_eq!(window.scene().forces.iter().map(|force| force.kind).collect::<Vec<_>>(), [ForceKind::Wind]);
    for _ in 0..4 {
        window.click("Undo");
    }
    assert!(window.picture() == without_forces);
}

#[test]
fn a_flow_avoids_its_title_layer_even_after_a_rename() {
    let mut window = Window::showing("ribbons", "");
    for label in ["Layers", "Add", "Title"] {
        window.click(label);
    }
    assert_eq!(window.scene().flow.avoid, "title");
    window.type_into("Name", "word");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.scene().flow.avoid, "word");
    window.click("Delete the layer");
    assert_eq!(window.scene().flow.avoid, "");
}

#[test]
fn the_tones_of_a_dropped_photo_show_at_once() {
    let mut window = Window::showing("welcome", "canvas.width=960 canvas.height=540");
    let tones = [30, 220, 120, 170];
    image::GrayImage::from_fn(320, 180, |x, _| [tones[x as usize / 80]].into()).save(window.path("face.png")).unwrap();
    window.drop_file("face.png");
    window.wait_to_show("drawn as an engraving");
    let drawn = pixels(&window.scene());
    for (quarter, tone) in tones.into_iter().enumerate() {
        let quarter_pixels = drawn.iter().enumerate().filter(|(index, _)| index % 960 / 240 == quarter);
        let mean = quarter_pixels.map(|(_, pixel)| f64::from(pixel[1])).sum::<f64>() / (240.0 * 540.0);
        assert_close(mean, tone.into(), 35.0);
    }
}

#[test]
fn a_blank_flow_shows_a_warning() {
    let mut window = Window::showing("plotter", "flow.margin=400");
    window.wait_to_show("lays no ink");
}

#[test]
fn the_plotter_export_takes_millimeters_and_shows_the_length_of_the_plot() {
    // An A4 sheet fits 19 horizontal lines of 273 mm when they are 9.5 mm apart, and 9 lines at twice that spacing.
    let mut window = Window::showing("plotter", "flow.turns=0 flow.spacing=32 flow.ink=black flow.length=9000");
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Pen plotter");
    window.wait_to_show("One pen draws 5.2 m");
    window.type_into("Spacing, mm value", "19.008");
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_to_show("One pen draws 2.5 m");
}

/// Writes a preset as a plot with the dialog's first settings, and returns the SVG.
fn first_plot(preset: &str) -> String {
    let mut window = Window::showing(preset, "");
    for label in ["Export…", "Pen plotter", "Write the file"] {
        window.click(label);
    }
    window.wait_to_show("Saved");
    std::fs::read_to_string(window.path("noisefield-001.svg")).unwrap()
}

#[test]
fn a_plot_starts_with_few_pens_that_all_show_on_white() {
    for (preset, most_pens) in [("packed", 4), ("poster", 5)] {
        let svg = first_plot(preset);
        let pens: HashSet<_> =
            svg.split("stroke=\"#").skip(1).map(|rest| Rgb::from_hex(&rest[..6]).unwrap().0).collect();
        assert!((2..=most_pens).contains(&pens.len()), "{preset}: {pens:?}");
        assert!(pens.iter().all(|pen| pen.iter().any(|&level| level < 180)), "{preset}: {pens:?}");
    }
}

#[test]
fn the_lines_of_a_plotted_engraving_are_not_dashed() {
    // The lines run across the 190 mm between A4's margins, over a millimeter apart.
    assert!((50..190).contains(&first_plot("engraving").matches("<path").count()));
}

#[test]
fn the_first_new_title_turns_rounding_on_and_other_edits_do_not() {
    let mut document = Document::new(scene("poster", ""), Origin::untitled(), false);
    for (key, value, rounding) in [
        ("flow.clearance", 13.0.into(), 0.0),
        ("layers.title.text", "Sc".to_owned().into(), 40.0),
        ("flow.rounding", 0.0.into(), 0.0),
        ("layers.title.text", "So".to_owned().into(), 0.0),
    ] {
        document.set(&noisefield_engine::values::param::Key::find(&document.scene, key).unwrap(), value).unwrap();
        assert_eq!(document.scene.flow.rounding, rounding);
    }
}
