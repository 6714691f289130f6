//! The kinds of slide, and the changes from one kind to another.

use noisefield_engine::{
    deck::{SecondScene, Slide},
    scene::Scene,
    values::param::path,
};

/// The ways in which a slide can show its scenes, in the order of the buttons that choose them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SlideKind {
    Single,
    SideBySide,
    Wipe,
    Exercise,
}

impl SlideKind {
    pub const ALL: [Self; 4] = [Self::Single, Self::SideBySide, Self::Wipe, Self::Exercise];

    pub fn of(slide: &Slide) -> Self {
        match &slide.beside {
            None => Self::Single,
            Some(SecondScene { is_target: true, .. }) => Self::Exercise,
            Some(SecondScene { wipe: Some(_), .. }) => Self::Wipe,
            Some(_) => Self::SideBySide,
        }
    }
}

/// Changes a slide to another kind.
///
/// A single picture gets back the second scene that was set aside for it. If there is none, a copy of its scene
/// becomes the second scene or the target.
pub fn set_kind(slide: &mut Slide, kind: SlideKind, set_aside: &mut Option<(Scene, SecondScene)>) {
    let mut existing = slide.beside.take();
    if kind == SlideKind::Single {
        *set_aside = existing.map(|beside| (slide.scene.clone(), beside));
        return;
    }
    if existing.is_none() {
        existing = set_aside.take_if(|(scene, _)| *scene == slide.scene).map(|(_, beside)| beside);
    }
    let mut beside = existing.unwrap_or_else(|| SecondScene {
        scene: slide.scene.clone(),
        is_target: false,
        wipe: None,
        labels: Default::default(),
    });
    beside.is_target = kind == SlideKind::Exercise;
    beside.wipe = (kind == SlideKind::Wipe).then_some(0.5);
    if kind == SlideKind::Exercise {
        // Tracks are removed, because they would override the controls that students have to set.
        for scene in [&mut slide.scene, &mut beside.scene] {
            *scene = Scene { tracks: Vec::new(), ..scene.at_playhead().into_owned() };
        }
    }
    slide.beside = Some(beside);
}

/// Makes an exercise of a slide that has just taken the studio's picture.
///
/// A pinned picture becomes the target. Without one the picture itself does, and students start from the values that
/// the slide's controls had in `old_start`.
pub fn make_exercise(slide: &mut Slide, old_start: &Scene) {
    let has_pinned_picture = slide.beside.is_some();
    set_kind(slide, SlideKind::Exercise, &mut None);
    if has_pinned_picture {
        return;
    }
    let mut start = slide.scene.clone();
    for key in &slide.controls {
        if let Some((_, value)) = path::get(old_start, key) {
            _ = path::set(&mut start, key, &value);
        }
    }
    if start.check().is_ok() {
        slide.scene = start;
    }
}
