//! Warnings about what a file will leave out or change. A warning about a key starts with that key.

use crate::{
    base::progress::Abort,
    export::{
        Abilities, Estimate, Format, Frames, Layout, Series,
        format::Transparency,
        is_clipped,
        paper::{MM_PER_INCH, bleed_in_pixels},
        writers::vector::drawn_and_lost_paint,
    },
    render::analysis::values_in_view,
    scene::{ExportSettings, Map, Mode, SPLAT_NAMES, Sampling, Scene, Unit},
};

/// Returns the warnings that are known before anything is rendered.
pub fn foreseen(scene: &Scene, format: Format, layout: &Layout) -> Vec<String> {
    let has_frames = layout.has_frames();
    let abilities = format.abilities();
    let name = format.extension();
    let export = &scene.export;
    let defaults = ExportSettings::default();
    let stored = format.stored_size(scene.canvas.size());
    let has_soft_edges = scene.mode != Mode::Planet || scene.planet.atmosphere > 0.0;
    let translucent_films = Format::extensions_where(Abilities::is_translucent_film).join(", ");

    let [has_drawn_paint, has_lost_paint] = if abilities.is_vector { drawn_and_lost_paint(scene) } else { [false; 2] };

    let mut warnings = scene.unused_settings();
    let mut warn_if = |applies: bool, text: String| {
        if applies {
            warnings.push(text);
        }
    };
    warn_if(
        has_frames && scene.is_drawing() && scene.view.period > 0,
        "view.loop can't close a drawing in permanent ink, which ends with a hard cut; set flow.fade".into(),
    );
    warn_if(
        abilities.has_floats && export.unit == Unit::Values && export.range != defaults.range && export.maps.is_empty(),
        format!("export.range is ignored: .{name} holds the values as they are"),
    );
    warn_if(
        scene.map() == Map::Normal && export.range[0] > export.range[1],
        "export.range turns the heights upside down, but not these normals, so the two won't match".into(),
    );
    warn_if(
        !abilities.has_dpi && !abilities.is_animated && scene.map() == Map::Color && export.dpi != defaults.dpi,
        format!("export.dpi is ignored: .{name} has no place for it"),
    );
    warn_if(
        abilities.is_vector && scene.flow.backdrop > 0.0 && !export.transparent,
        format!("flow.backdrop is ignored: .{name} holds only the lines"),
    );
    warn_if(
        export.bleed > 0.0 && !takes_bleed(scene, format, layout),
        "export.bleed is ignored: only a .png, .tif, .jpg or .pdf in color has one, and no sheet or frame".into(),
    );
    warn_if(
        export.unit != Unit::Values && !abilities.has_floats,
        "export.unit is ignored: only an .exr or an .npy holds floats".into(),
    );
    warn_if(
        export.texture > 0 && format != Format::Glb,
        "export.texture is ignored: only a .glb holds textures".into(),
    );
    warn_if(export.rgb && format != Format::Exr, "export.rgb is ignored: it is for an .exr".into());
    warn_if(
        export.deep && !export.is_deep() && export.maps.is_empty(),
        "export.deep is ignored: it is for normals, flow and packed channels".into(),
    );
    warn_if(
        export.pen > 0.0 && !abilities.is_vector,
        "export.pen is ignored: only an .svg or a .pdf is hatched".into(),
    );
    warn_if(
        scene.is_translucent() && abilities.transparency == Transparency::None,
        format!(
            ".{name} has no alpha, so whatever is clear is {}",
            if scene.mode == Mode::Flow { "paper" } else { "black" }
        ),
    );
    warn_if(
        scene.is_translucent() && abilities.transparency == Transparency::OnOrOff && has_soft_edges,
        format!("a pixel of .{name} is either clear or opaque; {translucent_films} keep all the alpha"),
    );
    let copies = scene_copies(scene, format, layout);
    warn_if(
        copies.is_none() && abilities.carries_scene && export.carries_scene && scene.has_images(),
        "export.scene puts the scene into the file, with the whole of each image in it; turn it off to leave them out"
            .into(),
    );
    warn_if(
        has_drawn_paint && export.pen > 0.0 && scene.flow.avoid.is_empty(),
        "a pen hides nothing, so lines will cross the layers that paint; flow.avoid keeps them clear".into(),
    );
    warn_if(
        (bleed_in_pixels(scene) as f64) < (export.bleed / MM_PER_INCH * export.dpi).round(),
        "export.bleed is cut to the picture's shorter side".into(),
    );
    warn_if(
        has_lost_paint,
        format!(
            "some layers that paint are ignored: .{name} holds only crisp shapes and text in one opaque color, \
             and none that is light, inverted, masked, pushed or tiled"
        ),
    );
    warn_if(
        stored != scene.canvas.size(),
        format!("an MP4's sides must be even, so this one is {}x{}", stored.width, stored.height),
    );
    warnings.extend(about_engines(scene));
    warnings.extend(about_series(scene, format, layout));
    warnings.splice(..0, copies);
    warnings
}

/// Returns the warnings about splat maps and tiles.
fn about_engines(scene: &Scene) -> impl Iterator<Item = String> {
    let export = &scene.export;
    let channel_count = 4 * scene.splat_count() - 1;
    let merged = (scene.exports_splats() && scene.splats_needed() > scene.splat_count()).then(|| {
        let cure = match SPLAT_NAMES.get(..scene.splats_needed()) {
            Some(names) => format!("; the set of maps {} keeps them apart", names.join(",")),
            None => String::new(),
        };
        let paint_count = scene.painting_layers().count();
        let sharing = paint_count - channel_count + 1;
        format!("{paint_count} layers paint, so the top {sharing} share the last channel of the splat weights{cure}")
    });
    let is_land = export.has_heights() && scene.mode == Mode::Terrain;
    let stepped = (is_land && export.tile_grid().is_some() && export.sampling == Sampling::Pixels).then(|| {
        "export.sampling is \"pixels\", so the tiles share no border and an engine shows steps between them; \
         set it to \"vertices\""
            .into()
    });
    merged.into_iter().chain(stepped)
}

/// Returns a warning that says how much of a set of files is copies of the scene, if they hold images or are large.
pub fn scene_copies(scene: &Scene, format: Format, layout: &Layout) -> Option<String> {
    const NOTABLE_BYTES: u64 = 1_000_000;
    let Layout::Numbered(series) = layout else { return None };
    let count = match series {
        Series::Listed(parts) if !scene.export.maps.is_empty() => {
            parts.iter().filter(|(part, _)| format.for_part(part).abilities().carries_scene).count() as u64
        }
        _ if format.abilities().carries_scene => series.count().into(),
        _ => 0,
    };
    let artwork_bytes: u64 = scene.layers.iter().map(|layer| layer.stored_bytes() as u64).sum();
    if !scene.export.carries_scene || count < 2 || !scene.has_images() && count * artwork_bytes < NOTABLE_BYTES {
        return None;
    }
    let size = Estimate { seconds: None, bytes: Some(count * scene.to_toml().len() as u64) }.size()?;
    Some(format!(
        "export.scene puts a copy of the scene and its artwork into each of {count} files, which takes {size} in all; \
         turn it off to leave them out"
    ))
}

/// Returns whether the export can have a bleed. Frames, sheets, tiles, faces and sets of maps can't.
pub fn takes_bleed(scene: &Scene, format: Format, layout: &Layout) -> bool {
    format.takes_bleed(scene)
        && !layout.has_frames()
        && !matches!(layout, Layout::Sheet(_) | Layout::Numbered(Series::Listed(_)))
        && scene.export.tile.is_empty()
}

/// Returns the warnings about sheets, varied keys and frames.
fn about_series(scene: &Scene, format: Format, layout: &Layout) -> Vec<String> {
    let export = &scene.export;
    let is_sheet = matches!(layout, Layout::Sheet(_));
    let rows_wrap = match layout {
        Layout::Sheet(sheet) if export.vary.len() == 2 && export.picks.is_empty() => {
            sheet.grid()[0] != sheet.series.grid()[0]
        }
        _ => false,
    };
    let candidates = [
        (
            rows_wrap,
            "export.sheet has not one column for each value of the second key, so its rows wrap; --sheet auto has",
        ),
        (export.gap > 0 && !is_sheet, "export.gap is ignored: only a sheet has gaps"),
        (export.labels && !is_sheet, "export.labels is ignored: only a sheet has labels"),
        (export.captions && !format.abilities().is_animated, "export.captions is ignored: only a film has captions"),
        (
            export.labels && is_sheet && scene.map() == Map::Height,
            "export.labels leaves its room blank: heights have no ink",
        ),
        (!export.picks.is_empty() && export.vary.is_empty(), "export.picks is ignored: it picks from export.vary"),
    ];
    let mut warnings: Vec<String> =
        candidates.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.into()).collect();
    let idle_keys = layout.series().map(Series::idle_keys).unwrap_or_default();
    warnings.extend(idle_keys.iter().map(|key| format!("{key} varies, and changes nothing in this picture")));
    if let Some(Series::Slides(reel)) = layout.series() {
        warnings.extend_from_slice(&reel.warnings);
    }
    if layout.has_frames() {
        warnings.extend(Frames::new(scene).warning());
        if scene.view.period > 0 && !scene.is_drawing() {
            for key in scene.unclosed_tracks() {
                warnings.push(format!(
                    "{key} jumps where the loop closes, or runs on past it; \
                     end its track there, on the value that it starts with"
                ));
            }
        }
    }
    warnings
}

/// Returns the warning that this fraction of the heights is clipped.
pub fn clipped_heights(fraction: f64) -> String {
    format!("{}% of the heights lie outside export.range, and are clipped", percent(fraction))
}

/// Returns a warning if a coarse sample of the picture has heights outside `export.range`.
pub fn likely_clipping(scene: &Scene, abort: Abort) -> Option<String> {
    let values = values_in_view(scene, abort);
    let clipped = values.iter().filter(|&&value| is_clipped(value, scene.export.range)).count();
    let fraction = clipped as f64 / values.len() as f64;
    (clipped > 0).then(|| match scene.map() {
        Map::Normal => {
            format!(
                "export.range flattens {}% of the heights, but not these normals, so the two won't match",
                percent(fraction)
            )
        }
        _ => clipped_heights(fraction),
    })
}

fn percent(fraction: f64) -> String {
    if fraction < 0.001 { "under 0.1".into() } else { format!("{:.1}", 100.0 * fraction) }
}
