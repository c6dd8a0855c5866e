//! Table files: no bytes cause a panic, even under valid checksums, and every error names the file.
//!
//! An input takes the place of a part of a sound table. Its first bytes tell which, and the
//! checksums are then made right again, so that it reaches the description and block decoders.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use morabaraba::{Position, Preset, Rules, Tablebase};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const RULE_SET: &str = "diagonal_cows-3_shoot-any";
const HEADER_BYTES: usize = 32;
const PLANES_BYTES: usize = 32768;
const ZSTD_MAGIC: &[u8] = b"\x28\xB5\x2F\xFD";

macro_rules! sound_table {
    ($name:literal) => {
        (
            $name,
            include_bytes!(concat!("../../tests/data/format-1/diagonal_cows-3_shoot-any/", $name)),
        )
    };
}
const TABLES: [(&str, &[u8]); 2] =
    [sound_table!("hands-00-00_cows-06.outcomes"), sound_table!("hands-00-00_cows-06.to-shot")];

/// In different blocks.
const POSITIONS: [&str; 3] = [
    "......../WWWBB.B./........ w 0,0",
    "W.W.B.B./......../W.B..... w 0,0",
    "WW.W..../B.B...../....B... b 0,0",
];

static DB: LazyLock<PathBuf> =
    LazyLock::new(|| env::temp_dir().join(format!("morabaraba-fuzz-{}", process::id())));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = DB.join(RULE_SET);
    fs::create_dir_all(&folder).unwrap();
    for (name, sound) in TABLES {
        let mut file = with_part_replaced(sound, input);
        reseal(&mut file);
        fs::write(folder.join(name), file).unwrap();
        probe(name);
        fs::write(folder.join(name), sound).unwrap();
    }
});

fn probe(name: &str) {
    let mut options = Preset::TwelveMen.options();
    options.cows = [3, 3];
    let rules = Rules::new(Preset::TwelveMen, options).unwrap();
    let tablebase = Tablebase::with_cache(&*DB, rules, 0);
    for text in POSITIONS {
        match tablebase.value(&Position::parse(rules, text).unwrap()) {
            Ok(value) => assert!(value.is_some(), "a table that is there never counts as missing"),
            Err(error) => assert!(error.to_string().contains(name), "{error}"),
        }
    }
}

fn with_part_replaced(sound: &[u8], input: &[u8]) -> Vec<u8> {
    let (blocks, index) = blocks_and_index(sound).unwrap();
    let description = index + 16 * blocks;
    let with_every_block = |block: &[u8]| {
        let mut ends = (1..=blocks).map(|count| (HEADER_BYTES + count * block.len()) as u64);
        let entries: Vec<u8> = ends.clone().flat_map(|end| u128::from(end).to_le_bytes()).collect();
        let index = ends.next_back().unwrap().to_le_bytes();
        [&sound[..16], &index, &[0; 8], &block.repeat(blocks), &entries, &sound[description..]]
            .concat()
    };
    match input {
        [b'M', ..] => input.to_vec(),
        [b'{', ..] => [&sound[..description], input].concat(),
        _ if input.starts_with(ZSTD_MAGIC) => with_every_block(input),
        _ => with_every_block(&compressed_depths(input)),
    }
}

/// Mutations seldom survive inside a frame, so this compresses them: the first 16 bytes start the
/// planes, and the rest are the codes.
fn compressed_depths(input: &[u8]) -> Vec<u8> {
    let (start, codes) = input.split_at(input.len().min(16));
    let mut planes = start.to_vec();
    planes.resize(PLANES_BYTES, 0);
    [&planes, codes].map(|raw| zstd::bulk::compress(raw, 1).unwrap()).concat()
}

fn number(file: &[u8], at: usize) -> Option<usize> {
    usize::try_from(u64::from_le_bytes(*file.get(at..)?.first_chunk()?)).ok()
}

fn blocks_and_index(file: &[u8]) -> Option<(usize, usize)> {
    Some((number(file, 8)? >> 32, number(file, 16)?))
}

/// Makes right every checksum that the offsets lead to.
fn reseal(file: &mut [u8]) {
    let is_inside = |&(_, index): &(usize, usize)| (HEADER_BYTES..=file.len()).contains(&index);
    let Some((blocks, index)) = blocks_and_index(file).filter(is_inside) else { return };
    let mut start = HEADER_BYTES;
    for block in 0..blocks.min((file.len() - index) / 16) {
        let entry = index + 16 * block;
        let end = number(file, entry).unwrap();
        let checksum = xxh3_64_with_seed(file.get(start..end).unwrap_or_default(), block as u64);
        file[entry + 8..][..8].copy_from_slice(&checksum.to_le_bytes());
        start = end;
    }
    let checksum = xxh3_64(&[&file[..24], &file[index..]].concat());
    file[24..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
}
