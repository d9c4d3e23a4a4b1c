//! Text from files and users, made safe to print on a terminal or to paste into a shell.

use std::{borrow::Cow, fmt::Display, io::Write};

/// Whether a terminal would act on `character` instead of showing it. That includes reordering text.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces each control character of `text` but the line feed with an escape such as `\u{1b}`.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) && character != '\n' {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Writes `message` to standard error, with its control characters escaped.
pub(crate) fn log_message(message: impl Display) {
    // There is nowhere left to report a failure to print.
    let _ = writeln!(
        std::io::stderr(),
        "{}",
        escape_controls(&message.to_string())
    );
}

/// Quotes `text` as one argument for a POSIX shell, or on Windows for PowerShell. The result has no control character.
///
/// Double quotes are preferred where nothing expands inside them, since `cmd` takes those too.
pub(crate) fn quote_argument(text: &str) -> Cow<'_, str> {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-_.,/:".contains(character);
    let expands = |character: char| {
        "\"$`!%“”„".contains(character)
            || character == '\\' && !cfg!(windows)
            || is_control(character)
    };
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else if !text.contains(expands) {
        format!("\"{text}\"").into()
    } else if cfg!(windows) {
        quote_for_powershell(text).into()
    } else if text.contains(is_control) {
        quote_with_dollar(text).into()
    } else {
        shell_words::quote(text)
    }
}

/// The `$'…'` form of POSIX.1-2024, bash and zsh.
fn quote_with_dollar(text: &str) -> String {
    let escape = |character: char| {
        let literal = character.to_string();
        match character {
            '\\' | '\'' => format!("\\{literal}"),
            _ if is_control(character) => literal
                .bytes()
                .map(|byte| format!("\\{byte:03o}"))
                .collect(),
            _ => literal,
        }
    };
    format!("$'{}'", text.chars().map(escape).collect::<String>())
}

fn quote_for_powershell(text: &str) -> String {
    let escape = |character: char| match character {
        // PowerShell takes curly quotation marks for straight ones.
        '"' | '$' | '`' | '“' | '”' | '„' => format!("`{character}"),
        _ if is_control(character) => format!("$([char]{})", u32::from(character)),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_arguments_expand_only_to_the_text() {
        assert_eq!(
            quote_for_powershell("$a \"b\"\u{1b}"),
            "\"`$a `\"b`\"$([char]27)\""
        );
    }
}
