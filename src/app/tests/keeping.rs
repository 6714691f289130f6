//! Tests that no work is lost, and of the gallery's cards for the user's own work.

use std::fs;

use egui::{ViewportCommand, ViewportEvent, ViewportId};
use noisefield_engine::{
    link::Link,
    testing::{random_image, seeded},
};

use super::{
    decks::deck,
    document::{save_as, title},
    *,
};
use crate::app::storage::{
    listing::Location,
    recent::{self, MAX_ENTRIES, MAX_MEGABYTES},
    work::Item,
};

impl Window {
    /// Makes an edit, and returns the edited scene.
    fn edit(&mut self) -> Scene {
        self.click("Roll a seed");
        self.scene()
    }

    fn has_recent(&mut self, work: impl Into<Work>) -> bool {
        let work = work.into().without_playhead();
        self.kept()[0].iter().any(|kept| kept.without_playhead() == work)
    }

    /// Ends the window after its autosave, without letting it close.
    fn kill(mut self) -> Arc<TempDir> {
        self.harness.state_mut().store.write_now().unwrap();
        std::mem::forget(self.harness);
        self.home
    }

    /// Asks the window to close, and returns whether it has refused.
    fn refuses_to_close(&mut self) -> bool {
        self.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.harness.step();
        let is_refused =
            self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
        self.settle();
        is_refused
    }
}

/// Makes every write to a window's data folder fail, as a full disk does, or lets them succeed again.
pub(super) fn set_disk_full(home: &Path, is_full: bool) {
    let lock = home.join("data/state.lock");
    // A window that is writing may make its lock file again at any moment.
    wait_for(|| {
        _ = fs::remove_file(&lock);
        if is_full { fs::create_dir_all(&lock).ok() } else { fs::remove_dir(&lock).ok().or(Some(())) }
    });
}

fn with_photo(seed: u64) -> Scene {
    let mut scene = scene("", "layers.me.kind=image");
    scene.layers[0].image = random_image(&mut seeded(seed));
    scene
}

#[test]
fn an_edited_scene_outlasts_a_preset_and_a_restart() {
    let mut window = Window::showing("marble", "");
    let edited = window.edit();
    window.click("Gallery");
    window.click("wood");
    let mut window = window.reopened();
    window.click("Gallery");
    assert!(window.shows("The newest 200 are kept, within 200 MB") && !window.shows("wood, recent"));
    window.click("picture, recent");
    assert_eq!(window.scene(), edited);
}

#[test]
fn an_edited_scene_outlasts_closing_or_killing_and_then_a_run_on_another_file() {
    for is_killed in [false, true] {
        let mut window = Window::showing("marble", "");
        let edited = window.edit();
        let home = if is_killed { window.kill() } else { window.reopened().home.clone() };
        let mut window = Window::open_in(home, at_rest_on(scene("wood", ""))).reopened();
        assert!(window.scene() == scene("wood", "") && window.has_recent(edited));
    }
}

#[test]
fn back_leads_from_a_link_to_the_visitors_own_work_even_after_a_reload() {
    let mut window = Window::showing("marble", "");
    let edited = window.edit();
    let own_mark = window.harness.state().mark_of_view();
    window.paste(&Link::Scene { scene: scene("agate", "").into(), plays: false }.fragment().unwrap());
    let link_mark = window.harness.state().mark_of_view();
    let mut window = window.reopened();
    for (mark, expected) in [(own_mark, edited), (link_mark, scene("agate", ""))] {
        window.harness.state_mut().return_to(&mark);
        assert_eq!(window.scene(), expected);
    }
}

#[test]
fn two_windows_that_edit_one_unsaved_deck_keep_both_versions() {
    let mut first = Window::showing("marble", "");
    first.press(Modifiers::NONE, Key::A);
    let mut first = first.reopened();
    let mut second = Window::open_in(first.home.clone(), Start::default());
    let decks = [(&mut first, "One"), (&mut second, "Two")].map(|(window, name)| {
        window.click("Edit");
        window.type_into("Title of the slide", name);
        deck(window)
    });
    drop(first);
    let mut next = second.reopened();
    assert!(decks[0] != decks[1] && decks.into_iter().all(|deck| next.has_recent(Work::Deck(deck))));
}

#[test]
fn saving_over_another_windows_version_asks_first_and_keeps_that_version() {
    let mut first = Window::showing("marble", "");
    save_as(&mut first, "stone");
    let mut first = first.reopened();
    let mut second = Window::open_in(first.home.clone(), Start::default());
    let [first_scene, second_scene] = [first.edit(), {
        second.drag_slider("Persistence", 1.0);
        second.scene()
    }];
    first.press(Modifiers::COMMAND, Key::S);
    assert_eq!(title(&first), "stone");

    // The file is still unread after a restart.
    let mut second = second.reopened();
    second.press(Modifiers::COMMAND, Key::S);
    assert!(second.shows("was changed elsewhere"));
    assert_eq!(Scene::open(second.path("stone.toml")).unwrap(), first_scene);
    second.click("Save");
    second.click("Replace");
    assert_eq!(Scene::open(second.path("stone.toml")).unwrap(), second_scene);
    assert!(second.has_recent(first_scene));
}

#[test]
fn a_full_disk_is_reported_at_once_and_closing_asks() {
    let (mut window, host) = Window::with_manual_jobs(scene("marble", ""));
    window.settle();
    window.harness.state_mut().store.write_now().unwrap();
    set_disk_full(window.home.path(), true);
    let edited = window.edit();
    host.pass(std::time::Duration::from_secs(3));
    window.wait_to_show("Your work can't be remembered");
    assert!(window.refuses_to_close() && window.shows("Close anyway"));
    window.click("Save elsewhere…");
    assert!(window.shows("Save the scene"));
    window.press(Modifiers::NONE, Key::Escape);

    // Work that is left meanwhile stays on the shelf, and is written once there is room.
    window.paste(&scene("wood", "").to_toml());
    host.finish_all();
    window.settle();
    assert!(window.has_recent(edited.clone()));
    set_disk_full(window.home.path(), false);
    assert!(!window.refuses_to_close());
    assert!(window.reopened().has_recent(edited));
}

#[test]
fn a_pinned_comparison_outlasts_a_restart() {
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(with_photo(1)));
    window.click("Compare");
    window.click("Wipe");
    let edited = window.edit();
    let window = window.reopened();
    let document = &window.harness.state().document;
    assert_eq!((document.pinned_scene(), &document.scene, document.wipe), (Some(&with_photo(1)), &edited, Some(0.5)));
}

#[test]
fn an_image_is_stored_once_and_a_scene_opens_without_a_missing_one() {
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(with_photo(1)));
    for _ in 0..3 {
        window.press(Modifiers::NONE, Key::A);
        window.click("Texture");
        window.edit();
        window = window.reopened();
    }
    let mut expected = window.scene();
    let Window { harness, home, .. } = window;
    drop(harness);
    let images: Vec<_> = fs::read_dir(home.path().join("data/images")).unwrap().collect();
    assert_eq!(images.len(), 1);

    fs::remove_file(images[0].as_ref().unwrap().path()).unwrap();
    let window = Window::open_in(home, Start::default());
    expected.layers[0].image = noisefield_engine::values::media::Image::default();
    assert!(window.shows("The stored image of \"me\" is missing") && window.scene() == expected);
    assert_eq!(deck(&window).entries.len(), 3);
}

#[test]
fn cards_are_renamed_and_deleted_and_brought_back() {
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(with_photo(2)));
    window.paste(&scene("wood", "").to_toml());
    window.press(Modifiers::COMMAND, Key::S);
    window.press(Modifiers::NONE, Key::Enter);
    window.click("Gallery");
    for (card, name) in [("picture, recent", "a/b: me"), ("untitled-001", "plank")] {
        window.click(&format!("More for {card}"));
        window.click("Rename");
        window.harness.event(egui::Event::Text(name.into()));
        window.press(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(title(&window), "plank");
    let before = window.kept();
    assert_eq!(before, [vec![with_photo(2).into()], vec![scene("wood", "").into()]]);

    for card in ["a/b: me, recent", "plank"] {
        window.click(&format!("More for {card}"));
        window.click("Delete");
    }
    assert!(!window.shows("a/b: me") && !window.path("data/scenes/plank.toml").exists());
    recent::tidy(&window.harness.state().store.folders).unwrap();
    window.click("Bring it back");
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.kept() == before && window.shows("a/b: me, recent") && !window.shows("Bring it back"));
}

#[test]
fn deleting_the_card_of_a_file_elsewhere_leaves_the_file() {
    let mut window = Window::showing("marble", "");
    save_as(&mut window, "stone");
    let mut window = window.reopened();
    for label in ["Gallery", "More for stone", "Delete"] {
        window.click(label);
    }
    let mut window = window.reopened();
    assert!(window.kept()[1].is_empty() && window.path("stone.toml").exists());
}

#[test]
fn recent_drops_its_oldest_entries_and_their_images_but_never_a_named_one() {
    let home = TempDir::new().unwrap();
    let folders = Folders { data: home.path().join("data"), pictures: home.path().into() };
    let shelve =
        |scene: Scene| recent::shelve(&folders, &Item { lineage: 0, name: "a".into(), work: scene.into() }).unwrap();
    shelve(with_photo(1));
    shelve(with_photo(2));
    Store::open(folders.clone()).rename(&Location::Recent(Work::from(with_photo(1)).id()), "mine").unwrap();
    for seed in 0..MAX_ENTRIES {
        shelve(scene("", &format!("noise.seed={seed}")));
    }
    recent::tidy(&folders).unwrap();
    let entries = recent::distinct_entries(&folders);
    assert_eq!(entries.len(), MAX_ENTRIES + 1);
    assert_eq!(entries[MAX_ENTRIES].work.unpack(&folders).unwrap().work, with_photo(1).into());
    assert_eq!(fs::read_dir(folders.images()).unwrap().count(), 1);

    // The name of an image's file tells its size. Two of these fit the limit, and three don't.
    for (index, mut entry) in entries.into_iter().take(3).enumerate() {
        entry.work.images = vec![format!("{index}-{}", MAX_MEGABYTES * 400_000)];
        entry.shelve(&folders).unwrap();
    }
    recent::tidy(&folders).unwrap();
    assert_eq!(recent::distinct_entries(&folders).len(), 2 + 1);
}
