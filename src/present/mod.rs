//! Results as words, columns, JSON and pictures, for the command line and the server.

mod analysis_json;
mod analysis_summary;
mod answer_json;
mod columns;
mod completeness;
mod holdings;
mod picture;
mod words;

pub(crate) use analysis_json::AnalysisJson;
pub(crate) use columns::{Column, aligned, write_columns, write_wrapped};
pub(crate) use completeness::Completeness;
pub(crate) use holdings::Holdings;
pub(crate) use picture::{draw_heat_map, draw_histogram};
pub(crate) use words::{counted, key_cells, outcome_name, player_name, share};
