//! Fills the templates. Every value is escaped for its format, unless a filter has done so.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, HtmlEscape, UndefinedBehavior, Value};
use patternbench_text::{markdown, markdown_sentence, plain, spans};
use serde::Serialize;

use crate::Words;

/// What any template may include or import.
const SHARED: [(&str, &str); 3] = [
    ("parts.html", include_str!("templates/parts.html")),
    ("parts.md", include_str!("templates/parts.md")),
    ("report.css", include_str!("templates/report.css")),
];

/// Templates in Jinja's syntax, each after its file name. One gets a message with `t("id")`.
#[derive(Clone, Copy)]
pub struct Templates(pub &'static [(&'static str, &'static str)]);

/// One page in both formats.
pub struct Pages {
    pub html: String,
    pub markdown: String,
}

impl Templates {
    /// Fills `NAME.html` and `NAME.md`.
    pub fn pages(self, name: &str, context: &impl Serialize, words: Words) -> Result<Pages> {
        Ok(Pages {
            html: self.fill(&format!("{name}.html"), context, words)?,
            markdown: self.fill(&format!("{name}.md"), context, words)?,
        })
    }

    pub fn fill(self, name: &str, context: &impl Serialize, words: Words) -> Result<String> {
        fill(
            self,
            name,
            Value::from(Serde(context)),
            words.without_names(),
        )
    }
}

fn fill(templates: Templates, name: &str, context: Value, words: Words<'static>) -> Result<String> {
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
    environment.add_function("t", move |id: &str| prose(&words.text(id)));
    environment.add_global("language", words.language.tag());
    environment.add_filter("block", move |code: &str, language: &str| {
        Value::from_safe_string(block(code, language, is_html))
    });
    for (name, source) in SHARED.iter().chain(templates.0) {
        environment.add_template(name, source)?;
    }
    Ok(environment.get_template(name)?.render(context)?)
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
    let lines: Vec<String> = code
        .lines()
        .map(|line| plain(&line.replace('\t', "    ")))
        .collect();
    let code = lines.join("\n");
    if is_html {
        return format!("<pre>{}</pre>", HtmlEscape(&code));
    }
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}
