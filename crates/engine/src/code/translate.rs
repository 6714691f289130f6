//! Translates a definition from the library's language into a target language, line by line.

use super::{
    Dialect::{self, Glsl, Hlsl, JavaScript, Python, Wgsl},
    tokens::{Mention, as_operand, items, rewritten, split_comment, tokens},
    wgsl_lists,
};

/// The library's types, each with its name in WGSL.
const TYPES: [(&str, &str); 3] = [("float", "f32"), ("int", "i32"), ("uint", "u32")];
const MAX_LINE_WIDTH: usize = 116;
const INDENT: &str = "    ";

struct Translator<'a> {
    dialect: Dialect,
    /// The variables that change after they are declared.
    reassigned: Vec<&'a str>,
    /// The default values of parameters, by name.
    defaults: &'a [(&'a str, String)],
}

/// Translates the lines of one definition. In Python and JavaScript, the parameters that `defaults` names become
/// optional.
pub fn translate(dialect: Dialect, lines: &[String], defaults: &[(&str, String)]) -> Vec<String> {
    let statements = lines.iter().filter_map(|line| line.trim_start().split_once(' '));
    let assignments = statements.filter(|(_, rest)| rest.trim_start_matches(['+', '-', '*']).starts_with("= "));
    let translator = Translator { dialect, reassigned: assignments.map(|(name, _)| name).collect(), defaults };
    lines.iter().flat_map(|line| translator.line(line)).collect()
}

pub fn wgsl_type(type_name: &str) -> &str {
    TYPES.iter().find(|(library_type, _)| *library_type == type_name).map_or(type_name, |(_, wgsl_name)| wgsl_name)
}

/// Splits a declaration into its type and the rest. Returns `None` if the code does not start with a type.
fn split_type(code: &str) -> Option<(&str, &str)> {
    code.split_once(' ').filter(|(type_name, _)| TYPES.iter().any(|(library_type, _)| library_type == type_name))
}

impl Translator<'_> {
    fn line(&self, line: &str) -> Vec<String> {
        let indent = &line[..line.len() - line.trim_start().len()];
        let (code, comment) = split_comment(line);
        let mut lines = self.statement(code.trim().trim_end_matches(';'));
        if let Some(comment) = comment {
            let comment = format!("{}{comment}", self.dialect.comment_mark());
            match lines.first_mut() {
                Some(first) => *first = format!("{first}  {comment}"),
                None => lines.push(comment),
            }
        }
        lines.into_iter().map(|line| format!("{indent}{line}")).collect()
    }

    fn statement(&self, code: &str) -> Vec<String> {
        if code.is_empty() || code == "}" && self.dialect == Python {
            Vec::new()
        } else if code == "}" {
            vec![code.into()]
        } else if let Some((type_name, rest)) = code.strip_prefix("const ").and_then(split_type) {
            self.constant(type_name, rest)
        } else if let Some(range) = code.strip_prefix("for (int ") {
            vec![self.loop_header(range)]
        } else if let Some((type_name, rest)) = split_type(code) {
            rest.strip_suffix(") {")
                .map_or_else(|| self.variables(type_name, rest), |head| self.function(type_name, head))
        } else {
            // Any other statement is an assignment or a `return`.
            let end = code.find("= ").map_or("return ".len(), |offset| offset + 2);
            vec![self.terminated(&format!("{}{}", &code[..end], self.expression(&code[end..])))]
        }
    }

    /// Ends a statement with a semicolon, if the language uses them.
    fn terminated(&self, statement: &str) -> String {
        format!("{statement}{}", if self.dialect == Python { "" } else { ";" })
    }

    fn expression(&self, code: &str) -> String {
        let code = rewritten(code, &mut |mention: Mention| {
            let Some((pattern, arguments)) = self.dialect.pattern_of(mention.word).zip(mention.arguments.as_ref())
            else {
                let is_bare_number =
                    !self.dialect.is_shader() && mention.word.starts_with(|c: char| c.is_ascii_digit());
                return mention.with_name(if is_bare_number {
                    mention.word.trim_end_matches('u')
                } else {
                    mention.word
                });
            };
            let call = arguments.iter().enumerate().fold(pattern.to_owned(), |call, (index, argument)| {
                call.replace(&format!("#{index}"), argument).replace(&format!("@{index}"), &as_operand(argument))
            });
            if mention.is_entire_expression { call } else { as_operand(&call) }
        });
        // The library shifts unsigned numbers, and JavaScript's `>>` would extend the sign.
        if self.dialect == JavaScript { code.replace(" >> ", " >>> ") } else { code }
    }

    fn constant(&self, type_name: &str, declaration: &str) -> Vec<String> {
        let (name, value) = declaration.split_once(" = ").unwrap_or_default();
        if let Some(name) = name.strip_suffix("[]") {
            let values: Vec<_> = value.split(", ").collect();
            let declare = |name: &str, values: &[&str]| self.list(type_name, name, values);
            if self.dialect == Wgsl {
                return wgsl_lists::define(name, wgsl_type(type_name), &values, declare);
            }
            return declare(name, &values);
        }
        let value = self.expression(value);
        vec![match self.dialect {
            Glsl => format!("const {type_name} {name} = {value};"),
            Hlsl => format!("static const {type_name} {name} = {value};"),
            Wgsl => format!("const {name}: {} = {value};", wgsl_type(type_name)),
            Python => format!("{name} = {value}"),
            JavaScript => format!("const {name} = {value};"),
        }]
    }

    /// Declares a constant array, and wraps its values if they don't fit on one line.
    fn list(&self, type_name: &str, name: &str, values: &[&str]) -> Vec<String> {
        let count = values.len();
        let values = values.join(", ");
        let (opening, closing) = match self.dialect {
            Glsl => (format!("const {type_name} {name}[{count}] = {type_name}[{count}]("), ");"),
            Hlsl => (format!("static const {type_name} {name}[{count}] = {{"), "};"),
            Wgsl => (format!("const {name} = array<{}, {count}>(", wgsl_type(type_name)), ");"),
            Python => (format!("{name} = np.array(["), "])"),
            JavaScript => (format!("const {name} = ["), "];"),
        };
        if opening.len() + values.len() <= MAX_LINE_WIDTH {
            return vec![format!("{opening}{values}{closing}")];
        }
        let mut lines = vec![opening, INDENT.into()];
        for value in values.split_inclusive(' ') {
            match lines.last_mut() {
                Some(line) if line.len() + value.len() <= MAX_LINE_WIDTH => *line += value,
                _ => lines.push(format!("{INDENT}{value}")),
            }
        }
        lines.iter().map(|line| line.trim_end().into()).chain([closing.into()]).collect()
    }

    /// Writes the first line of a `for` loop, from the text after `for (int `. Every loop counts from 0.
    fn loop_header(&self, range: &str) -> String {
        let (name, rest) = range.split_once(' ').unwrap_or_default();
        let count = self.expression(rest.split(['<', ';']).nth(2).unwrap_or_default().trim());
        let declaration = match self.dialect {
            Python => return format!("for {name} in range({count}):"),
            Glsl | Hlsl => "int",
            Wgsl => "var",
            JavaScript => "let",
        };
        format!("for ({declaration} {name} = 0; {name} < {count}; {name}++) {{")
    }

    /// Declares a list of variables, in one statement if the language allows that and the line is short enough.
    fn variables(&self, type_name: &str, list: &str) -> Vec<String> {
        let pairs = items(list).into_iter().filter_map(|item| item.split_once(" = "));
        let pairs: Vec<_> = pairs.map(|(name, value)| (name, self.expression(value))).collect();
        let one_line = self.declaration(type_name, &pairs);
        // Python computes all the values of a line before it assigns any of them.
        let reads_earlier_name = |(index, (_, value)): (usize, &(&str, String))| {
            pairs[..index].iter().any(|(name, _)| tokens(value).any(|token| token == *name))
        };
        let needs_own_lines =
            self.dialect == Wgsl || self.dialect == Python && pairs.iter().enumerate().any(reads_earlier_name);
        if !needs_own_lines && one_line.len() + INDENT.len() <= MAX_LINE_WIDTH {
            return vec![one_line];
        }
        pairs.chunks(1).map(|pair| self.declaration(type_name, pair)).collect()
    }

    /// Writes one statement that declares variables, from pairs of a name and a value.
    fn declaration(&self, type_name: &str, pairs: &[(&str, String)]) -> String {
        let is_reassigned = pairs.iter().any(|(name, _)| self.reassigned.contains(name));
        let keyword = match self.dialect {
            Python => {
                let (names, values): (Vec<_>, Vec<_>) =
                    pairs.iter().map(|(name, value)| (*name, value.as_str())).unzip();
                return format!("{} = {}", names.join(", ").trim_matches(['[', ']']), values.join(", "));
            }
            Glsl | Hlsl => type_name,
            Wgsl if is_reassigned => "var",
            JavaScript if !is_reassigned => "const",
            Wgsl | JavaScript => "let",
        };
        let pairs: Vec<_> = pairs.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        format!("{keyword} {};", pairs.join(", "))
    }

    /// Writes the start of a function. `head` is its name and its parameters, without the closing bracket.
    fn function(&self, type_name: &str, head: &str) -> Vec<String> {
        let (name, parameters) = head.split_once('(').unwrap_or_default();
        let parameters: Vec<_> = items(parameters).into_iter().filter_map(split_type).collect();
        let join_parameters = |write: &dyn Fn(&str, &str) -> String| {
            parameters.iter().map(|(type_name, name)| write(type_name, name)).collect::<Vec<_>>().join(", ")
        };
        let with_default =
            |name: &str, equals_sign: &str| match self.defaults.iter().find(|(parameter, _)| *parameter == name) {
                Some((_, value)) => format!("{name}{equals_sign}{value}"),
                None => name.into(),
            };
        match self.dialect {
            Glsl | Hlsl => vec![format!("{type_name} {head}) {{")],
            Python => vec![format!("def {name}({}):", join_parameters(&|_, name| with_default(name, "=")))],
            JavaScript => {
                vec![format!("function {name}({}) {{", join_parameters(&|_, name| with_default(name, " = ")))]
            }
            // WGSL's parameters are immutable, so each one that the body assigns to is copied into a variable.
            Wgsl => {
                let copy_prefix = |name: &str| if self.reassigned.contains(&name) { "given_" } else { "" };
                let listed = join_parameters(&|type_name, name| {
                    format!("{}{name}: {}", copy_prefix(name), wgsl_type(type_name))
                });
                let copied = parameters.iter().filter(|(_, name)| self.reassigned.contains(name));
                let copies = copied.map(|(_, name)| format!("{INDENT}var {name} = given_{name};"));
                [format!("fn {name}({listed}) -> {} {{", wgsl_type(type_name))].into_iter().chain(copies).collect()
            }
        }
    }
}
