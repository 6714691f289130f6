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
    is_first_row: bool,
}

impl PointReader {
    pub fn new(names: Names) -> Self {
        Self { names, header: None, is_first_row: true }
    }

    /// Parses a line into two or three coordinates. Returns `None` for a blank line, a comment or the header.
    pub fn read(&mut self, line: &str) -> Result<Option<Vec<f64>>> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.contains('\r') {
            return Err(Error::invalid("lines must end in LF or CRLF, and not in CR alone"));
        }
        if SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error)) {
            return Err(Error::invalid(format!(
                "\"{}\" starts with a spreadsheet's error, and not a number",
                excerpt(line)
            )));
        }
        let fields = fields(line);
        if fields.is_empty() {
            return Ok(None);
        }
        let expected = if self.names == XYZ { "\"x y\" or \"x y z\"" } else { "\"longitude latitude\"" };
        let refuse = |reason: &str| Error::invalid(format!("expected {expected}{reason}, not \"{}\"", excerpt(line)));

        let is_word =
            |field: &&str| field.parse::<f64>().is_err() && field.chars().next().is_none_or(char::is_alphabetic);
        let is_header = self.is_first_row && fields.iter().all(is_word);
        self.is_first_row = false;
        if is_header {
            let columns = self.columns_named_in(&fields).ok_or_else(|| refuse(", or a header row with those names"))?;
            self.header = Some((columns, fields.len()));
            return Ok(None);
        }
        let chosen: Vec<&str> = match &self.header {
            Some((_, count)) if fields.len() > *count => {
                return Err(refuse(&format!(" in the header's {count} columns")));
            }
            Some((columns, _)) => columns.iter().map_while(|&column| fields.get(column).copied()).collect(),
            None => fields,
        };
        let numbers: Option<Vec<f64>> = chosen.into_iter().map(number).collect();
        match numbers {
            None => Err(refuse(" as numbers with decimal points, parted by spaces, tabs, commas or semicolons")),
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

/// Splits a line into fields at the first separator that it uses, out of semicolons, commas, tabs and spaces.
/// Drops a comment, and the empty fields that spreadsheets leave at the end.
fn fields(line: &str) -> Vec<&str> {
    let line = split_outside_quotes(line, |c| c == '#')[0].trim_end_matches([';', ',', ' ', '\t']);
    let split_at =
        |separator: char| Some(split_outside_quotes(line, |c| c == separator)).filter(|fields| fields.len() > 1);
    let is_one_word = |field: &&str| !field.trim().contains(' ') || field.contains(char::is_alphabetic);
    let by_tabs = || split_at('\t').filter(|fields| fields.iter().all(|field| is_one_word(field) && *field != " "));
    let by_blanks =
        || split_outside_quotes(line, char::is_whitespace).into_iter().filter(|field| !field.is_empty()).collect();
    let fields = split_at(';').or_else(|| split_at(',')).or_else(by_tabs).unwrap_or_else(by_blanks);
    fields.into_iter().map(|field| field.trim().trim_matches('"').trim()).collect()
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
        text.split('\n').filter_map(|line| reader.read(line).transpose()).collect()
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
            "1,5;2,5",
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
