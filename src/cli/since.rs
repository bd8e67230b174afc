//! The value of `--since`.

use jiff::civil::{Date, DateTime};
use jiff::{Span, Timestamp, ZonedDateTime};

/// A span before `now`, such as `7d`, or a date or time. Without an offset, it is in `now`'s zone.
pub fn parse(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let text = text.trim();
    if let Ok(span) = text.to_lowercase().parse::<Span>() {
        return Some(now.checked_sub(span.abs()).ok()?.timestamp());
    }
    if let Ok(instant) = text.parse() {
        return Some(instant);
    }
    // Chinese Windows writes dates as 2026/9/1.
    let text = text.replace('/', "-");
    let local = text.parse::<DateTime>().or_else(|_| Date::strptime("%F", &text).map(Into::into));
    // Year 26 is a slip, and would silently stand for all time.
    now.time_zone().to_timestamp(local.ok().filter(|local| local.year() >= 1970)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_back_and_dates_are_local() {
        let now: ZonedDateTime = "2026-09-10T12:00[+08:00]".parse().unwrap();
        for (text, expected) in [
            ("7d", "2026-09-03T04:00:00Z"),
            (" 1W ", "2026-09-03T04:00:00Z"),
            ("36 hours ago", "2026-09-08T16:00:00Z"),
            ("2026-09-01", "2026-08-31T16:00:00Z"),
            ("2026/9/1", "2026-08-31T16:00:00Z"),
            ("2026-09-01 08:30", "2026-09-01T00:30:00Z"),
            ("2026-09-01T08:30Z", "2026-09-01T08:30:00Z"),
        ] {
            assert_eq!(parse(text, &now), Some(expected.parse().unwrap()), "{text}");
        }
        for text in ["", "7", "01/02/2026", "26-9-1", "2026-02-30", "99999y", "last week"] {
            assert_eq!(parse(text, &now), None, "{text}");
        }
    }
}
