//! How a file was converted, and whether it would still be converted that way.

use headwater_document::{Code, Content, FingerprintInputs, OptionsDigest, RawHash};
use headwater_formats::Format;

use crate::api::ReadOptions;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub(crate) parser: String,
    pub(crate) parser_version: u32,
    pub(crate) needs: Needs,
    pub(crate) options: OptionsDigest,
}

/// Which options had a say in a conversion. Only those go into its digest, so changing an option
/// redoes just the documents that it can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Needs(pub(crate) u8);

impl Needs {
    const LIMITS: u8 = 1;

    pub(super) fn of(content: &Content) -> Self {
        let hit_a_limit = content.has(Code::ConverterFailed) || content.has(Code::ContentTooLarge);
        Self(if hit_a_limit { Self::LIMITS } else { 0 })
    }

    fn digest(self, options: &ReadOptions) -> OptionsDigest {
        let mut text = String::new();
        if self.0 & Self::LIMITS != 0 {
            text += &format!("seconds={}\nmemory={}\n", options.deadline().as_secs(), options.memory_bytes());
        }
        OptionsDigest::of(text)
    }
}

impl Recipe {
    pub(super) fn new(format: &dyn Format, needs: Needs, options: &ReadOptions) -> Self {
        let description = format.describe();
        Self {
            parser: description.name.into(),
            parser_version: description.version,
            needs,
            options: needs.digest(options),
        }
    }

    pub(crate) fn holds(&self, options: &ReadOptions) -> bool {
        headwater_formats::by_name(&self.parser).is_some_and(|format| *self == Self::new(format, self.needs, options))
    }

    pub(crate) fn content_type(&self) -> Option<String> {
        Some(headwater_formats::by_name(&self.parser)?.describe().content_types.first()?.to_string())
    }

    pub(crate) fn fingerprint_inputs(&self, raw: RawHash) -> FingerprintInputs {
        FingerprintInputs {
            raw_content_sha256: Some(raw),
            parser: Some(self.parser.clone()),
            parser_version: Some(self.parser_version.to_string()),
            parse_options_digest: Some(self.options),
        }
    }
}
