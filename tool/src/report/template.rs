//! Fills the templates. Every value is escaped for its format, unless a filter has done so.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, HtmlEscape, UndefinedBehavior, Value};
use serde::Serialize;

use super::{Language, Words};
use crate::text::{markdown, markdown_sentence, plain, spans};

const TEMPLATES: [(&str, &str); 12] = [
    ("parts.html", include_str!("templates/parts.html")),
    ("parts.md", include_str!("templates/parts.md")),
    ("paper.html", include_str!("templates/paper.html")),
    ("paper.css", include_str!("templates/paper.css")),
    ("paper.md", include_str!("templates/paper.md")),
    ("benches.html", include_str!("templates/benches.html")),
    ("benches.md", include_str!("templates/benches.md")),
    ("history.md", include_str!("templates/history.md")),
    ("gate.md", include_str!("templates/gate.md")),
    ("report.html", include_str!("templates/report.html")),
    ("report.css", include_str!("templates/report.css")),
    ("report.md", include_str!("templates/report.md")),
];

/// One page as HTML and as Markdown.
pub fn pages(name: &str, context: &impl Serialize, language: Language) -> Result<[String; 2]> {
    Ok([
        fill(&format!("{name}.html"), context, language)?,
        fill(&format!("{name}.md"), context, language)?,
    ])
}

pub fn render(name: &str, context: &impl Serialize) -> Result<String> {
    fill(name, context, Language::En)
}

/// A template gets a message with `t("id")`.
fn fill(name: &str, context: &impl Serialize, language: Language) -> Result<String> {
    let is_html = name.ends_with(".html");
    let mut environment = Environment::new();
    let syntax = minijinja::syntax::SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()?;
    environment.set_syntax(syntax);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // Markdown is marked as HTML too, so that a macro's output counts as already escaped.
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_formatter(move |out, _, value| {
        let text = value.to_string();
        match (value.is_safe(), is_html) {
            (true, _) => out.write_str(&text),
            (false, true) => write!(out, "{}", HtmlEscape(&plain(&text))),
            (false, false) => out.write_str(&markdown(&text)),
        }
        .map_err(Into::into)
    });
    let prose = move |sentence: &str| {
        Value::from_safe_string(if is_html {
            html_sentence(sentence)
        } else {
            markdown_sentence(sentence)
        })
    };
    environment.add_filter("prose", prose);
    environment.add_function("t", move |id: &str| prose(&Words::from(language).text(id)));
    environment.add_global("language", language.tag());
    environment.add_filter("block", move |code: &str, language: &str| {
        Value::from_safe_string(block(code, language, is_html))
    });
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment.get_template(name)?.render(Serde(context))?)
}

fn html_sentence(sentence: &str) -> String {
    let span = |(is_name, text): (bool, String)| match HtmlEscape(&text) {
        text if is_name => format!("<code>{text}</code>"),
        text => text.to_string(),
    };
    spans(sentence).map(span).collect()
}

/// Code, with its lines kept.
fn block(code: &str, language: &str, is_html: bool) -> String {
    let lines: Vec<String> = code.lines().map(|line| plain(&line.replace('\t', "    "))).collect();
    let code = lines.join("\n");
    if is_html {
        return format!("<pre>{}</pre>", HtmlEscape(&code));
    }
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}
