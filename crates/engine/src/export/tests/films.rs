//! Tests of a deck's film, of captions and of frame rates.

use super::*;
use crate::{deck::Deck, testing::with_track};

/// Returns the frames of a deck's film, at 64 by 36 pixels and ten frames a second.
fn film(deck: &str, settings: &str) -> Vec<Vec<[u8; 4]>> {
    let deck = Deck::from_toml(deck).unwrap();
    let folder = TempDir::new().unwrap();
    let film = scene("", &format!("canvas.width=64 canvas.height=36 export.fps=10 export.scene=false {settings}"));
    let report = Export::slides(&deck, &film, folder.path().join("a.apng")).unwrap().run(&Progress::default()).unwrap();
    png_frames(&fs::read(&report.files[0]).unwrap())
}

fn still(preset: &str, settings: &str) -> Vec<[u8; 4]> {
    pixels(&scene(preset, &format!("canvas.width=64 canvas.height=36 {settings}")))
}

#[test]
fn halfway_through_a_transition_keys_have_glided_or_pictures_have_faded_by_half() {
    let frames = film(
        "transition = 1\nstay = 0.5\n[[slides]]\nscene.noise.persistence = 0.25\n\
         [[slides]]\nscene.noise.persistence = 0.75\n[[slides]]\npreset = 'marble'\nstay = 0.2",
        "",
    );
    assert_eq!(frames.len(), 5 + 15 + 12);
    assert!(frames[5] == still("", "noise.persistence=0.25") && frames[10] == still("", "noise.persistence=0.5"));
    let (old, new) = (still("", "noise.persistence=0.75"), still("marble", ""));
    let mean = old.iter().zip(&new).map(|(old, new)| [0, 1, 2, 3].map(|channel| old[channel].midpoint(new[channel])));
    assert!(difference(&frames[25], &mean.collect::<Vec<_>>()).1 <= 1);
    assert!(frames[20] == old && frames[31] == new);
}

#[test]
fn particles_flow_on_through_a_glide_and_while_they_fade_out() {
    let flow = "mode = 'flow'\nflow = { particles = 60, fade = 90, alpha = 1, width = 30, speed = 0.2";
    let deck = format!(
        "stay = 0.5\ntransition = 1\n[[slides]]\n[slides.scene]\n{flow} }}\n[[slides]]\n[slides.scene]\n{flow}, \
         rotation = 180 }}\n[[slides]]\nscene.color.palette = ['#fff']"
    );
    let frames = film(&deck, "");
    // A replay in the turned field would lay all the trails somewhere else.
    let replayed = |rotation: u32| {
        still(
            "",
            &format!(
                "mode=flow flow.particles=60 flow.fade=90 flow.alpha=1 flow.width=30 flow.speed=0.2 view.step=60 flow.rotation={rotation}"
            ),
        )
    };
    let [to_unturned, to_turned] = [0, 90].map(|rotation| difference(&frames[10], &replayed(rotation)).0);
    assert!(1.5 * to_unturned < to_turned, "{to_unturned} {to_turned}");
    let largest_change = frames.windows(2).take(21).map(|pair| difference(&pair[0], &pair[1]).0).fold(0.0, f64::max);
    assert!(largest_change < to_turned / 2.0, "{largest_change} {to_turned}");
}

#[test]
fn a_slide_of_another_shape_lies_between_black_bars() {
    let frames = film("stay = 0.1\n[[slides]]\nscene = { canvas.width = 720, color.palette = ['#f00'] }", "");
    assert_eq!([frames[0][0], frames[0][32]], [[0, 0, 0, 255], [255, 0, 0, 255]]);
}

#[test]
fn a_transparent_slide_stays_so_and_a_gif_has_the_colors_of_a_short_slide() {
    let clear = "stay = 0.1\n[[slides]]\nscene = { mode = 'flow', flow.alpha = 0, export.transparent = true }";
    assert_eq!(film(clear, "")[0][0][3], 0);

    let deck = Deck::from_toml("[[slides]]\nstay = 0.1\nscene.color.palette = ['#f00']\n[[slides]]\nstay = 9").unwrap();
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.gif");
    let settings = |fps: u32| with(scene("", SMALL), "export.fps", fps);
    assert!(Export::slides(&deck, &settings(120), &path).is_err());
    Export::slides(&deck, &settings(10), &path).unwrap().run(&Progress::default()).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(fs::File::open(path).unwrap()).unwrap();
    assert_eq!(decoder.read_next_frame().unwrap().unwrap().buffer[..3], [255, 0, 0]);
}

#[test]
fn a_deck_that_makes_no_film_says_why() {
    for (text, name, message) in [
        ("[[slides]]", "a.png", "a deck is written as a film"),
        ("[[slides]]\nlesson = '1'", "a.gif", "needs a slide with a scene"),
        ("stay = 3600\n[[slides]]\n[[slides]]", "a.gif", "shorten its stays"),
    ] {
        let deck = Deck::from_toml(text).unwrap();
        let error = Export::slides(&deck, &deck.film_settings(), name).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = Deck::from_toml("[[slides]]\nstay = -1").unwrap_err().to_string();
    assert_eq!(error, "slide 1: line 2: stay, in seconds, must be a number from 0 to 3600, not -1");
}

#[test]
fn a_caption_gives_the_changing_value_and_covers_only_the_foot_of_a_frame() {
    let sweep =
        with_track(scene("", "canvas.width=320 canvas.height=180 export.frames=3"), "noise.warp", "[[0, 0], [4, 1]]");
    assert_eq!(Series::of(&sweep).unwrap().caption(1), "Warp 0.50");
    let [plain, captioned] = [false, true]
        .map(|captions| png_frames(&exported(&with(sweep.clone(), "export.captions", captions), "a.apng").0));
    let top = 320 * 155;
    assert!(plain[1][..top] == captioned[1][..top] && plain[1][top..] != captioned[1][top..]);
}

#[test]
fn an_apng_has_the_exact_delay_of_a_fractional_rate() {
    for (fps, delay) in [("29.97", (1001, 30_000)), ("23.976", (1001, 24_000)), ("12.5", (100, 1250)), ("30", (1, 30))]
    {
        let bytes = exported(&scene("fire", &format!("{SMALL} export.frames=2 export.fps={fps}")), "a.apng").0;
        let control = png_reader(&bytes).info().frame_control.unwrap();
        assert_eq!((control.delay_num, control.delay_den), delay);
    }
}
