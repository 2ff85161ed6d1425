//! Embeddings from a server. Its tokenizer is not at hand, so a text is halved until the server takes it.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use headwater_document::{CancellationToken, Error, ErrorCode, Remedy, Result};

use super::{
    Embedder, Passage, Piece, Urgency,
    context::{self, Context, SPECIAL_TOKENS},
    mean_vector, normalised,
    prefixes::Prefixes,
    protocol::{Protocol, Purpose},
    split,
};
use crate::{
    ModelSetting,
    server::{Refusal, RetryPolicy, Server, as_model_fault},
};

/// If the server calls a piece of this many bytes too long, length is not the real problem.
const SMALLEST_PIECE: usize = 32;

pub(super) struct Remote {
    server: Server,
    protocol: Protocol,
    prefixes: Prefixes,
    context: Context,
    /// Whether an OpenAI-compatible server has turned out to be Ollama.
    is_ollama: AtomicBool,
}

/// A text's index in the caller's list, and a span of that text.
type Part = (usize, Range<usize>);

struct Job<'a> {
    passages: &'a [Passage<'a>],
    purpose: Purpose,
    prefix: &'a str,
    policy: RetryPolicy,
    stop: &'a CancellationToken,
}

impl Remote {
    pub(super) fn open(setting: &ModelSetting, key: Option<String>) -> Result<Self> {
        let protocol = Protocol::of(setting).ok_or_else(|| {
            let message = format!("Headwater cannot ask {} for embeddings.", setting.model);
            let remedy = "Choose a Titan or Cohere model, such as amazon.titan-embed-text-v2:0.";
            Error::invalid(message, remedy)
        })?;
        let prefixes = Prefixes::of(setting, None);
        Ok(Self {
            server: Server::new(setting, key)?,
            protocol,
            prefixes,
            context: Context::default(),
            is_ollama: AtomicBool::default(),
        })
    }

    fn protocol(&self) -> Protocol {
        if self.is_ollama.load(Ordering::Relaxed) { Protocol::OllamaBesideOpenai } else { self.protocol }
    }

    fn embed(&self, job: &Job<'_>) -> Result<Vec<Vec<Piece>>> {
        let taken = SPECIAL_TOKENS + split::guessed_tokens(job.prefix);
        let size = |passage: &Passage<'_>, span: &Range<usize>| split::guessed_tokens(&passage.input("", span));
        let longest = job
            .passages
            .iter()
            .map(|passage| size(passage, &(0..passage.text.trim_end().len())))
            .max()
            .unwrap_or_default();
        let room = self.context_for(job, taken + longest)?.saturating_sub(taken).max(SPECIAL_TOKENS);
        let mut parts = Vec::new();
        for (place, passage) in job.passages.iter().enumerate() {
            let spans = split::to_fit(passage.text, room, |span| Ok(size(passage, span)))?;
            parts.extend(spans.into_iter().map(|span| (place, span)));
        }
        let mut pieces = vec![Vec::new(); job.passages.len()];
        self.embed_parts(job, &parts, self.protocol().texts_a_request(), &mut pieces)?;
        self.check_dimensions(&pieces)?;
        Ok(pieces)
    }

    /// Returns the context in tokens. A server that refuses long input needs no limit.
    fn context_for(&self, job: &Job<'_>, needed: usize) -> Result<usize> {
        let setting = &self.server.setting;
        if let Some(tokens) = setting.context_tokens {
            return Ok(tokens as usize);
        }
        let is_unknown = self.protocol == Protocol::Openai && setting.url.as_deref() != setting.provider.default_url;
        if needed <= context::SMALLEST || !is_unknown || self.finds_ollama(job)? {
            return Ok(usize::MAX);
        }
        self.context.limit(needed, |samples| {
            let (path, body) = self.protocol.request(setting, samples, job.purpose);
            match self.server.post(path, &body, job.policy, job.stop).map_err(Error::from) {
                Err(error) if error.code == ErrorCode::Rejected => Ok(None),
                answer => Ok(self.protocol.vectors(&answer?)),
            }
        })
    }

    fn embed_parts(&self, job: &Job<'_>, parts: &[Part], at_once: usize, pieces: &mut [Vec<Piece>]) -> Result<()> {
        for batch in parts.chunks(at_once) {
            let input = |(place, span): &Part| job.passages[*place].input(job.prefix, span);
            match (self.ask(job, &batch.iter().map(input).collect::<Vec<_>>()), batch) {
                (Ok(vectors), _) => {
                    for ((place, span), vector) in batch.iter().cloned().zip(vectors) {
                        pieces[place].push(Piece { span, vector: normalised(vector)? });
                    }
                }
                // Servers do not say which text was too long.
                (Err(Refusal::TooLong(_)), [_, _, ..]) => self.embed_parts(job, batch, 1, pieces)?,
                (Err(Refusal::TooLong(_)), [(place, span)]) if span.len() > SMALLEST_PIECE => {
                    let halves = split::evenly(&job.passages[*place].text[span.clone()], 2).into_iter();
                    let halves = halves.map(|half| (*place, span.start + half.start..span.start + half.end));
                    self.embed_parts(job, &halves.collect::<Vec<_>>(), 1, pieces)?;
                }
                (Err(refusal), _) => return Err(refusal.into()),
            }
        }
        Ok(())
    }

    fn ask(&self, job: &Job<'_>, inputs: &[String]) -> Result<Vec<Vec<f32>>, Refusal> {
        let protocol = self.protocol();
        let (path, body) = protocol.request(&self.server.setting, inputs, job.purpose);
        let answer = self.server.post(path, &body, job.policy, job.stop)?;
        let read = answer["usage"]["prompt_tokens"].as_u64().filter(|&tokens| tokens >= context::SMALLEST as u64);
        if let (Protocol::Openai, Some(read)) = (protocol, read) {
            if self.finds_ollama(job)? {
                return self.ask(job, inputs);
            }
            // A word is at least one token.
            let words = inputs.iter().flat_map(|input| input.split_whitespace());
            if read < words.filter(|word| word.contains(char::is_alphanumeric)).count() as u64 {
                return Err(Refusal::TooLong(self.server.bad_answer("vectors for the whole text")));
            }
        }
        let vectors = protocol.vectors(&answer).filter(|vectors| vectors.len() == inputs.len());
        Ok(vectors.ok_or_else(|| self.server.bad_answer("one vector for each text"))?)
    }

    fn finds_ollama(&self, job: &Job<'_>) -> Result<bool> {
        let is_ollama = self.server.is_ollama(job.policy, job.stop)?;
        self.is_ollama.store(is_ollama, Ordering::Relaxed);
        Ok(is_ollama)
    }

    fn check_dimensions(&self, pieces: &[Vec<Piece>]) -> Result<()> {
        let mut lengths = pieces.iter().flatten().map(|piece| piece.vector.len());
        let Some(first) = lengths.next() else { return Ok(()) };
        if lengths.any(|length| length != first) {
            return Err(self.server.bad_answer("vectors of one length"));
        }
        let setting = &self.server.setting;
        match setting.dimensions {
            Some(asked) if asked as usize != first => Err(Error::new(
                ErrorCode::WrongDimension,
                format!("The model {} gives vectors of {first} dimensions, not {asked}.", setting.model),
                Remedy::by(
                    "Set the model again with a number of dimensions that it offers, or with none",
                    "--dimensions",
                ),
            )),
            _ => Ok(()),
        }
    }
}

impl Embedder for Remote {
    fn batch(&self) -> usize {
        self.protocol().texts_a_request().max(8)
    }

    fn passages(
        &self,
        passages: &[Passage<'_>],
        urgency: Urgency,
        stop: &CancellationToken,
    ) -> Result<Vec<Vec<Piece>>> {
        let prefix = &self.prefixes.passage;
        let policy = if urgency == Urgency::Background { RetryPolicy::BACKGROUND } else { RetryPolicy::INTERACTIVE };
        let job = Job { passages, purpose: Purpose::Passage, prefix, policy, stop };
        self.embed(&job).or_else(|error| {
            if error.code == ErrorCode::Rejected {
                self.embed(&Job { passages: &["check".into()], ..job }).map_err(as_model_fault)?;
            }
            Err(error)
        })
    }

    fn query(&self, text: &str, stop: &CancellationToken) -> Result<Vec<f32>> {
        let prefix = &self.prefixes.query;
        let job =
            Job { passages: &[text.into()], purpose: Purpose::Query, prefix, policy: RetryPolicy::INTERACTIVE, stop };
        mean_vector(self.embed(&job)?)
    }
}
