//! Tests of flows that have no room, and of the pens that draw them.

use crate::{
    base::progress::Progress,
    export::{Drawing, Export},
    testing::{assert_close, scene},
};

#[test]
fn a_flow_with_no_room_says_that_it_is_blank() {
    let folder = tempfile::tempdir().unwrap();
    let solid = "canvas.width=64 canvas.height=36 layers.a.kind=box layers.a.blend=none layers.a.size=[2000,2000]";
    for preset in ["ink", "welcome", "ribbons", "ridgelines"] {
        let warnings = |more: &str| {
            let export =
                Export::new(&scene(preset, &format!("{solid} flow.particles=500 {more}")), folder.path().join("a.png"))
                    .unwrap();
            export.run(&Progress::default()).unwrap().warnings.join("\n")
        };
        assert_eq!(warnings(""), "");
        assert!(warnings("flow.avoid=a").contains("lays no ink"), "{preset}");
        assert!(warnings("flow.density=a layers.a.invert=true").contains("lays no ink"), "{preset}");
    }
}

#[test]
fn a_pen_keeps_the_tone_of_lines_that_are_thinner_than_it_and_a_needle_is_refused() {
    // A canvas unit is a millimeter, and a gray of -0.5 makes a line a quarter as wide as the pen.
    let lines = "mode=flow flow.style=lines flow.turns=0 flow.width=2 flow.thinnest=0 export.pen=2 export.dpi=25.4 \
                 canvas.width=1000";
    let gray =
        "layers.a.kind=noise layers.a.blend=none layers.a.curve=[[-1,-0.5],[1,-0.5]] flow.thickness=a flow.spacing=8";
    let drawn =
        |more: &str| Drawing::of(&scene("", &format!("{lines} {more}")), &|| false).map(|drawing| drawing.lengths()[0]);
    assert_close(drawn(gray).unwrap() / drawn("").unwrap(), 0.2, 0.07);
    assert!(drawn("export.pen=0.001").unwrap_err().to_string().contains("a wider export.pen"));
}
