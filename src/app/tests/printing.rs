//! Tests that the export dialog keeps the drawing that was chosen.

use noisefield_engine::{
    plan::Plan,
    testing::{random_image, seeded},
};

use super::*;

/// Clicks through the export dialog, and returns the scene that the written PNG carries.
fn exported(window: &mut Window, labels: &[&str], name: &str) -> Scene {
    for label in labels {
        window.click(label);
    }
    window.type_into("Path", window.path(name).to_str().unwrap());
    window.click("Write the file");
    window.wait_to_show(&format!("Saved {}", window.path(name).display()));
    Scene::open(window.path(name)).unwrap()
}

#[test]
fn a_print_fits_the_chosen_drawing_unless_it_is_to_be_redrawn() {
    let mut window = Window::showing("packed", "canvas.width=1000 canvas.height=1000");
    let chosen = Plan::of(&window.scene());
    for label in ["Export…", "Print"] {
        window.click(label);
    }
    window.type_into("DPI value", "20");
    window.press(Modifiers::NONE, Key::Enter);
    for (choice, fit, is_same) in
        [("", "inside", true), ("Fill", "cover", true), ("Redraw", "inside", false), ("Fit", "inside", true)]
    {
        let clicks = if choice.is_empty() { &[][..] } else { &[choice] };
        let print = exported(&mut window, clicks, &format!("print{choice}.png"));
        assert_eq!((print.canvas.width, print.canvas.height, print.canvas.fit.name()), (234, 165, fit));
        assert_eq!(Plan::of(&print) == chosen, is_same, "{choice}");
    }
}

#[test]
fn another_width_keeps_the_drawing_although_the_height_is_rounded() {
    let mut window = Window::showing("poster", "");
    window.click("Export…");
    window.type_into("Width value", "101");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(!window.shows("Redraw"));
    assert!(Plan::of(&exported(&mut window, &[], "small.png")) == Plan::of(&window.scene()));
}

#[test]
fn a_set_of_files_says_how_much_is_copies_of_the_scene_and_can_leave_them_out() {
    let mut photo = scene("", "layers.me.kind=image view.rate=1 export.frames=3 canvas.width=32 canvas.height=32");
    photo.layers[0].image = random_image(&mut seeded(1));
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(photo));
    for label in ["Export…", "Animation", "Numbered"] {
        window.click(label);
    }
    assert!(window.shows("into each of 3 files, which takes"));
    window.click("Leave them out");
    window.click("Write the file");
    window.wait_to_show("Saved 3 files");
    assert_eq!(Scene::find_in(&window.path("noisefield-001-0000.png")), Ok(None));
}
