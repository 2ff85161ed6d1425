//! How a file was converted, and whether it would still be converted that way.

use headwater_document::{Cause, Code, Content, Diagnostic, FingerprintInputs, OptionsDigest, RawHash, limits};
use headwater_formats::Format;
use headwater_models::ocr;

use crate::{
    ReadOptions,
    own_program::{self, OwnProgram},
    pick,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConversionKey {
    pub parser: String,
    pub parser_version: u32,
    pub needs: Needs,
    pub options: OptionsDigest,
}

/// Which options had a say in a conversion. Only those go into its digest, so changing an option
/// redoes just the documents that it can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Needs(pub u8);

impl Needs {
    pub(super) const NONE: Self = Self(0);
    const LIMITS: Self = Self(1);
    pub(super) const OCR: Self = Self(2);
    /// The OCR adapter failed, or is not installed.
    pub(super) const UNFINISHED: Self = Self(4);
    pub(super) const PASSWORD: Self = Self(8);
    /// No password opened the file.
    pub(super) const LOCKED: Self = Self(16);
    /// OCR is still to come.
    pub(super) const PENDING: Self = Self(32);
    /// The file holds others, which have conversions of their own.
    pub const MEMBERS: Self = Self(64);
    const SIZE: Self = Self(128);

    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn with_those_of(self, content: &Content) -> Self {
        let is_limited = content.has(Code::ConverterFailed) || content.has(Code::ContentTooLarge);
        let is_too_large = content.diagnostics.iter().any(|why| why.cause == Some(Cause::FileSizeLimit));
        let all = [(is_limited, Self::LIMITS), (content.has_members, Self::MEMBERS), (is_too_large, Self::SIZE)];
        all.into_iter().filter(|(applies, _)| *applies).fold(self, |needs, (_, more)| needs.and(more))
    }

    /// The digest records only whether a password was available, and nothing of the password.
    fn digest(self, format: &dyn Format, rule: Option<&str>, options: &ReadOptions) -> OptionsDigest {
        let (choice, languages) = (options.ocr.as_deref(), options.ocr_languages.as_deref());
        let mut text = String::new();
        if self.has(Self::LIMITS.and(Self::UNFINISHED)) {
            text += &format!("seconds={}\nmemory={}\n", options.deadline().as_secs(), options.memory_bytes(0));
        }
        if self.has(Self::LIMITS) {
            // A default grows with the file, and the same number does not when the user gives it.
            let given = [options.max_convert_seconds, options.max_convert_memory_mib].map(|limit| limit.is_some());
            text += &format!("text={}\ngiven={given:?}\n", limits::TEXT_BYTES);
        }
        if let Some(choice) = choice.filter(|_| self.has(Self::OCR)) {
            text += &format!("ocr={choice}\nlanguages={}\n", languages.unwrap_or_default());
            if let Some(model) = &options.vision_model {
                text += &format!("model={model}\n");
            }
            if self.has(Self::UNFINISHED) {
                text += &format!("installed={}\n", ocr::open(choice, languages).is_ok());
            }
        }
        if self.has(Self::OCR) && options.lacks_ocr_engine {
            text += "ocr=none at hand\n";
        }
        if self.has(Self::PASSWORD) {
            text += &format!("password={}\n", options.has_passwords());
        }
        if self.has(Self::SIZE) {
            text += &format!("bytes={}\n", options.max_bytes(format));
        }
        if pick::check_is_on(format, options).is_err() {
            text += "format=off\n";
        }
        // A built-in format's files are looked at again when a rule may take them over.
        let overriding =
            options.converter.iter().map(String::as_str).filter(|rule| own_program::overrides(rule, format.describe()));
        for rule in rule.map_or_else(|| overriding.collect(), |rule| vec![rule]) {
            text += &format!("converter={rule}\n");
        }
        OptionsDigest::of(text)
    }
}

impl ReadOptions {
    pub(crate) fn has_passwords(&self) -> bool {
        self.password_env.is_some() || self.keyring_passwords > 0
    }
}

impl ConversionKey {
    /// `rule` names the user's own converter, if that read the file.
    pub(super) fn new(format: &dyn Format, needs: Needs, rule: Option<&str>, options: &ReadOptions) -> Self {
        let description = format.describe();
        Self {
            parser: description.name.into(),
            parser_version: description.version,
            needs,
            options: needs.digest(format, rule, options),
        }
    }

    pub fn is_unfinished(&self) -> bool {
        self.needs.has(Needs::UNFINISHED)
    }

    /// Whether the key stops holding when a limit changes.
    pub fn names_limits(&self) -> bool {
        self.needs.has(Needs::LIMITS)
    }

    pub fn needs_ocr(&self) -> bool {
        self.needs.has(Needs::OCR)
    }

    pub fn has_members(&self) -> bool {
        self.needs.has(Needs::MEMBERS)
    }

    /// Returns the key of a container that could not be opened at all.
    pub fn of_unopened(&self, why: &Diagnostic, options: &ReadOptions) -> Option<Self> {
        let needs = if why.code == Code::Encrypted { Needs::LOCKED } else { Needs::NONE };
        Some(Self::new(self.format()?, needs.with_those_of(&Content::failed(why.clone())), None, options))
    }

    pub fn format(&self) -> Option<&'static dyn Format> {
        if self.parser == OwnProgram.describe().name {
            Some(&OwnProgram)
        } else {
            headwater_formats::by_name(&self.parser)
        }
    }

    pub fn is_pending(&self) -> bool {
        self.needs.has(Needs::PENDING)
    }

    pub fn holds(&self, options: &ReadOptions) -> bool {
        // Nothing stored can tell whether a password has changed, so it is tried on every run.
        if self.needs.has(Needs::LOCKED) && options.has_passwords() || self.is_pending() {
            return false;
        }
        let is_by = |format: &dyn Format, rule: Option<&str>| *self == Self::new(format, self.needs, rule, options);
        self.format().is_some_and(|format| {
            if own_program::is(format) {
                options.converter.iter().any(|rule| is_by(format, Some(rule)))
            } else {
                is_by(format, None)
            }
        })
    }

    pub fn content_type(&self) -> Option<String> {
        Some(headwater_formats::by_name(&self.parser)?.describe().content_types.first()?.to_string())
    }

    pub fn fingerprint_inputs(&self, raw: RawHash) -> FingerprintInputs {
        FingerprintInputs {
            raw_content_sha256: Some(raw),
            parser: Some(self.parser.clone()),
            parser_version: Some(self.parser_version.to_string()),
            parse_options_digest: Some(self.options),
        }
    }
}
