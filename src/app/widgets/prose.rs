//! Shows a user's text in any script. egui lays out every line from left to right, so this reorders the lines that
//! have right-to-left words.

use egui::{
    Align, Context, FontId, Label, Layout, Response, Role, TextFormat, Ui, WidgetInfo,
    text::{LayoutJob, LayoutSection},
};
use noisefield_engine::base::platform::IS_PAGE;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

const BRACKETS: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];

fn is_right_to_left(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Shows a text that wraps at the available width.
pub fn show(ui: &mut Ui, text: &str, format: &TextFormat) -> Response {
    if !text.contains(is_right_to_left) {
        return ui.label(LayoutJob::single_section(text.into(), format.clone()));
    }
    let paragraphs = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for paragraph in text.lines() {
            let level = ParagraphBidiInfo::new(paragraph, None).paragraph_level;
            let side = if level.is_rtl() { Align::Max } else { Align::Min };
            for line in wrapped(ui, paragraph, level, format) {
                let label = Label::new(job(line, Some(level), format)).selectable(false).wrap();
                let response = ui.with_layout(Layout::top_down(side), |ui| ui.add(label)).inner;
                response.widget_info(|| WidgetInfo::labeled(Role::Label, true, line));
            }
        }
    });
    paragraphs.response
}

/// Returns one line of text, ready to show. `level` gives its paragraph's direction, which `None` takes from the line.
pub fn job(line: &str, level: Option<Level>, format: &TextFormat) -> LayoutJob {
    let mut job = LayoutJob::default();
    // egui shapes each section by itself, so it can't reorder the pieces again.
    for piece in visual_pieces(line, level, !IS_PAGE) {
        let start = job.text.len();
        job.text += &piece;
        let byte_range = start.into()..job.text.len().into();
        job.sections.push(LayoutSection::new(byte_range, format.clone()));
    }
    job
}

/// Breaks a paragraph at spaces, into lines that fit the available width.
fn wrapped<'a>(ui: &Ui, paragraph: &'a str, level: Level, format: &TextFormat) -> Vec<&'a str> {
    let width_of = |word| ui.painter().layout_job(job(word, Some(level), format)).size().x;
    let mut lines = Vec::new();
    let (mut start, mut end, mut width) = (0, 0, 0.0);
    for word in paragraph.split_inclusive(' ') {
        let word_width = width_of(word);
        if width + word_width > ui.available_width() && end > start {
            lines.push(paragraph[start..end].trim_end());
            (start, width) = (end, 0.0);
        }
        end += word.len();
        width += word_width;
    }
    lines.push(if paragraph.is_empty() { " " } else { paragraph[start..].trim_end() });
    lines
}

/// Cuts a line into pieces, in their order from left to right.
///
/// If `shapes_words` is set, a right-to-left word stays one piece, which the font joins and reverses. A page draws each
/// letter by itself, so there the letters are reversed here, and Arabic ones are replaced by their joined forms.
fn visual_pieces(line: &str, level: Option<Level>, shapes_words: bool) -> Vec<String> {
    if !line.contains(is_right_to_left) {
        return vec![line.into()];
    }
    let line = if shapes_words { line.into() } else { ar_reshaper::reshape_line(line) };
    let (levels, runs) = ParagraphBidiInfo::new(&line, level).visual_runs(0..line.len());
    let pieces_of = |run: std::ops::Range<usize>| {
        let is_reversed = levels[run.start].is_rtl();
        let mut pieces: Vec<String> = Vec::new();
        for letter in line[run].chars() {
            let continues = |piece: &&mut String| match bidi_class(letter) {
                BidiClass::NSM | BidiClass::BN => true,
                BidiClass::R | BidiClass::AL => shapes_words && piece.starts_with(is_right_to_left),
                BidiClass::AN | BidiClass::EN => false,
                _ => !is_reversed,
            };
            match pieces.last_mut().filter(continues) {
                Some(piece) => piece.push(letter),
                None => pieces.push(if is_reversed { mirrored(letter) } else { letter }.into()),
            }
        }
        if is_reversed {
            pieces.reverse();
        }
        pieces
    };
    runs.into_iter().flat_map(pieces_of).collect()
}

fn mirrored(letter: char) -> char {
    let pair = BRACKETS.iter().find(|pair| pair.contains(&letter));
    pair.map_or(letter, |&[opening, closing]| if letter == opening { closing } else { opening })
}

/// Returns the letters of a text that no font has.
pub fn missing_letters(ctx: &Context, text: &str) -> String {
    const NOT_A_LETTER: char = '\u{10ffff}';
    // A page draws letters that egui's own fonts lack, so only the drawn glyph tells whether one is missing.
    let glyph_of = |letter: char| {
        let galley =
            ctx.fonts_mut(|fonts| fonts.layout_no_wrap(letter.into(), FontId::default(), egui::Color32::WHITE));
        galley.rows.first().and_then(|row| row.glyphs.first()).map(|glyph| glyph.uv_rect)
    };
    let mut missing = String::new();
    for letter in text.chars().filter(|&letter| letter.is_alphanumeric() && !letter.is_ascii()) {
        let is_in_font = ctx.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter));
        if !is_in_font && !missing.contains(letter) && (!IS_PAGE || glyph_of(letter) == glyph_of(NOT_A_LETTER)) {
            missing.push(letter);
        }
    }
    missing
}

#[cfg(test)]
mod tests {
    use super::visual_pieces;

    #[test]
    fn right_to_left_words_are_laid_out_from_the_right() {
        assert_eq!(visual_pieces("שלום (עולם) 12", None, true), ["1", "2", " ", "(", "עולם", ")", " ", "שלום"]);
        assert_eq!(visual_pieces("say שלום עולם", None, false).concat(), "say םלוע םולש");
        // These are the final, medial and initial forms of beh, from left to right.
        assert_eq!(visual_pieces("ببب", None, false).concat(), "\u{fe90}\u{fe92}\u{fe91}");
    }
}
