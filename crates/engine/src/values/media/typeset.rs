//! Typesetting: turns text into outlines.

use std::ops::Range;

use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShaperFont, Tag};
use kurbo::{Affine, BezPath, PathEl, Point, Shape};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{Location, Size},
    outline::{DrawSettings, OutlinePen},
};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::{Font, Outline, font::not_a_font};
use crate::base::error::{Error, Result};

/// A text and its layout.
pub struct Setting<'a> {
    pub text: &'a str,
    /// The alignment of the lines: 0 lines up their left ends, and 1 their right ends.
    pub alignment: f64,
    /// The distance from one baseline to the next, in ems.
    pub leading: f64,
    /// The weight of a variable font. Other fonts ignore it.
    pub weight: f64,
    /// The space that is added between letters, in ems.
    pub tracking: f64,
}

impl<'a> Setting<'a> {
    pub const REGULAR_WEIGHT: f64 = 400.0;

    pub fn plain(text: &'a str) -> Self {
        Self { text, alignment: 0.0, leading: 1.0, weight: Self::REGULAR_WEIGHT, tracking: 0.0 }
    }
}

/// A font at one weight and with one letter spacing.
struct Typesetter<'a> {
    tables: FontRef<'a>,
    shaper: harfrust::Font,
    location: Location,
    /// The font's units in one em.
    em: f64,
    tracking: f64,
}

impl Font {
    /// Returns the outline of a text, with the font's kerning and ligatures.
    pub fn set(&self, setting: &Setting) -> Result<Outline> {
        let typesetter = Typesetter::new(self, setting);
        let mut all_lines = BezPath::new();
        for (number, line) in setting.text.lines().enumerate() {
            let Pen { mut path, width, .. } = typesetter.set_line(&line.replace('\t', " "))?;
            // A font's y axis points up, and ours points down.
            let corner = (-setting.alignment * width, number as f64 * setting.leading * typesetter.em);
            path.apply_affine(Affine::translate(corner) * Affine::FLIP_Y);
            all_lines.extend(path);
        }
        // A font's file has only closed contours, so the edge that closes a single line is not meant to be drawn.
        if self.is_single_line() {
            all_lines = all_lines.iter().filter(|element| *element != PathEl::ClosePath).collect();
        }
        Outline::from_path(&all_lines)
    }

    /// Returns whether this is a font for plotters, whose letters are lines. Its hyphen and its slash have no area.
    pub fn is_single_line(&self) -> bool {
        let is_line = |(path, _): (BezPath, f64)| !path.is_empty() && path.area().abs() < 1e-4;
        ["-", "/"].into_iter().all(|mark| self.line(mark).is_ok_and(is_line))
    }

    /// Returns the path of one line of text and its width, in ems from the start of its baseline.
    pub fn line(&self, text: &str) -> Result<(BezPath, f64)> {
        let typesetter = Typesetter::new(self, &Setting::plain(text));
        let Pen { path, width, .. } = typesetter.set_line(text)?;
        let em = typesetter.em;
        Ok((Affine::scale_non_uniform(1.0 / em, -1.0 / em) * path, width / em))
    }
}

/// Returns the script whose rules shape a letter, or `None` for spaces, digits and marks, which all scripts share.
fn script_of(letter: char) -> Option<Script> {
    match letter.script() {
        Script::Common | Script::Inherited | Script::Unknown => None,
        // These are shaped alike, and fonts kern between them.
        Script::Greek | Script::Cyrillic => Some(Script::Latin),
        script => Some(script),
    }
}

/// Splits a text into runs of one script each. A shared character stays with the letter before it.
fn script_runs(text: &str) -> Vec<(Range<usize>, Option<Script>)> {
    let mut runs = vec![(0..text.len(), None)];
    for (offset, script) in text.char_indices().filter_map(|(offset, letter)| Some((offset, script_of(letter)?))) {
        let (range, current) = runs.last_mut().expect("there is a first run");
        if *current.get_or_insert(script) != script {
            range.end = offset;
            runs.push((offset..text.len(), Some(script)));
        }
    }
    runs
}

/// Returns whether the letters of a script are joined, so that space between them would break the words.
fn is_joined(script: Script) -> bool {
    use Script::{Arabic, Bengali, Devanagari, Gurmukhi, Mongolian, Nko, Syriac};
    matches!(script, Arabic | Syriac | Nko | Mongolian | Devanagari | Bengali | Gurmukhi)
}

impl<'a> Typesetter<'a> {
    fn new(font: &'a Font, setting: &Setting) -> Self {
        let tables = font.tables();
        let (shaper, location) = font.at_weight(setting.weight);
        let em = tables.metrics(Size::unscaled(), &location).units_per_em.into();
        Self { tables, shaper, location, em, tracking: setting.tracking }
    }

    /// Typesets one line from left to right, in runs that have one direction and one script.
    fn set_line(&self, line: &str) -> Result<Pen> {
        let mut pen = Pen::default();
        if line.is_empty() {
            return Ok(pen);
        }
        let (levels, runs) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
        for run in runs {
            let direction = if levels[run.start].is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
            let text = &line[run];
            let mut parts = script_runs(text);
            if direction == Direction::RightToLeft {
                parts.reverse();
            }
            for (part, script) in parts {
                let spacing = if script.is_some_and(is_joined) { 0.0 } else { self.tracking * self.em };
                self.set_run(&text[part], direction, spacing, &mut pen)?;
            }
        }
        Ok(pen)
    }

    /// Shapes a run of text, and draws its glyphs with the pen. `spacing` goes before each letter but a line's first.
    fn set_run(&self, run: &str, direction: Direction, spacing: f64, pen: &mut Pen) -> Result<()> {
        let mut buffer = Buffer::new();
        buffer.push_str(run);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        // A ligature would stay tight between letters that are spaced out.
        let no_ligatures = [Feature::new(Tag::new(b"liga"), 0, ..)];
        let options = ShapeOptions::new().features(if spacing == 0.0 { &[] } else { &no_ligatures });
        harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, options).map_err(|_| not_a_font())?;

        let glyphs = self.tables.outline_glyphs();
        let mut last_cluster = None;
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let missing = || {
                let letter = run.get(info.cluster as usize..).and_then(|rest| rest.chars().next()).unwrap_or_default();
                Error::invalid(format!("the font has no outline for {letter:?}; choose a font that has"))
            };
            // A font uses glyph 0 for every character that it lacks.
            if info.glyph_id == 0 {
                return Err(missing());
            }
            let glyph = glyphs.get(GlyphId::new(info.glyph_id)).ok_or_else(missing)?;
            if last_cluster != Some(info.cluster) && pen.width != 0.0 {
                pen.width += spacing;
            }
            last_cluster = Some(info.cluster);
            pen.origin = Point::new(pen.width + f64::from(position.x_offset), position.y_offset.into());
            glyph.draw(DrawSettings::unhinted(Size::unscaled(), &self.location), pen).map_err(|_| missing())?;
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
