//! Lines of coordinates, as people type them and as spreadsheets save them.

use noisefield_engine::{
    base::error::{Error, Result, excerpt},
    model::view::COORDINATE,
};

/// The names that a header row may give each coordinate. The third is optional.
pub type Names = &'static [&'static [&'static str]];
pub const XYZ: Names = &[&["x"], &["y"], &["z"]];
pub const LON_LAT: Names = &[&["longitude", "lon", "lng", "long"], &["latitude", "lat"]];

/// The error values of spreadsheets, which would otherwise be taken for comments.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// A parser that reads points line by line, and remembers the header row.
pub struct PointReader {
    names: Names,
    /// The column of each coordinate and the number of columns, if there was a header row.
    header: Option<(Vec<usize>, usize)>,
    /// The separator that a `sep=` line has named.
    separator: Option<char>,
    preamble: Preamble,
}

/// How far the reader is through the rows before the first point.
enum Preamble {
    Unread,
    /// A row of words has been read that names no columns. The error is reported if it turns out to be no title.
    MaybeTitle {
        refusal: Error,
        could_be_header: bool,
    },
    Over,
}

impl PointReader {
    pub fn new(names: Names) -> Self {
        Self { names, header: None, separator: None, preamble: Preamble::Unread }
    }

    /// Fails if the input has ended after a row that was taken for a title.
    pub fn finish(self) -> Result<()> {
        if let Preamble::MaybeTitle { refusal, .. } = self.preamble { Err(refusal) } else { Ok(()) }
    }

    /// Parses a line into two or three coordinates. Returns `None` for a blank line, a comment, a title or the header.
    pub fn read(&mut self, line: &str) -> Result<Option<Vec<f64>>> {
        let line = line.trim_start_matches('\u{feff}').replace(['−', '–'], "-");
        // Excel reads this line as the name of the separator, and some programs write it for that reason.
        if let (Preamble::Unread, Some(rest)) = (&self.preamble, line.trim_start_matches('"').strip_prefix("sep=")) {
            self.separator = rest.chars().next();
            return Ok(None);
        }
        let line = line.trim();
        if line.contains('\r') {
            return Err(Error::invalid("lines must end in LF or CRLF, and not in CR alone"));
        }
        if SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error)) {
            return Err(Error::invalid(format!(
                "\"{}\" starts with a spreadsheet's error, and not a number",
                excerpt(line)
            )));
        }
        let (fields, separator) = fields(line, self.separator);
        if fields.is_empty() {
            return Ok(None);
        }
        let expected = if self.names == XYZ { "\"x y\" or \"x y z\"" } else { "\"longitude latitude\"" };
        let refuse = |reason: &str| Error::invalid(format!("expected {expected}{reason}, not \"{}\"", excerpt(line)));

        let is_word =
            |field: &&str| field.parse::<f64>().is_err() && field.chars().next().is_none_or(char::is_alphabetic);
        let is_text = fields.first().is_some_and(is_word) && (separator == ' ' || fields.iter().all(is_word));
        match std::mem::replace(&mut self.preamble, Preamble::Over) {
            Preamble::Over => {}
            _ if is_text && let Some(columns) = self.columns_named_in(&fields) => {
                self.header = Some((columns, fields.len()));
                return Ok(None);
            }
            Preamble::Unread if is_text => {
                let refusal = refuse(", or a header row with those names");
                self.preamble = Preamble::MaybeTitle { refusal, could_be_header: separator != ' ' };
                return Ok(None);
            }
            Preamble::MaybeTitle { refusal, could_be_header: true } => return Err(refusal),
            Preamble::Unread | Preamble::MaybeTitle { .. } => {}
        }
        let chosen: Vec<&str> = match &self.header {
            Some((_, count)) if fields.len() > *count => {
                return Err(refuse(&format!(" in the header's {count} columns")));
            }
            Some((columns, _)) => columns.iter().map_while(|&column| fields.get(column).copied()).collect(),
            None => fields,
        };
        let has_decimal_commas = has_decimal_commas(&chosen, separator);
        let parse = |field: &str| {
            if has_decimal_commas { field.replace('.', "").replace(',', ".").parse().ok() } else { number(field) }
        };
        let numbers: Option<Vec<f64>> = chosen.into_iter().map(parse).collect();
        match numbers {
            None => {
                Err(refuse(" as numbers with one kind of decimal mark, parted by spaces, tabs, commas or semicolons"))
            }
            Some(numbers) if !(2..=self.names.len()).contains(&numbers.len()) => Err(refuse("")),
            Some(numbers) if !numbers.iter().all(|number| number.abs() <= COORDINATE.max) => {
                Err(refuse(&format!(", each {COORDINATE}")))
            }
            Some(numbers) if self.names == LON_LAT && numbers[1].abs() > 90.0 => {
                Err(refuse(" with a latitude from -90 to 90"))
            }
            numbers => Ok(numbers),
        }
    }

    /// Returns the column of each coordinate, or `None` if the header does not name the first two.
    fn columns_named_in(&self, header: &[&str]) -> Option<Vec<usize>> {
        let column = |names: &&[&str]| header.iter().position(|field| names.contains(&field.to_lowercase().as_str()));
        // Map data often calls the longitude and the latitude x and y.
        let found = [self.names, &XYZ[..2]].map(|names| names.iter().map_while(column).collect::<Vec<_>>());
        found.into_iter().find(|columns| columns.len() >= 2)
    }
}

fn split_outside_quotes(line: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut is_quoted = false;
    let parts = line.split(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && is_separator(c)
    });
    parts.collect()
}

/// Splits a line into fields at the `named` separator, or else at the first that it uses out of semicolons, tabs, commas
/// and spaces. Drops a comment, and the empty fields that spreadsheets leave at the end. Also returns the separator.
fn fields(line: &str, named: Option<char>) -> (Vec<&str>, char) {
    let line = split_outside_quotes(line, |c| c == '#')[0].trim_end_matches([';', ',', ' ', '\t']);
    let split_at = |separator: char| {
        let fields = split_outside_quotes(line, |c| c == separator);
        (fields.len() > 1).then_some((fields, separator))
    };
    let is_one_cell = |field: &&str| {
        let is_one_word = !field.trim().contains(' ') || field.contains(char::is_alphabetic);
        is_one_word && *field != " " && !field.ends_with(',') && !field.starts_with(',')
    };
    let by_tabs = || split_at('\t').filter(|(fields, _)| fields.iter().all(is_one_cell));
    let by_blanks = || {
        (split_outside_quotes(line, char::is_whitespace).into_iter().filter(|field| !field.is_empty()).collect(), ' ')
    };
    let by_guess = || split_at(';').or_else(by_tabs).or_else(|| split_at(','));
    let (fields, separator) = named.and_then(split_at).or_else(by_guess).unwrap_or_else(by_blanks);
    (fields.into_iter().map(|field| field.trim().trim_matches('"').trim()).collect(), separator)
}

/// Returns whether a row's commas are decimal marks. Spreadsheets that write them part their cells with semicolons.
/// With any other separator, "1,200" could as well be a thousand and more, so another field has to settle it.
fn has_decimal_commas(fields: &[&str], separator: char) -> bool {
    let has_decimal_point = |field: &&str| {
        let (integer_part, fraction) = field.split_once(',').unwrap_or((field, ""));
        let groups_thousands = !fraction.is_empty() && integer_part.split('.').skip(1).all(|group| group.len() == 3);
        fraction.contains('.') || integer_part.contains('.') && !groups_thousands
    };
    let settles_it =
        |field: &&str| field.split_once(',').is_some_and(|(_, fraction)| separator == ';' || fraction.len() != 3);
    fields.iter().any(settles_it) && !fields.iter().any(has_decimal_point)
}

/// Parses a number. Commas may mark thousands only if a decimal point follows, because "1,200" could mean 1.2.
fn number(field: &str) -> Option<f64> {
    let (integer_part, _) = field.split_once('.').unwrap_or_default();
    let is_grouped = integer_part.split(',').skip(1).all(|group| group.len() == 3);
    let separators = if is_grouped { integer_part.matches(',').count() } else { 0 };
    field.replacen(',', "", separators).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(names: Names, text: &str) -> Result<Vec<Vec<f64>>> {
        let mut reader = PointReader::new(names);
        let points = text.split('\n').filter_map(|line| reader.read(line).transpose()).collect::<Result<_>>()?;
        reader.finish().map(|()| points)
    }

    #[test]
    fn a_table_gives_the_same_points_however_it_is_saved() {
        for text in [
            "-1.75 1200.5",
            "-1.75 \t \t1200.5",
            "-1.75,\"1,200.5\"",
            "\"-1.75\";1,200.5;;\r",
            "# made by hand\n\nx,y\n-1.75, 1200.5  # the peak",
            "\u{feff}\"Y\",\"name\",\"X\"\n1200.5,\"Hill, #1\",-1.75",
            "-1,75;1200,5",
            "x;y\n−1,75;1.200,5\r",
            "-1,75\t1200,5",
            "\"-1,75\",\"1200,5\"",
            "-1.75,\t1200.5",
            "sep=;\r\nx;y\r\n-1,75;1200,5",
            "sep=|\ny|x\n1200.5|-1.75",
            "Survey of 2026;;\n\n-1,75;1200,5",
            "Survey, in spring\ny,x\n1200.5,-1.75",
            ",x,y\n0,-1.75,1200.5",
            "place name\tx\ty\nHigh Hill\t-1.75\t1200.5",
        ] {
            assert_eq!(read(XYZ, text).unwrap(), [[-1.75, 1200.5]], "{text}");
        }
        assert_eq!(read(LON_LAT, "Lat,Lon\n10,120").unwrap(), [[120.0, 10.0]]);
    }

    #[test]
    fn what_is_ambiguous_is_refused() {
        for text in [
            "1,\"1,200\"",
            "1;1,20.5",
            "1,5;2.5",
            "1,200\t3",
            "only words",
            "\"1,2\"",
            "a,b\n1,2",
            "x,y\n1,1,200.5",
            "1 2\nx y",
            "nan inf",
            "#N/A,2",
        ] {
            assert!(read(XYZ, text).is_err(), "{text}");
        }
    }
}
