//! Gathers the library's definitions that a scene needs, each once and under a unique name.

use super::{
    Dialect,
    library::{CONTEXT, ENTRIES, find_entry, index_of},
    naming::Naming,
    scope::Scope,
    tokens::{Mention, rewritten, split_comment, tokens},
    uniforms::{Declared, Uniform, WGSL_VARIABLE},
};
use crate::{
    base::error::{Error, Result, excerpt},
    model::stack::LayerId,
};

/// The name of the function that the user calls, before any prefix. The one that gives colors starts with it too.
pub const MAIN: &str = "noisefield";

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
    /// The variables of [`CONTEXT`], and the uniforms, that a function takes as extra parameters.
    context: Vec<String>,
    /// The index of the uniform that this constant stands for, if it stands for one.
    uniform: Option<usize>,
}

impl Definition {
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| line.replace(OWN_NAME, &self.name))
    }

    pub fn as_uniform(&self) -> Option<Declared<'_>> {
        self.uniform?;
        let (type_name, rest) = self.lines.last()?.strip_prefix("const ")?.split_once(' ')?;
        Some(Declared { type_name, name: &self.name, value: rest.split_once(" = ")?.1.split(';').next()? })
    }
}

/// The definitions that a scene's code is made of.
pub struct Program {
    pub dialect: Dialect,
    pub naming: Naming,
    pub uniforms: Vec<Uniform>,
    /// The definitions, each after all those that it uses.
    definitions: Vec<Definition>,
}

impl Program {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, naming: Naming::default(), uniforms: Vec::new(), definitions: Vec::new() }
    }

    pub fn main_name(&self) -> String {
        self.naming.global(MAIN)
    }

    /// Returns whether the main function has the parameter `seconds`.
    pub fn takes_seconds(&self) -> bool {
        self.context_of(&self.main_name()).iter().any(|variable| variable == "seconds")
    }

    /// Returns the index of the uniform that an entry of a layer stands for, if it stands for one.
    pub fn uniform_for(&self, entry: &str, layer_id: LayerId) -> Option<usize> {
        let is_shared = !entry.starts_with('$');
        self.uniforms.iter().position(|uniform| uniform.entry == entry && (is_shared || uniform.layer_id == layer_id))
    }

    /// Fails if a uniform was asked for that the code does not read.
    pub fn check_uniforms_are_used(&self) -> Result<()> {
        let is_unused = |uniform: &&Uniform| {
            let index = self.uniform_for(uniform.entry, uniform.layer_id);
            self.definitions.iter().all(|definition| definition.uniform != index)
        };
        self.uniforms.iter().find(is_unused).map_or(Ok(()), |uniform| {
            Err(Error::invalid(format!(
                "{} can't be a uniform: with these settings the code does not use it; give it a value that shows",
                excerpt(&uniform.key)
            )))
        })
    }

    /// Returns the definitions in the order in which they are printed.
    pub fn definitions(&self) -> Vec<&Definition> {
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        definitions.sort_by_key(|definition| (definition.section, definition.order));
        definitions
    }

    /// Returns the names of the extra parameters that a call of `function` must pass.
    fn context_of(&self, function: &str) -> &[String] {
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
            return self.add(preferred_name, Section::Functions, 0, lines, None);
        }
        let section = if last_line.contains("[]") {
            Section::Lists
        } else if entry.starts_with('$') {
            Section::LayerConstants(scope.layer_id)
        } else if entry == "SEED" {
            Section::LayerConstants(LayerId::NOISE)
        } else {
            Section::SceneConstants
        };
        let uniform = self.uniform_for(entry, scope.layer_id);
        let name = self.add(preferred_name.to_uppercase(), section, index, lines, uniform);
        if uniform.is_some() && self.dialect == Dialect::Wgsl {
            return format!("{}.{name}", self.naming.global(WGSL_VARIABLE));
        }
        name
    }

    /// Adds a function of x, y and z, and returns its name. The lines of `body` must already be resolved.
    pub fn add_function(&mut self, name: &str, comment: &str, body: Vec<String>) -> String {
        let head = [format!("// {comment}"), format!("float {OWN_NAME}(float x, float y, float z) {{")];
        let body = body.into_iter().map(|line| format!("    {line}"));
        self.add(name.into(), Section::Functions, 0, head.into_iter().chain(body).chain(["}".into()]).collect(), None)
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
            let name = match mention.word {
                word if is_entry => self.require(word, scope),
                word @ (MAIN | "noisefield_color") => self.naming.global(word),
                word => word.into(),
            };
            if let Some(arguments) = &mut mention.arguments {
                arguments.extend(self.context_of(&name).iter().cloned());
            }
            mention.with_name(&name)
        });
        comment.map_or_else(|| code.clone(), |comment| format!("{code}//{comment}"))
    }

    /// Adds a definition unless an identical one exists, and returns its name.
    fn add(
        &mut self,
        preferred_name: String,
        section: Section,
        order: usize,
        mut lines: Vec<String>,
        uniform: Option<usize>,
    ) -> String {
        let context = if section == Section::Functions { self.add_context_parameters(&mut lines) } else { Vec::new() };
        let is_duplicate = |definition: &&Definition| {
            definition.preferred_name == preferred_name && definition.section == section && definition.lines == lines
        };
        if let Some(duplicate) = self.definitions.iter().find(is_duplicate) {
            return duplicate.name.clone();
        }
        // A layer's prefix can make its constant spell one of the library's, as `CENTER_X` for a layer named "center".
        let is_reserved =
            section != Section::Functions && find_entry(&preferred_name).is_some_and(|index| index != order);
        let plain_name = self.naming.global(&preferred_name);
        let numbered_names = (2..=usize::MAX).map(|number| format!("{plain_name}_{number}"));
        let mut names = [plain_name.clone()].into_iter().skip(is_reserved.into()).chain(numbered_names);
        let name =
            names.find(|name| self.definitions.iter().all(|definition| definition.name != *name)).unwrap_or_default();
        self.definitions.push(Definition {
            name: name.clone(),
            section,
            preferred_name,
            order,
            lines,
            context,
            uniform,
        });
        name
    }

    /// Gives a function a parameter for each [`CONTEXT`] variable that it reads and does not declare. In a language that
    /// has no uniforms, those become parameters too. Returns the parameters' names.
    fn add_context_parameters(&self, lines: &mut [String]) -> Vec<String> {
        let words: Vec<&str> =
            lines.iter().flat_map(|line| tokens(split_comment(line).0)).filter(|&token| token != " ").collect();
        let is_needed = |&(type_name, name): &(&str, &str)| {
            words.contains(&name) && !words.windows(2).any(|pair| pair == [type_name, name])
        };
        let mut arguments: Vec<_> =
            if self.dialect.is_shader() { Vec::new() } else { self.definitions.iter().collect() };
        arguments.sort_by_key(|definition| definition.uniform);
        let arguments = arguments.iter().filter_map(|definition| definition.as_uniform());
        let variables = CONTEXT.into_iter().chain(arguments.map(|uniform| (uniform.type_name, uniform.name)));
        let needed: Vec<_> = variables.filter(is_needed).collect();
        let parameters = needed.iter().flat_map(|(type_name, name)| [", ", type_name, " ", name]).collect::<String>();
        if let Some(head) = lines.iter_mut().find(|line| line.contains(OWN_NAME)) {
            *head = head.replace(") {", &format!("{parameters}) {{"));
        }
        needed.into_iter().map(|(_, name)| name.into()).collect()
    }
}
