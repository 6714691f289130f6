//! Writes a definition of the library's language in another, line by line.

use super::{
    Language::{self, Glsl, Hlsl, JavaScript, Python, Wgsl},
    text::{Mention, as_operand, items, rewritten, split_comment},
};

const TYPES: [(&str, &str); 3] = [("float", "f32"), ("int", "i32"), ("uint", "u32")];
const WIDTH: usize = 116;
const INDENT: &str = "    ";

struct Translator<'a> {
    language: Language,
    /// The variables that change after they are declared.
    assigned: Vec<&'a str>,
    defaults: &'a [(&'a str, String)],
}

/// In Python and JavaScript, the parameters that `defaults` names can be left out.
pub fn translate(language: Language, lines: &[String], defaults: &[(&str, String)]) -> Vec<String> {
    let assigned = lines.iter().filter_map(|line| line.trim_start().split_once(' '));
    let assigned = assigned.filter(|(_, rest)| rest.trim_start_matches(['+', '-', '*']).starts_with("= "));
    let translator = Translator { language, assigned: assigned.map(|(name, _)| name).collect(), defaults };
    lines.iter().flat_map(|line| translator.line(line)).collect()
}

fn wgsl_type(kind: &str) -> &str {
    TYPES.iter().find(|(ours, _)| *ours == kind).map_or(kind, |(_, theirs)| theirs)
}

/// A type, and what follows it.
fn split_type(code: &str) -> Option<(&str, &str)> {
    code.split_once(' ').filter(|(kind, _)| TYPES.iter().any(|(ours, _)| ours == kind))
}

impl Translator<'_> {
    fn line(&self, line: &str) -> Vec<String> {
        let indent = &line[..line.len() - line.trim_start().len()];
        let (code, comment) = split_comment(line);
        let mut lines = self.statement(code.trim().trim_end_matches(';'));
        if let Some(comment) = comment {
            let comment = format!("{}{comment}", self.language.comment_mark());
            match lines.first_mut() {
                Some(first) => *first = format!("{first}  {comment}"),
                None => lines.push(comment),
            }
        }
        lines.into_iter().map(|line| format!("{indent}{line}")).collect()
    }

    fn statement(&self, code: &str) -> Vec<String> {
        if code.is_empty() || code == "}" && self.language == Python {
            Vec::new()
        } else if code == "}" {
            vec![code.into()]
        } else if let Some((kind, rest)) = code.strip_prefix("const ").and_then(split_type) {
            self.constant(kind, rest)
        } else if let Some(range) = code.strip_prefix("for (int ") {
            vec![self.counting(range)]
        } else if let Some((kind, rest)) = split_type(code) {
            rest.strip_suffix(") {").map_or_else(|| self.variables(kind, rest), |head| self.function(kind, head))
        } else {
            let end = code.find("= ").map_or("return ".len(), |place| place + 2);
            vec![self.ended(&format!("{}{}", &code[..end], self.expression(&code[end..])))]
        }
    }

    fn ended(&self, statement: &str) -> String {
        format!("{statement}{}", if self.language == Python { "" } else { ";" })
    }

    fn expression(&self, code: &str) -> String {
        let code = rewritten(code, &mut |mention: Mention| {
            let Some((pattern, arguments)) = self.language.pattern_of(mention.word).zip(mention.arguments.as_ref())
            else {
                let is_bare_number =
                    !self.language.is_shader() && mention.word.starts_with(|c: char| c.is_ascii_digit());
                return mention.named(if is_bare_number { mention.word.trim_end_matches('u') } else { mention.word });
            };
            let call = arguments.iter().enumerate().fold(pattern.to_owned(), |call, (place, argument)| {
                call.replace(&format!("#{place}"), argument).replace(&format!("@{place}"), &as_operand(argument))
            });
            if mention.is_whole { call } else { as_operand(&call) }
        });
        if self.language == JavaScript { code.replace(" >> ", " >>> ") } else { code }
    }

    fn constant(&self, kind: &str, declaration: &str) -> Vec<String> {
        let (name, value) = declaration.split_once(" = ").unwrap_or_default();
        if let Some(name) = name.strip_suffix("[]") {
            return self.list(kind, name, value);
        }
        let value = self.expression(value);
        vec![match self.language {
            Glsl => format!("const {kind} {name} = {value};"),
            Hlsl => format!("static const {kind} {name} = {value};"),
            Wgsl => format!("const {name}: {} = {value};", wgsl_type(kind)),
            Python => format!("{name} = {value}"),
            JavaScript => format!("const {name} = {value};"),
        }]
    }

    fn list(&self, kind: &str, name: &str, values: &str) -> Vec<String> {
        let count = values.split(", ").count();
        let (opening, closing) = match self.language {
            Glsl => (format!("const {kind} {name}[{count}] = {kind}[{count}]("), ");"),
            Hlsl => (format!("static const {kind} {name}[{count}] = {{"), "};"),
            Wgsl => (format!("var<private> {name} = array<{}, {count}>(", wgsl_type(kind)), ");"),
            Python => (format!("{name} = np.array(["), "])"),
            JavaScript => (format!("const {name} = ["), "];"),
        };
        if opening.len() + values.len() <= WIDTH {
            return vec![format!("{opening}{values}{closing}")];
        }
        let mut lines = vec![opening, INDENT.into()];
        for value in values.split_inclusive(' ') {
            match lines.last_mut() {
                Some(line) if line.len() + value.len() <= WIDTH => *line += value,
                _ => lines.push(format!("{INDENT}{value}")),
            }
        }
        lines.iter().map(|line| line.trim_end().into()).chain([closing.into()]).collect()
    }

    /// Every loop counts from 0.
    fn counting(&self, range: &str) -> String {
        let (name, rest) = range.split_once(' ').unwrap_or_default();
        let count = self.expression(rest.split(['<', ';']).nth(2).unwrap_or_default().trim());
        let declaration = match self.language {
            Python => return format!("for {name} in range({count}):"),
            Glsl | Hlsl => "int",
            Wgsl => "var",
            JavaScript => "let",
        };
        format!("for ({declaration} {name} = 0; {name} < {count}; {name}++) {{")
    }

    fn variables(&self, kind: &str, list: &str) -> Vec<String> {
        let pairs = items(list).into_iter().filter_map(|item| item.split_once(" = "));
        let pairs: Vec<_> = pairs.map(|(name, value)| (name, self.expression(value))).collect();
        let together = self.declaration(kind, &pairs);
        if self.language != Wgsl && together.len() + INDENT.len() <= WIDTH {
            return vec![together];
        }
        pairs.chunks(1).map(|pair| self.declaration(kind, pair)).collect()
    }

    fn declaration(&self, kind: &str, pairs: &[(&str, String)]) -> String {
        let changes = pairs.iter().any(|(name, _)| self.assigned.contains(name));
        let keyword = match self.language {
            Python => {
                let (names, values): (Vec<_>, Vec<_>) =
                    pairs.iter().map(|(name, value)| (*name, value.as_str())).unzip();
                return format!("{} = {}", names.join(", ").trim_matches(['[', ']']), values.join(", "));
            }
            Glsl | Hlsl => kind,
            Wgsl if changes => "var",
            JavaScript if !changes => "const",
            Wgsl | JavaScript => "let",
        };
        let pairs: Vec<_> = pairs.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        format!("{keyword} {};", pairs.join(", "))
    }

    fn function(&self, kind: &str, head: &str) -> Vec<String> {
        let (name, parameters) = head.split_once('(').unwrap_or_default();
        let parameters: Vec<_> = items(parameters).into_iter().filter_map(split_type).collect();
        let listed = |write: &dyn Fn(&str, &str) -> String| {
            parameters.iter().map(|(kind, name)| write(kind, name)).collect::<Vec<_>>().join(", ")
        };
        let optional = |name: &str, sign: &str| match self.defaults.iter().find(|(known, _)| *known == name) {
            Some((_, value)) => format!("{name}{sign}{value}"),
            None => name.into(),
        };
        match self.language {
            Glsl | Hlsl => vec![format!("{kind} {head}) {{")],
            Python => vec![format!("def {name}({}):", listed(&|_, name| optional(name, "=")))],
            JavaScript => vec![format!("function {name}({}) {{", listed(&|_, name| optional(name, " = ")))],
            // Its parameters can't change, so those that would are copied.
            Wgsl => {
                let given = |name: &str| if self.assigned.contains(&name) { "given_" } else { "" };
                let listed = listed(&|kind, name| format!("{}{name}: {}", given(name), wgsl_type(kind)));
                let copied = parameters.iter().filter(|(_, name)| self.assigned.contains(name));
                let copies = copied.map(|(_, name)| format!("{INDENT}var {name} = given_{name};"));
                [format!("fn {name}({listed}) -> {} {{", wgsl_type(kind))].into_iter().chain(copies).collect()
            }
        }
    }
}
