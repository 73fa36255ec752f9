//! The time of day, the processor's time and the local time zone.

use rustix::time::{ClockId, clock_gettime};
use tz::TimeZone;

use vm::host::{Reply, Zone};

#[derive(Default)]
pub struct Clock {
    zone: Option<TimeZone>,
}

impl Clock {
    pub fn zone_at(&mut self, seconds: i64) -> Reply {
        let zone = self.zone.get_or_insert_with(|| {
            let zone = std::env::var("TZ").map_or_else(|_| TimeZone::local(), |name| TimeZone::from_posix_tz(&name));
            zone.unwrap_or_else(|_| TimeZone::utc())
        });
        let local = zone.find_local_time_type(seconds).ok().filter(|local| !local.time_zone_designation().is_empty());
        Reply::Zone(Zone {
            offset: local.map_or(0, |local| local.ut_offset().into()),
            is_summer: local.is_some_and(|local| local.is_dst()),
            name: local.map_or("UTC", |local| local.time_zone_designation()).to_owned(),
        })
    }
}

pub fn time() -> Reply {
    nanoseconds(ClockId::Realtime)
}

pub fn processor_time() -> Reply {
    nanoseconds(ClockId::ThreadCPUTime)
}

fn nanoseconds(clock: ClockId) -> Reply {
    let time = clock_gettime(clock);
    Reply::Number(time.tv_sec.saturating_mul(1_000_000_000).saturating_add(time.tv_nsec))
}
