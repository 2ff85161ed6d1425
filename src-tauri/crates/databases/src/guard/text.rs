//! The parser and a server could disagree on where a comment or a string ends, and a call could hide in
//! the difference. So comments are never sent, and only the quoting that both read alike is let through.

use headwater_document::{Error, Result};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Whitespace};

use super::{dialect, refused, unparsed};
use crate::{DatabaseKind, Parameter};

const MOST_BYTES: usize = 100_000;
/// This limit also bounds the depth of the syntax tree, which is dropped recursively.
const MOST_TOKENS: usize = 5000;

/// Returns the single statement without comments, and with each `:name` as a numbered placeholder.
pub(super) fn plain(kind: DatabaseKind, sql: &str, parameters: &[Parameter]) -> Result<String> {
    if sql.len() > MOST_BYTES {
        return Err(refused("a text of over 100,000 bytes"));
    }
    if sql.contains('\0') {
        return Err(refused("a NUL character"));
    }
    let tokens = Tokenizer::new(dialect(kind), sql).tokenize_with_location().map_err(unparsed)?;
    check_outline(&tokens)?;
    let (mut plain, mut unused) = (String::new(), parameters.iter().collect::<Vec<_>>());
    let mut pieces = with_text(sql, &tokens).peekable();
    while let Some((token, text)) = pieces.next() {
        let next = pieces.peek().map(|(_, text)| *text);
        let parameter = parameters.iter().position(|one| *token == Token::Colon && Some(&*one.name) == next);
        if let Some(index) = parameter {
            pieces.next();
            unused.retain(|one| !std::ptr::eq(*one, &parameters[index]));
            plain += &match kind {
                DatabaseKind::Sqlite => format!(" ?{} ", index + 1),
                DatabaseKind::Postgresql => match parameters[index].kind.in_postgres() {
                    Some(name) => format!(" CAST(${} AS {name}) ", index + 1),
                    None => format!(" ${} ", index + 1),
                },
            };
            continue;
        }
        // A letter before a quote could be read as a prefix that changes the string's rules.
        if text.starts_with(['\'', '"']) && plain.ends_with(|c: char| c.is_alphanumeric() || c == '&') {
            plain.push(' ');
        }
        let text = as_sent(token, text)?;
        // In `1>-1` the parser sees one operator, where PostgreSQL sees a comparison and a sign.
        let operator = text.trim_end_matches(['+', '-']);
        if operator != text && ["<", ">", "<=", ">=", "<>", "=", "*", "/", "->", "->>"].contains(&operator) {
            plain.extend([operator, " ", &text[operator.len()..]]);
        } else {
            plain += text;
        }
    }
    unused.first().map_or(Ok(plain), |Parameter { name, .. }| {
        let message = format!("The parameter “{name}” is declared twice, or is not in the query.");
        Err(Error::invalid(message, format!("Declare it once, and write it as :{name}.")))
    })
}

fn check_outline(tokens: &[TokenWithSpan]) -> Result<()> {
    let mut tokens: Vec<&Token> =
        tokens.iter().map(|one| &one.token).filter(|token| !matches!(token, Token::Whitespace(_))).collect();
    while tokens.pop_if(|token| **token == Token::SemiColon).is_some() {}
    if let Some(Token::Word(word)) = tokens.first() {
        let word = word.value.to_uppercase();
        if !["SELECT", "WITH", "VALUES"].contains(&&*word) {
            return Err(refused(format_args!("a statement that starts with {word}")));
        }
    }
    let is_string = |token: &&Token| matches!(token, Token::SingleQuotedString(_) | Token::EscapedStringLiteral(_));
    if tokens.contains(&&Token::SemiColon) {
        Err(refused("more than one statement"))
    } else if tokens.len() > MOST_TOKENS {
        Err(refused("a statement of over 5,000 words and signs"))
    } else if tokens.windows(2).any(|pair| pair.iter().all(is_string)) {
        // PostgreSQL joins them, and reads the second by the rules of the first.
        Err(refused("a string directly after a string"))
    } else {
        Ok(())
    }
}

fn as_sent<'a>(token: &Token, text: &'a str) -> Result<&'a str> {
    match token {
        Token::Whitespace(Whitespace::Newline | Whitespace::SingleLineComment { .. }) => Ok("\n"),
        Token::Whitespace(_) | Token::SemiColon => Ok(" "),
        Token::SingleQuotedString(_) => Ok(text),
        Token::Word(word) if word.quote_style.is_some() || !text.contains('$') => Ok(text),
        Token::HexStringLiteral(_) if !text.contains('\\') => Ok(text),
        Token::EscapedStringLiteral(_) if text.matches('\'').count() == 2 => Ok(text),
        Token::DollarQuotedString(_) => Err(refused("a dollar-quoted string")),
        Token::Placeholder(_) => Err(refused(format_args!("the placeholder {text}"))),
        _ if text.contains(['\'', '"', '`', '\\', '$']) || text.contains("--") || text.contains("/*") => {
            Err(refused(format_args!("the spelling {text}")))
        }
        _ => Ok(text),
    }
}

fn with_text<'a>(sql: &'a str, tokens: &'a [TokenWithSpan]) -> impl Iterator<Item = (&'a Token, &'a str)> {
    let (mut rest, mut at) = (sql.chars(), Location::new(1, 1));
    tokens.iter().map(move |one| {
        let before = rest.as_str();
        while at < one.span.end
            && let Some(c) = rest.next()
        {
            at = if c == '\n' { Location::new(at.line + 1, 1) } else { Location::new(at.line, at.column + 1) };
        }
        (&one.token, &before[..before.len() - rest.as_str().len()])
    })
}
