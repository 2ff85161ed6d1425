use jiff::{
    Timestamp,
    civil::DateTime,
    fmt::{rfc2822, strtime::BrokenDownTime},
    tz::Offset,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

/// Milliseconds since 1970, written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, TS)]
#[ts(type = "string")]
pub struct Time(pub i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// Reads a date as ISO 8601, YAML, a news page or a mail's header writes it. One that names no offset is in UTC, and a year or a
    /// month stands for its first day.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let rest = "0000-01-01".get(text.len()..).filter(|rest| rest.starts_with('-')).unwrap_or_default();
        let iso = text.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-") + rest;
        let civil = || Offset::UTC.to_timestamp(iso.parse::<DateTime>().ok()?).ok();
        let of_header = || rfc2822::DateTimeParser::new().relaxed_weekday(true).parse_timestamp(text).ok();
        let in_words = || {
            Offset::UTC
                .to_timestamp(BrokenDownTime::parse_prefix("%B %d, %Y", text).ok()?.0.to_date().ok()?.into())
                .ok()
        };
        iso.parse()
            .ok()
            .or_else(civil)
            .or_else(of_header)
            .or_else(in_words)
            .map(|moment: Timestamp| Self(moment.as_millisecond()))
    }

    /// Leaves out the zero dates that programs write when they have none, and what RFC 3339 cannot write.
    pub fn if_plausible(self) -> Option<Self> {
        let year = Offset::UTC.to_datetime(Timestamp::from_millisecond(self.0).ok()?).year();
        (self.0 != 0 && year > 1601).then_some(self)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.3}", self.timestamp()))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let moment: Timestamp = String::deserialize(deserializer)?.parse().map_err(de::Error::custom)?;
        Ok(Self(moment.as_millisecond()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_to_write_a_date_are_read() {
        for text in [
            "2019-06-08",
            "June 8, 2019, 07:47 PM EST",
            "2019-06-08 00:00",
            "2019-06-08T02:00:00+02:00",
            "Sat, 08 Jun 2019 00:00:00 GMT",
        ] {
            assert_eq!(Time::parse(text), Some(Time(1_559_952_000_000)), "{text}");
        }
        for text in ["8.6.2019", "2019-02-30", "1970-01-01T00:00:00Z", "1601-01-01T00:00:00Z", "0001-01-01"] {
            assert_eq!(Time::parse(text).and_then(Time::if_plausible), None, "{text}");
        }
    }
}
