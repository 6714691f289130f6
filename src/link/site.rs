//! Where a copy of the browser build lies.

use std::fmt::Write as _;

use crate::error::{Error, Result, excerpt};

/// Its address, which is safe within the quotes of an HTML attribute.
#[derive(Debug, Clone, PartialEq)]
pub struct Site(String);

impl Site {
    /// Any fragment is dropped, so an older link will do. With no scheme it is `https`.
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
        for letter in address.chars() {
            if letter.is_ascii_control() || " \"'<>`".contains(letter) {
                _ = write!(escaped, "%{:02X}", letter as u8);
            } else {
                escaped.push(letter);
            }
        }
        Ok(Self(escaped))
    }

    pub fn address_of(&self, fragment: &str) -> String {
        format!("{}{fragment}", self.0)
    }

    /// HTML that shows a link within another page.
    pub fn frame_of(&self, fragment: &str) -> String {
        let source = self.address_of(fragment).replace('&', "&amp;");
        format!(r#"<iframe title="noisefield" style="width: 100%; height: 480px; border: 0" src="{source}"></iframe>"#)
    }
}
