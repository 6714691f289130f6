//! Typesetting: turns text into outlines.

use std::{
    fmt,
    path::Path,
    sync::{Arc, LazyLock},
};

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont, font::Blob};
use kurbo::{Affine, BezPath, Point};
use serde::{Deserialize, Serialize};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{LocationRef, Size},
    outline::{DrawSettings, OutlinePen},
};
use unicode_bidi::ParagraphBidiInfo;

use super::Outline;
use crate::base::{
    error::{Error, Result},
    platform::wire::{self, serialize_as},
    text_file::read_bytes,
};

/// A TrueType or OpenType font. If the file is a collection, this is its first font.
#[derive(Clone)]
pub struct Font {
    file: Arc<Vec<u8>>,
    shaper: harfrust::Font,
}

#[derive(Serialize, Deserialize)]
struct FontFile(#[serde(with = "wire::block")] Vec<u8>);

serialize_as!(Font, FontFile, |font| FontFile(font.file.to_vec()), |FontFile(file)| {
    Font::new(file).expect("the other end has opened it")
});

/// A text and its layout.
pub struct Setting<'a> {
    pub text: &'a str,
    /// The alignment of the lines: 0 lines up their left ends, and 1 their right ends.
    pub alignment: f64,
    /// The distance from one baseline to the next, in ems.
    pub leading: f64,
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").finish_non_exhaustive()
    }
}

fn units_per_em(font: &FontRef) -> f64 {
    font.metrics(Size::unscaled(), LocationRef::default()).units_per_em.into()
}

fn not_a_font() -> Error {
    Error::invalid("this is not a TrueType or OpenType font; a .ttf, .otf or .ttc is")
}

impl Font {
    pub const BUILTIN_FILE: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");

    pub fn builtin() -> &'static Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| Font::new(Font::BUILTIN_FILE.into()).expect("it is a font"));
        &FONT
    }

    pub fn open(path: &Path) -> Result<Self> {
        read_bytes(path).and_then(Self::new).map_err(|error| error.in_file(path))
    }

    fn new(file: Vec<u8>) -> Result<Self> {
        let file = Arc::new(file);
        let shaper = harfrust::Font::new(Blob::from(file.clone() as Arc<dyn AsRef<[u8]> + Send + Sync>), 0);
        FontRef::from_index(&file, 0).map_err(|_| not_a_font())?;
        Ok(Self { shaper: shaper.ok_or_else(not_a_font)?, file })
    }

    /// Returns the outline of a text, with the font's kerning and ligatures.
    pub fn set(&self, setting: &Setting) -> Result<Outline> {
        let font = FontRef::from_index(&self.file, 0).map_err(|_| not_a_font())?;
        let em = units_per_em(&font);
        let mut all_lines = BezPath::new();
        for (number, line) in setting.text.lines().enumerate() {
            let Pen { mut path, width, .. } = self.set_line(&font, &line.replace('\t', " "))?;
            // A font's y axis points up, and ours points down.
            let corner = (-setting.alignment * width, number as f64 * setting.leading * em);
            path.apply_affine(Affine::translate(corner) * Affine::FLIP_Y);
            all_lines.extend(path);
        }
        Outline::from_path(&all_lines)
    }

    /// Returns the path of one line of text and its width, in ems from the start of its baseline.
    pub fn line(&self, text: &str) -> Result<(BezPath, f64)> {
        let font = FontRef::from_index(&self.file, 0).map_err(|_| not_a_font())?;
        let em = units_per_em(&font);
        let Pen { path, width, .. } = self.set_line(&font, text)?;
        Ok((Affine::scale_non_uniform(1.0 / em, -1.0 / em) * path, width / em))
    }

    /// Typesets one line, run by run: right-to-left words may have left-to-right numbers among them.
    fn set_line(&self, font: &FontRef, line: &str) -> Result<Pen> {
        let mut pen = Pen::default();
        if !line.is_empty() {
            let (levels, runs) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
            for run in runs {
                let direction =
                    if levels[run.start].is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
                self.set_run(font, &line[run], direction, &mut pen)?;
            }
        }
        Ok(pen)
    }

    /// Shapes a run of text that has one direction, and draws its glyphs with the pen.
    fn set_run(&self, font: &FontRef, run: &str, direction: Direction, pen: &mut Pen) -> Result<()> {
        let mut buffer = Buffer::new();
        buffer.push_str(run);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new()).map_err(|_| not_a_font())?;

        let glyphs = font.outline_glyphs();

        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let missing = || {
                let letter = run.get(info.cluster as usize..).and_then(|rest| rest.chars().next()).unwrap_or_default();
                Error::invalid(format!("the font has no outline for {letter:?}; choose a font file that has"))
            };
            // A font uses glyph 0 for every character that it lacks.
            if info.glyph_id == 0 {
                return Err(missing());
            }
            let glyph = glyphs.get(GlyphId::new(info.glyph_id)).ok_or_else(missing)?;
            pen.origin = Point::new(pen.width + f64::from(position.x_offset), position.y_offset.into());
            glyph.draw(DrawSettings::unhinted(Size::unscaled(), LocationRef::default()), pen).map_err(|_| missing())?;
            pen.width += f64::from(position.x_advance);
        }
        Ok(())
    }
}

/// A pen that collects the glyphs of one line into a path, in font units.
#[derive(Default)]
struct Pen {
    path: BezPath,
    /// The origin of the glyph that is being drawn.
    origin: Point,
    /// The total advance of the glyphs so far.
    width: f64,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> Point {
        self.origin + (f64::from(x), f64::from(y))
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(control_x, control_y), self.at(x, y));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.path.curve_to(self.at(first_x, first_y), self.at(second_x, second_y), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
