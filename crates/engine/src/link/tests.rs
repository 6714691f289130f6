//! Tests of encoding links, and of decoding them as people paste them.

use rand::RngExt;

use super::*;
use crate::{
    deck::{SecondScene, lesson_deck},
    scene::Preset,
    testing::{cases, random_scene, scene, seeded},
    values::media::Image,
};

fn paused_link(scene: Scene) -> Link {
    Link::Scene { scene: scene.into(), plays: false }
}

/// Returns the error for a link that must fail to open.
fn error_message(text: &str) -> String {
    Link::find_in(text).unwrap().unwrap_err().to_string()
}

#[test]
fn every_preset_step_and_deck_round_trips() {
    let scenes = Preset::ALL.iter().map(|preset| Link::Scene { scene: preset.scene().into(), plays: true });
    let decks = (0..12).filter_map(lesson_deck).map(|deck| Link::Deck { deck: deck.clone(), slide: 2 });
    let embed =
        Link::embed(&scene("island", "view.step=7.5"), &["Noise.Seed".into(), "layers.0.amount".into()]).unwrap();
    for link in scenes.chain(decks).chain(Step::all().map(Link::Lesson)).chain([embed, paused_link(Scene::default())]) {
        assert!(Link::find_in(&link.fragment().unwrap()) == Some(Ok(link)));
    }
}

#[test]
fn random_scenes_and_decks_round_trip() {
    let mut rng = seeded(3);
    let scenes: Vec<_> =
        (0..cases(600)).map(|_| random_scene(&mut rng)).filter(|scene| scene.check().is_ok()).collect();
    assert!(scenes.len() > cases(40));
    for [scene, other] in scenes.array_windows() {
        let beside = SecondScene { scene: other.clone(), is_target: false, wipe: None, labels: Default::default() };
        let slide =
            Slide { scene: scene.clone(), beside: Some(beside), text: "\"\"\"\n[[slides]]".into(), ..Slide::default() };
        let deck = Deck { entries: vec![Entry::Slide(slide.into()), Step::default().into()], ..Deck::blank() };
        for link in [paused_link(scene.clone()), Link::Deck { deck, slide: 1 }] {
            assert_eq!(Link::find_in(&link.fragment().unwrap()), Some(Ok(link)));
        }
    }
}

/// The link in this test was packed by Python's zlib and base64 modules.
#[test]
fn a_link_that_another_program_packed_opens() {
    let link = Link::find_in("https://example.org/#v1/scene/eJwrSy0qzszPU7BVMOLKy88sTtUrTk1NAXLNuQCCCwhr/");
    assert_eq!(link, Some(Ok(paused_link(scene("", "noise.seed=7")))));
}

#[test]
fn a_link_opens_as_people_really_paste_it() {
    let link = paused_link(scene("marble", "noise.seed=3"));
    let clean = Site::parse("https://example.org/class/").unwrap().address_of(&link.fragment().unwrap());
    let (head, tail) = clean.split_at(72);
    for text in [
        format!("  {clean}\r\n"),
        format!("<{clean}>"),
        format!("\"{clean}\"."),
        format!("{head}\r\n  {tail}"),
        format!("{head}%20{tail}"),
        clean.trim_end_matches('/').into(),
    ] {
        assert!(Link::find_in(&text) == Some(Ok(link.clone())), "{text}");
    }
    for other in ["#264653, #2a9d8f", "https://coolors.co/264653-2a9d8f", "mode = 'flow'\n#v1/scene/x", "#very/odd"] {
        assert!(Link::find_in(other).is_none(), "{other}");
    }
}

#[test]
fn a_damaged_link_never_shows_another_picture() {
    let link = paused_link(scene("flame", ""));
    let fragment = link.fragment().unwrap();
    let mut random = seeded(1);
    for _ in 0..500 {
        let index = random.random_range(4..fragment.len() - 2);
        assert!(error_message(&fragment[..index]).contains("damaged"));
        let mut changed = fragment.clone();
        changed.replace_range(index..=index, &random.random_range('!'..='~').to_string());
        assert!(Link::find_in(&changed).unwrap().ok().is_none_or(|opened| opened == link));
    }
}

#[test]
fn a_link_that_is_too_large_or_too_new_is_refused() {
    let mut random = seeded(2);
    let grain = image::GrayImage::from_fn(300, 300, |_, _| [random.random()].into());
    let mut photo = scene("", "layers.photo.kind=image");
    photo.layers[0].image = Image::take(grain.into()).unwrap().0;
    assert!(paused_link(photo).fragment().unwrap_err().to_string().contains("send the file"));

    let bomb = BASE64.encode(compress_to_vec_zlib(&vec![b' '; 40_000_000], 6));
    for packed in [bomb, "A".repeat(70_000), "A".repeat(700_000)] {
        assert!(error_message(&format!("#v1/scene/{packed}/")).contains("ask for the file"));
    }
    assert!(error_message("#v2/scene/AAAA/").contains("newer"));
}

#[test]
fn a_site_address_is_escaped_for_html() {
    let site = Site::parse("https://example.org/a b/\"><script>?x&y#old").unwrap();
    let frame = site.iframe_of(&Link::Lesson(Step::default()).fragment().unwrap());
    assert!(frame.ends_with(r#"src="https://example.org/a%20b/%22%3E%3Cscript%3E?x&amp;y#v1/lesson/1.1/"></iframe>"#));
    assert!(Site::parse("javascript:alert(1)//://x").is_err() && Site::parse(" ").is_err());
    assert_eq!(Site::parse("example.org/a/"), Site::parse("https://example.org/a/"));
}

#[test]
fn a_show_carries_its_deck_and_its_timing() {
    let link = Link::Show(crate::deck::showcase().clone());
    let Link::Show(deck) = Link::find_in(&link.fragment().unwrap()).unwrap().unwrap() else { panic!() };
    assert!(link.fragment().unwrap().starts_with("#v1/show/"));
    assert_eq!(deck.to_toml_without_comments(), crate::deck::showcase().to_toml_without_comments());
    assert_eq!([deck.transition_to(0), deck.transition_to(1)], [3.0, 8.0]);
}
