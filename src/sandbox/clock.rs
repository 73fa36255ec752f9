//! The time of day and the local time zone.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tz::{TimeZone, TimeZoneSettings};
use vm::host::Zone;

use crate::system;

/// When summer time holds in a zone that names one without saying when: as in the United States, like glibc.
const USUAL_RULES: &str = ",M3.2.0,M11.1.0";

#[derive(Default)]
pub struct Clock {
    /// Read when it is first needed.
    zone: Option<TimeZone>,
}

impl Clock {
    /// Takes the program's own `TZ`, or with none the system's zone.
    pub fn set_zone(&mut self, name: Option<&[u8]>) {
        self.zone = Some(name.map_or_else(system_zone, |name| named_zone(&String::from_utf8_lossy(name))));
    }

    pub fn zone_at(&mut self, seconds: i64) -> Zone {
        let zone = self.zone.get_or_insert_with(|| match std::env::var("TZ") {
            // Only the user may name a file. A program must not learn what is at a path.
            Ok(name) => zone_in(std::fs::read(name.trim_start_matches(':')).ok()).unwrap_or_else(|| named_zone(&name)),
            Err(_) => system_zone(),
        });
        let local = zone.find_local_time_type(seconds).ok().filter(|local| !local.time_zone_designation().is_empty());
        Zone {
            offset: local.map_or(0, |local| local.ut_offset().into()),
            is_summer: local.is_some_and(|local| local.is_dst()),
            name: local.map_or("UTC", |local| local.time_zone_designation()).to_owned(),
        }
    }
}

fn zone_in(file: Option<Vec<u8>>) -> Option<TimeZone> {
    TimeZone::from_tz_data(&file?).ok()
}

fn system_zone() -> TimeZone {
    zone_in(system::local_zone_file()).unwrap_or_else(TimeZone::utc)
}

/// The zone for a name such as `Europe/Paris`, or for a description such as `CET-1CEST`.
fn named_zone(name: &str) -> TimeZone {
    let name = name.trim_start_matches(':');
    let key = name.strip_prefix("/usr/share/zoneinfo/").unwrap_or(name);
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    if let Some(zone) = zone_in(key.split('/').all(is_plain).then(|| system::zone_file(key)).flatten()) {
        return zone;
    }
    let no_files = TimeZoneSettings::new(&[], |_| Err("no file is read".into()));
    // What C cannot make sense of is UTC under the name's first letters.
    let letters: String = name.chars().take_while(char::is_ascii_alphabetic).collect();
    let readings = [name.to_owned(), format!("{name}{USUAL_RULES}"), format!("{letters}0")];
    readings.iter().find_map(|text| no_files.parse_posix_tz(text).ok()).unwrap_or_else(TimeZone::utc)
}

/// Since 1970.
pub fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
