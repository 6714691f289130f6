//! Gathers the library's definitions that a scene needs, each once and under a unique name.

use super::{
    Dialect,
    library::{CONTEXT, ENTRIES, find_entry, index_of},
    scope::Scope,
    tokens::{Mention, rewritten, split_comment, tokens},
};
use crate::model::stack::LayerId;

/// The marker that replaces a definition's own name in its text, so that texts can be compared whatever their names.
const OWN_NAME: &str = "\0";

/// A part of the listing. Sections are printed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    LayerConstants(LayerId),
    SceneConstants,
    Lists,
    Functions,
}

/// A constant, a list or a function of a program, still in the library's language.
pub struct Definition {
    pub name: String,
    pub section: Section,
    /// The name that was asked for. `name` has a number after it if that one was taken.
    preferred_name: String,
    /// The position within the section. Constants and lists keep the library's order, and all functions have 0.
    order: usize,
    lines: Vec<String>,
    /// The variables of [`CONTEXT`] that a function takes as extra parameters.
    context: Vec<&'static str>,
}

impl Definition {
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| line.replace(OWN_NAME, &self.name))
    }
}

/// The definitions that a scene's code is made of.
pub struct Program {
    pub dialect: Dialect,
    /// The definitions, each after all those that it uses.
    definitions: Vec<Definition>,
}

impl Program {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, definitions: Vec::new() }
    }

    /// Returns the definitions in the order in which they are printed.
    pub fn definitions(&self) -> Vec<&Definition> {
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        definitions.sort_by_key(|definition| (definition.section, definition.order));
        definitions
    }

    /// Returns the names of the [`CONTEXT`] variables that a call of `function` must pass.
    pub fn context_of(&self, function: &str) -> &[&'static str] {
        self.definitions
            .iter()
            .find(|definition| definition.name == function)
            .map_or(&[], |definition| &definition.context)
    }

    /// Adds an entry of the library, and all that it uses. Returns its name in this program.
    pub fn require(&mut self, entry: &str, scope: &Scope) -> String {
        self.require_as(entry, entry.replace('$', &scope.prefix), scope)
    }

    /// Adds an entry as [`Self::require`] does, but under a name that the caller prefers.
    pub fn require_as(&mut self, entry: &str, preferred_name: String, scope: &Scope) -> String {
        let index = index_of(entry);
        let mut lines = scope.expand(ENTRIES[index].text);
        for line in lines.iter_mut().filter(|line| !line.starts_with("//")) {
            let marked: String = tokens(line).map(|token| if token == entry { OWN_NAME } else { token }).collect();
            *line = self.resolve(&marked, scope);
        }

        let last_line = lines.last().map_or("", String::as_str);
        if last_line == "}" {
            return self.add(preferred_name, Section::Functions, 0, lines);
        }
        let section = if last_line.contains("[]") {
            Section::Lists
        } else if entry.starts_with('$') {
            Section::LayerConstants(scope.layer_id)
        } else {
            Section::SceneConstants
        };
        self.add(preferred_name.to_uppercase(), section, index, lines)
    }

    /// Adds a function of x, y and z, and returns its name. The lines of `body` must already be resolved.
    pub fn add_function(&mut self, name: &str, comment: &str, body: Vec<String>) -> String {
        let head = [format!("// {comment}"), format!("float {OWN_NAME}(float x, float y, float z) {{")];
        let body = body.into_iter().map(|line| format!("    {line}"));
        self.add(name.into(), Section::Functions, 0, head.into_iter().chain(body).chain(["}".into()]).collect())
    }

    /// Adds the entries that a line mentions. Returns the line with their names in this program, and with the context
    /// that each call needs.
    pub fn resolve(&mut self, line: &str, scope: &Scope) -> String {
        let (code, comment) = split_comment(line);
        let code = rewritten(code, &mut |mut mention: Mention| {
            let is_call_or_constant = mention.arguments.is_some() || !mention.word.contains(char::is_lowercase);
            let is_shared_entry =
                is_call_or_constant && !self.dialect.has_builtin(mention.word) && find_entry(mention.word).is_some();
            // Only the library has names with a `$`, so `require` reports one that it does not know.
            let is_entry = is_shared_entry || mention.word.starts_with('$');
            let name = if is_entry { self.require(mention.word, scope) } else { mention.word.into() };
            if let Some(arguments) = &mut mention.arguments {
                arguments.extend(self.context_of(&name).iter().map(|&variable| variable.into()));
            }
            mention.with_name(&name)
        });
        comment.map_or_else(|| code.clone(), |comment| format!("{code}//{comment}"))
    }

    /// Adds a definition unless an identical one exists, and returns its name.
    fn add(&mut self, preferred_name: String, section: Section, order: usize, mut lines: Vec<String>) -> String {
        let context = if section == Section::Functions { add_context_parameters(&mut lines) } else { Vec::new() };
        let is_duplicate = |definition: &&Definition| {
            definition.preferred_name == preferred_name && definition.section == section && definition.lines == lines
        };
        if let Some(duplicate) = self.definitions.iter().find(is_duplicate) {
            return duplicate.name.clone();
        }
        // A layer's prefix can make its constant spell one of the library's, as `CENTER_X` for a layer named "center".
        let is_reserved =
            section != Section::Functions && find_entry(&preferred_name).is_some_and(|index| index != order);
        let is_free = |name: &String| self.definitions.iter().all(|definition| definition.name != *name);
        let name = if !is_reserved && is_free(&preferred_name) {
            preferred_name.clone()
        } else {
            (2..=usize::MAX).map(|number| format!("{preferred_name}_{number}")).find(is_free).unwrap_or_default()
        };
        self.definitions.push(Definition { name: name.clone(), section, preferred_name, order, lines, context });
        name
    }
}

/// Gives a function a parameter for each [`CONTEXT`] variable that it reads and does not declare. Returns their names.
fn add_context_parameters(lines: &mut [String]) -> Vec<&'static str> {
    let words: Vec<&str> =
        lines.iter().flat_map(|line| tokens(split_comment(line).0)).filter(|&token| token != " ").collect();
    let is_needed = |&(type_name, name): &(&str, &str)| {
        words.contains(&name) && !words.windows(2).any(|pair| pair == [type_name, name])
    };
    let needed: Vec<_> = CONTEXT.into_iter().filter(is_needed).collect();
    let parameters = needed.iter().flat_map(|(type_name, name)| [", ", type_name, " ", name]).collect::<String>();
    if let Some(head) = lines.iter_mut().find(|line| line.contains(OWN_NAME)) {
        *head = head.replace(") {", &format!("{parameters}) {{"));
    }
    needed.into_iter().map(|(_, name)| name).collect()
}
