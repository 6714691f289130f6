//! The website that hosts a copy of the browser build, and to which links point.

use std::fmt::Write as _;

use crate::base::error::{Error, Result, excerpt};

/// The address of a site, escaped so that it is safe within the quotes of an HTML attribute.
#[derive(Debug, Clone, PartialEq)]
pub struct Site(String);

impl Site {
    /// Parses a web address. The scheme defaults to `https`.
    ///
    /// Any fragment is dropped, so an earlier link to the site is accepted too.
    pub fn parse(text: &str) -> Result<Self> {
        let typed = text.trim().split('#').next().unwrap_or_default();
        let address = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
        let is_on_web = |(scheme, host): (&str, &str)| {
            ["http", "https"].contains(&scheme.to_lowercase().as_str()) && !host.is_empty()
        };
        if !address.split_once("://").is_some_and(is_on_web) {
            let typed = excerpt(text);
            return Err(Error::invalid(format!(
                "a site's address begins with https:// or http://, and \"{typed}\" does not"
            )));
        }
        let mut escaped = String::new();
        for character in address.chars() {
            if character.is_ascii_control() || " \"'<>`".contains(character) {
                _ = write!(escaped, "%{:02X}", character as u8);
            } else {
                escaped.push(character);
            }
        }
        Ok(Self(escaped))
    }

    /// Returns the full address of a link's fragment on this site.
    pub fn address_of(&self, fragment: &str) -> String {
        format!("{}{fragment}", self.0)
    }

    /// Returns an HTML `<iframe>` that shows a link inside another page.
    pub fn iframe_of(&self, fragment: &str) -> String {
        let source = self.address_of(fragment).replace('&', "&amp;");
        format!(r#"<iframe title="noisefield" style="width: 100%; height: 480px; border: 0" src="{source}"></iframe>"#)
    }
}
