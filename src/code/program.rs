//! Gathers the parts of the library that a scene needs, each once and under a name of its own.

use super::{
    Language,
    library::{CONTEXT, ENTRIES, place_of},
    scope::Scope,
    text::{Mention, rewritten, split_comment, tokens},
};

/// Stands for a definition's name while its text is compared with the others.
const ITSELF: &str = "\0";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// By the place of their layer. Those of the whole scene come last.
    Constants(usize),
    Lists,
    Functions,
}

pub struct Definition {
    pub name: String,
    pub section: Section,
    /// The name that it would have liked.
    wanted: String,
    /// Constants keep the library's order.
    order: usize,
    lines: Vec<String>,
    context: Vec<&'static str>,
}

impl Definition {
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| line.replace(ITSELF, &self.name))
    }
}

pub struct Program {
    pub language: Language,
    /// Each after all that it uses.
    definitions: Vec<Definition>,
}

impl Program {
    pub fn new(language: Language) -> Self {
        Self { language, definitions: Vec::new() }
    }

    /// In the order in which they are printed.
    pub fn definitions(&self) -> Vec<&Definition> {
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        definitions.sort_by_key(|definition| (definition.section, definition.order));
        definitions
    }

    pub fn context_of(&self, function: &str) -> &[&'static str] {
        self.definitions.iter().find(|known| known.name == function).map_or(&[], |known| &known.context)
    }

    /// Takes an entry of the library, and all that it uses. Gives its name in this program.
    pub fn take(&mut self, entry: &str, scope: &Scope) -> String {
        self.take_as(entry, entry.replace('$', &scope.prefix), scope)
    }

    pub fn take_as(&mut self, entry: &str, wanted: String, scope: &Scope) -> String {
        let place = place_of(entry).expect("the library has it");
        let lines = scope.expand(ENTRIES[place].text);
        let named = |line: &String| -> String {
            tokens(line).map(|token| if token == entry { ITSELF } else { token }).collect()
        };
        let is_comment = |line: &String| line.starts_with("//");
        let lines: Vec<_> = lines
            .iter()
            .map(|line| if is_comment(line) { line.clone() } else { self.resolved(&named(line), scope) })
            .collect();

        let is_own = entry.starts_with('$');

        let last = lines.last().map_or("", String::as_str);
        if last == "}" {
            return self.add(wanted, Section::Functions, 0, lines);
        }
        let layer = if is_own { scope.place } else { usize::MAX };
        let section = if last.contains("[]") { Section::Lists } else { Section::Constants(layer) };
        self.add(wanted.to_uppercase(), section, place, lines)
    }

    /// A function of x, y and z, from lines that are resolved.
    pub fn add_function(&mut self, name: &str, comment: &str, body: Vec<String>) -> String {
        let head = [format!("// {comment}"), format!("float {ITSELF}(float x, float y, float z) {{")];
        let body = body.into_iter().map(|line| format!("    {line}"));
        self.add(name.into(), Section::Functions, 0, head.into_iter().chain(body).chain(["}".into()]).collect())
    }

    /// The line with this program's names, and with the context that each call needs.
    pub fn resolved(&mut self, line: &str, scope: &Scope) -> String {
        let (code, comment) = split_comment(line);
        let code = rewritten(code, &mut |mut mention: Mention| {
            let is_wanted = mention.arguments.is_some() || !mention.word.contains(char::is_lowercase);
            let is_in_library =
                is_wanted && !self.language.has_builtin(mention.word) && place_of(mention.word).is_some();
            let name = if is_in_library { self.take(mention.word, scope) } else { mention.word.into() };
            if let Some(arguments) = &mut mention.arguments {
                arguments.extend(self.context_of(&name).iter().map(|&variable| variable.into()));
            }
            mention.named(&name)
        });
        comment.map_or_else(|| code.clone(), |comment| format!("{code}//{comment}"))
    }

    fn add(&mut self, wanted: String, section: Section, order: usize, mut lines: Vec<String>) -> String {
        let context = if section == Section::Functions { take_context(&mut lines) } else { Vec::new() };
        let is_twin = |known: &&Definition| known.wanted == wanted && known.section == section && known.lines == lines;
        if let Some(twin) = self.definitions.iter().find(is_twin) {
            return twin.name.clone();
        }
        let is_borrowed = place_of(&wanted).is_some_and(|place| section != Section::Functions && place != order);
        let candidates =
            (!is_borrowed).then(|| wanted.clone()).into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        let name = candidates
            .into_iter()
            .find(|name| self.definitions.iter().all(|known| known.name != *name))
            .unwrap_or_default();
        self.definitions.push(Definition { name: name.clone(), section, wanted, order, lines, context });
        name
    }
}

/// Gives a function parameters for the context that it reads and does not declare, and names them.
fn take_context(lines: &mut [String]) -> Vec<&'static str> {
    let words: Vec<&str> =
        lines.iter().flat_map(|line| tokens(split_comment(line).0)).filter(|&token| token != " ").collect();
    let is_needed =
        |&(kind, name): &(&str, &str)| words.contains(&name) && !words.windows(2).any(|pair| pair == [kind, name]);
    let needed: Vec<_> = CONTEXT.into_iter().filter(is_needed).collect();
    let parameters = needed.iter().flat_map(|(kind, name)| [", ", kind, " ", name]).collect::<String>();
    if let Some(head) = lines.iter_mut().find(|line| line.contains(ITSELF)) {
        *head = head.replace(") {", &format!("{parameters}) {{"));
    }
    needed.into_iter().map(|(_, name)| name).collect()
}
