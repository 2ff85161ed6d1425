//! What Headwater asks of other programs and models, one module a provider.

pub mod ocr;
