//! When pictures were taken. Every date here is what a clock on the wall showed, as a camera knows no time zone.

use super::{CollectionError, Record};
use rawzip::time::UtcDateTime;

/// The milliseconds by which the user's clock was ahead of UTC at a time, which is in milliseconds since 1970.
pub type Zone = fn(f64) -> f64;

/// What the user's clock showed at `time`. Nothing for 0, which is what a file without a date has.
pub fn wall_clock(time: f64, zone: Zone) -> Option<UtcDateTime> {
    const YEAR_10000: f64 = 253_402_300_800_000.0;
    (time > 0.0 && time < YEAR_10000).then(|| UtcDateTime::from_unix(((time + zone(time)) / 1000.0).floor() as i64))
}

fn day_of(time: &UtcDateTime) -> String {
    format!("{:04}-{:02}-{:02}", time.year(), time.month(), time.day())
}

impl Record {
    /// When it was taken, if its file says so: `2015-07-31T23:30:00`.
    pub fn taken(&self) -> Option<&str> {
        self.facts.as_ref()?.taken.as_deref()
    }

    /// When it was taken or, failing that, when its file was last changed. These texts sort by time.
    pub fn date(&self, zone: Zone) -> Option<String> {
        self.taken().map(str::to_owned).or_else(|| {
            let time = wall_clock(self.modified, zone)?;
            Some(format!("{}T{:02}:{:02}:{:02}", day_of(&time), time.hour(), time.minute(), time.second()))
        })
    }
}

/// A range of days, with both ends included.
#[derive(Clone, Debug)]
pub struct Period {
    from: Option<String>,
    to: Option<String>,
    zone: Zone,
}

fn checked_day(text: &str) -> Result<String, CollectionError> {
    let read = || {
        let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else { return None };
        UtcDateTime::from_components(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?, 0, 0, 0, 0)
    };
    read().map(|time| day_of(&time)).filter(|day| day == text).ok_or_else(|| CollectionError::NotADay(text.into()))
}

impl Period {
    /// From days such as `2015-07-31`. Without either end there is no period, and pictures without a date pass too.
    pub fn new(from: Option<&str>, to: Option<&str>, zone: Zone) -> Result<Option<Self>, CollectionError> {
        match (from.map(checked_day).transpose()?, to.map(checked_day).transpose()?) {
            (None, None) => Ok(None),
            (Some(from), Some(to)) if from > to => Err(CollectionError::Backwards { from, to }),
            (from, to) => Ok(Some(Self { from, to, zone })),
        }
    }

    /// Whether the date of `record` lies in it.
    pub fn contains(&self, record: &Record) -> bool {
        let date = record.date(self.zone);
        date.as_deref().and_then(|date| date.split('T').next()).is_some_and(|day| {
            self.from.as_deref().is_none_or(|from| from <= day) && self.to.as_deref().is_none_or(|to| day <= to)
        })
    }
}
