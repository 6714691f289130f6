//! Tests of reading and writing decks, of formulas, and of the scoring of exercises.

use glam::dvec2;
use rand::{RngExt, seq::IndexedRandom};

use super::*;
use crate::{
    sampling::Sampler,
    scene::Scene,
    testing::{assert_close, random_scene, scene, seeded, with},
    values::param::{Param, Rule, Value, path},
};

/// Returns each built-in deck with its lesson index.
fn built_in_decks() -> impl Iterator<Item = (usize, &'static Deck)> {
    (0..STEP_COUNTS.len()).filter_map(|lesson| Some((lesson, lesson_deck(lesson)?)))
}

#[test]
fn any_deck_round_trips() {
    let mut rng = seeded(3);
    let mut valid_scene =
        || std::iter::repeat_with(|| random_scene(&mut rng)).find(|scene| scene.check().is_ok()).unwrap();
    for number in 0..40 {
        let beside = SecondScene {
            scene: valid_scene(),
            is_target: number % 2 == 0,
            wipe: Some(0.25),
            labels: [String::new(), "'B\"".into()],
        };
        let slide = Slide {
            title: "\"\"\"\n[[slides]]\\".into(),
            text: "Two\nlines".into(),
            scene: valid_scene(),
            beside: (number % 3 > 0).then_some(beside),
            controls: vec!["noise.seed".into()],
            overlays: vec![Overlay::Plots],
            ..Slide::default()
        };
        let deck = Deck {
            title: "Ours".into(),
            entries: vec![Entry::Slide(slide.into()), Step::nearest(number % 11, 2).into()],
            ..Deck::default()
        };
        assert_eq!(Deck::from_toml(&deck.to_toml()), Ok(deck));
    }
    assert_eq!(Deck::from_toml(&Deck::blank().to_toml()), Ok(Deck::blank()));
}

#[test]
fn a_deck_is_read_as_people_type_it() {
    let typed = "\u{feff}Title = 'Mine'\r\n[[ Slides ]] # first\r\nLesson = 4.3\r\n\
                 [[Slides]]\r\nlesson = 2\r\n[[Slides]]\r\n\
                 preset = 'Island'\r\ncontrols = 'Layers.0.Amount'\r\noverlays = ['Lattice']\r\n\
                 text = \"\"\"\r\na\r\nb\r\n\"\"\"\r\n\
                 scene.noise.seed = 3\r\ntarget.layers.coast.amount = 1\r\n";
    assert!(Deck::is_in(typed) && !Deck::is_in("# slides\n[noise]"));
    let deck = Deck::from_toml(typed).unwrap();
    assert_eq!(deck.entries.len(), 6);
    assert!(matches!(deck.entries[0], Entry::Step(Step { lesson: 3, number: 2 }, _)));
    let slide = deck.slides().next().unwrap();
    assert_eq!((slide.text.as_str(), slide.controls[0].as_str()), ("a\nb", "layers.coast.amount"));
    assert_eq!(slide.target(), Some(&scene("island", "noise.seed=3 layers.coast.amount=1")));
}

#[test]
fn a_bad_deck_names_its_slide_and_line() {
    for (second_slide, expected_start) in [
        ("titel = 'a'", "slide 2: line 4: unknown key titel; the nearest known key is title"),
        ("title = 3", "slide 2: line 4: title must be a text"),
        ("title = 'a", "slide 2: line 4: this is not valid TOML"),
        ("noise.seed = 3", "slide 2: line 4: unknown key noise; a scene's keys go under [slides.scene]"),
        ("[slides.scene]\nnoise.octaves = 99", "slide 2: line 5: noise.octaves must be"),
        ("[[slides.scene.layers]]\nkind = 'round'", "slide 2: line 5: layers.0.kind must be"),
        ("[slides.target]\nflow.avoid = 'x'", "slide 2: line 4: flow.avoid \"x\" names no layer"),
        ("scene = 'other.toml'", "slide 2: line 4: scene is a table of a scene's keys, and never a file's name"),
        ("controls = ['noise.sead']", "slide 2: line 4: unknown key noise.sead"),
        ("controls = ['color.palette']", "slide 2: line 4: color.palette can't be a control"),
        ("overlays = ['grid']", "slide 2: line 4: an overlay must be one of lattice"),
        ("lesson = '4.9'", "slide 2: line 4: there is no step 4.9; that lesson has 4"),
        ("lesson = 4\ntitle = 'a'", "slide 2: line 4: a slide that is a lesson's step has no other key"),
        ("[slides.scene]\ncontrols = []", "slide 2: line 5: controls is the slide's own key; move it above"),
        ("wipe = 0.5", "slide 2: line 4: wipe needs a second scene"),
        ("preset = 'none'", "slide 2: line 4: there is no preset"),
    ] {
        let error = Deck::from_toml(&format!("[[slides]]\n\n[[slides]]\n{second_slide}")).unwrap_err().to_string();
        assert!(error.starts_with(expected_start), "{error}");
    }
    assert_eq!(
        Deck::from_toml(&"[[slides]]\n".repeat(201)).unwrap_err().to_string(),
        "slide 201: line 201: a deck can have 200 slides"
    );
    assert!(Deck::from_toml("new = 1\nversion = 3").unwrap_err().to_string().contains("from a newer noisefield"));
}

#[test]
fn a_mangled_deck_gives_a_deck_or_a_one_line_error() {
    let mut rng = seeded(4);
    let original = lesson_deck(8).unwrap().to_toml();
    for _ in 0..300 {
        let mut text = original.clone();
        let start = text.floor_char_boundary(rng.random_range(0..text.len()));
        let end = text.floor_char_boundary(start + rng.random_range(0..9));
        text.replace_range(start..end, ["\"", "[", "]]", "\n", "é", "-", "1e999", ""].choose(&mut rng).unwrap());
        assert!(Deck::from_toml(&text).err().is_none_or(|error| error.to_string().lines().count() == 1));
    }
}

#[test]
fn the_built_in_decks_have_their_steps_and_fill_in_their_formulas() {
    for (lesson, deck) in built_in_decks() {
        assert_eq!(deck.slides().count(), STEP_COUNTS[lesson]);
        for slide in deck.slides() {
            let beside = slide.beside.as_ref().map(|beside| beside.scene.clone());
            let formula =
                Formula { text: slide.formula.clone(), scene: slide.scene.clone(), beside, probe: dvec2(0.3, 0.6) };
            assert!(!formula.filled_in().contains('{') && !slide.task.is_empty(), "{}", slide.title);
        }
    }
}

#[test]
fn a_formula_shows_keys_and_values_and_leaves_other_braces() {
    let main_scene = scene("", "noise.warp=0.25 view.center=[0.3,0.7]");
    let formula = Formula {
        text: "{noise.warp} {x} {beside:noise.seed} {height} {".into(),
        scene: main_scene.clone(),
        beside: Some(scene("", "noise.seed=9")),
        probe: dvec2(0.5, 0.5),
    };
    assert_eq!(
        formula.filled_in(),
        format!("0.25 {{x}} 9 {:+.2} {{", Sampler::new(&main_scene).unwrap().at(0.3, 0.7, 0.0))
    );
}

#[test]
fn likeness_rises_toward_the_target() {
    let target = scene("", "noise.persistence=0.7 view.span=12");
    let likeness_with =
        |key: &str, value: f64| likeness(&[with(target.clone(), key, value), target.clone()], &|| false);
    let scores = [0.1, 0.4, 0.6, 0.69, 0.7].map(|persistence| likeness_with("noise.persistence", persistence));
    assert!(
        scores.is_sorted() && scores[2] < MATCH_THRESHOLD && scores[3] > MATCH_THRESHOLD && scores[4] == 1.0,
        "{scores:?}"
    );
    assert_close(likeness_with("noise.seed", 5.0), 0.0, 0.1);
}

#[test]
fn every_exercise_starts_far_from_its_target_and_can_be_matched_with_its_controls() {
    for slide in lesson_deck(EXERCISES).unwrap().slides() {
        let target = slide.target().unwrap();
        assert!(
            slide.controls_can_reach(target) && likeness(&[slide.scene.clone(), target.clone()], &|| false) < 0.65,
            "{}",
            slide.title
        );
        // The match must survive a user missing the right value by 1/300 of each slider's length.
        let mut almost = target.clone();
        for key in &slide.controls {
            if let Some((&Param { rule: Rule::Real(range), .. }, Value::Number(correct))) = path::get(target, key) {
                almost.set_value(key, correct + (range.slider[1] - range.slider[0]) / 300.0).unwrap();
            }
        }
        let reached = likeness(&[almost, target.clone()], &|| false);
        assert!(reached >= MATCH_THRESHOLD, "{}: {reached}", slide.title);
    }
    assert!(Scene::from_toml(&Deck::blank().to_toml()).unwrap_err().to_string().contains("this is a deck"));
}

#[test]
fn a_scene_whose_title_looks_like_a_deck_is_a_scene() {
    assert!(!Deck::is_in("[[layers]]\nkind = 'text'\ntext = '''\n[[slides]]\n'''"));
}

#[test]
fn an_image_is_stored_once_however_many_slides_hold_it() {
    let mut rng = crate::testing::seeded(4);
    let noisy = image::RgbImage::from_fn(400, 400, |_, _| rand::RngExt::random::<[u8; 3]>(&mut rng).into());
    let mut scene = crate::testing::scene("", "layers.me.kind=image");
    scene.layers[0].image = crate::values::media::Image::take(noisy.into()).unwrap().0;
    let mut other = scene.clone();
    other.layers[0].image = crate::testing::random_image(&mut rng);
    let beside = SecondScene { scene: other, is_target: false, wipe: None, labels: Default::default() };
    let slide = Entry::Slide(Slide { scene: scene.clone(), beside: Some(beside), ..Slide::default() }.into());
    // A copy in each slide would take 128 MB.
    let deck = Deck { entries: vec![slide; 200], ..Deck::blank() };
    let text = deck.to_toml();
    assert_eq!(text.matches(&scene.layers[0].image.to_base64()[..999]).count(), 1);
    assert!(Deck::from_toml(&text).unwrap() == deck);

    let fault = Deck::from_toml("[[slides]]\n[[slides.scene.layers]]\nimage = 3").unwrap_err().to_string();
    assert!(fault.starts_with("slide 1: line 2") && fault.ends_with("[images] has no entry 3"), "{fault}");
}

#[test]
fn every_comment_is_written_again_and_none_goes_into_a_link() {
    let text = "# 1\n\n# 2\nTitle = 'a # in a text' # 3\n# 4\n[[slides]] # 5\npreset = 'wood' # 6\ntext = \'\'\'\n# no comment\n\'\'\'\n\
        controls = [ # 7\n'noise.seed', # 8\n]\n# 9\n[slides.scene.noise]\nseed = 4 # 10\n# 11\n[[slides.scene.layers]]\n\
        kind = 'box' # 12\n# 13\n[[slides]]\nlesson = 2 # 14\n# 15";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let deck = Deck::from_toml(&text).unwrap();
        let written = deck.to_toml();
        for number in 1..=15 {
            assert_eq!(written.replace('\n', " ").matches(&format!("# {number} ")).count(), 1, "{number} in {written}");
        }
        for line in
            ["# 1\n# 2\nversion = 2\n", "[[slides]] # 5\n", "noise.seed = 4 # 10\n", "# 11\n[[slides.scene.layers]]\n"]
        {
            assert!(written.contains(line), "{line} in {written}");
        }
        let reread = Deck::from_toml(&written).unwrap();
        assert_eq!(reread.to_toml(), written);
        assert_eq!(reread.to_toml_without_comments(), deck.to_toml_without_comments());
        let link = crate::link::Link::Deck { deck, slide: 0 }.fragment().unwrap();
        let Some(Ok(crate::link::Link::Deck { deck, .. })) = crate::link::Link::find_in(&link) else { panic!() };
        assert!(!deck.to_toml().contains("# 1"));
    }
}

#[test]
fn a_lesson_keeps_its_steps_in_a_deck_of_the_first_version() {
    for (version, lesson, count) in [("version = 1", "11", 5), ("", "11", 5), ("version = 2", "11", 6), ("", "11.6", 1)]
    {
        let deck = Deck::from_toml(&format!("{version}\n[[slides]]\nlesson = '{lesson}'")).unwrap();
        assert_eq!(deck.entries.len(), count);
    }
}
