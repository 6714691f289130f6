//! The table of keys in `docs/scenes.md` says what the code declares.

use noisefield_engine::{
    model::{flow::Force, stack::Layer},
    scene::{Scene, Track},
    values::{color::Palette, param::path},
};

/// Run with `UPDATE_DOCS=1` to rewrite the table.
#[test]
fn the_reference_lists_every_key_as_declared() {
    let defaults = Scene {
        layers: vec![Layer::default()],
        forces: vec![Force::default()],
        tracks: vec![Track::default()],
        ..Scene::default()
    };
    let row = |key: &String| {
        let (param, _) = defaults.param(key);
        format!(
            "| `{}` | `{}` | {} | {} |\n",
            key.replace("layers.0.", "layers.NAME.").replace(".0.", ".N."),
            defaults.get(key).unwrap(),
            param.rule.allowed(),
            param.help
        )
    };
    let table = format!(
        "| Key | Default | Takes | Effect |\n|---|---|---|---|\n{}",
        path::keys(&defaults).iter().filter(|key| !key.starts_with("layers.0.noise.")).map(row).collect::<String>()
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenes.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, listed) = page.split_at(page.find("| Key | Default |").unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, format!("{prose}{table}")).unwrap();
    }
    assert_eq!(listed, table);
    assert!(Palette::builtin_names().all(|name| prose.contains(&format!("`{name}`"))));
}
