//! Our engine's options.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::play::Level;
use crate::probe::Tablebase;
use crate::store::Database;
use crate::store::host::Host;

const MOST_MILLIS: u64 = 3_600_000;

#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) tables: Arc<Tablebase>,
    pub(super) level: Level,
    /// For a `go` with no limit.
    pub(super) time: Duration,
}

impl Settings {
    pub fn new(tables: Tablebase, level: Level) -> Settings {
        Settings { tables: Arc::new(tables), level, time: Duration::from_secs(1) }
    }

    /// The lines of the handshake.
    pub(super) fn offer(&self) -> [String; 4] {
        let levels: String =
            Level::ALL.iter().map(|level| format!(" var {}", level.name())).collect();
        [
            format!("Rules type string default {}", self.tables.rules()),
            format!("Tables type string default {}", self.tables.folder().database().display()),
            format!("Level type combo default {}{levels}", self.level.name()),
            format!(
                "MoveTimeMs type spin default {} min 0 max {MOST_MILLIS}",
                self.time.as_millis()
            ),
        ]
        .map(|option| format!("option name {option}"))
    }

    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name.to_ascii_lowercase().as_str() {
            "rules" => {
                let rules = value.parse().map_err(|error| format!("{error}"))?;
                self.tables = Arc::new(self.tables.sharing_cache(rules));
            }
            "tables" => {
                self.tables = Arc::new(Tablebase::of(&database(value)?, *self.tables.rules()))
            }
            "level" => self.level = Level::named(value)?,
            "movetimems" => {
                let millis = value.parse().ok().filter(|&millis| millis <= MOST_MILLIS);
                self.time =
                    Duration::from_millis(millis.ok_or(format!("give 0 to {MOST_MILLIS}"))?);
            }
            _ => return Err("there is no such option: `uci` lists them".into()),
        }
        Ok(())
    }
}

fn database(place: &str) -> Result<Database, String> {
    if Host::is_url(place) {
        Database::on_host(place).map_err(|error| error.to_string())
    } else if Path::new(place).is_dir() {
        Ok(Database::Disk(place.into()))
    } else {
        Err("there is no such folder: name one that `solve` has made".into())
    }
}
