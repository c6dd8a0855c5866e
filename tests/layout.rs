//! The layout of src/: no two files import each other, and no folder uses a later one.
//!
//! A file *imports* another if it names an item that the other defines, in a `use` line or by a
//! path. Declaring a module, re-exporting from it and calling a method do not count. Unit tests may
//! use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each folder may use only those before it.
const FOLDERS: &[&str] = &[
    "game", "notation", "index", "store", "strategy", "probe", "verify", "kernel", "sweep",
    "retro", "plan", "solve", "play", "survey", "present", "uci", "api", "web", "cli",
];

/// The segments of a path, such as `["store", "table"]`. The crate's root has none.
type Segments = Vec<String>;

/// What one file says about other modules. Paths are as the file writes them.
#[derive(Default)]
struct Module {
    /// The path behind each name that a `use` brings in, publicly or not.
    names: BTreeMap<String, Segments>,
    imports: Vec<Segments>,
    re_exports: Vec<Segments>,
}

/// Every module that has a file, by its path from the crate's root.
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read() -> Crate {
        let mut modules = Crate(BTreeMap::new());
        modules.read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        modules
    }

    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let child = [parent, std::slice::from_ref(&name)].concat();
            if name.ends_with("tests") || child == ["main"] {
                continue;
            }
            if path.is_dir() {
                self.read_folder(&path, &child);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let module = if name == "mod" || name == "lib" { parent.to_vec() } else { child };
                self.0.insert(module, Module::parse(&fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what `path` names in the module `from`, unless another crate does.
    fn definer(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let Some((first, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let child = [from, std::slice::from_ref(first)].concat();
        let imported = self.0[from].names.get(first);
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "super" => self.definer(&from[..from.len() - 1], rest),
            "self" => self.definer(from, rest),
            _ if self.0.contains_key(&child) => self.definer(&child, rest),
            _ => match imported {
                Some(source) if !self.is_local(from, source) => None,
                Some(source) => self.definer(from, &[source, rest].concat()),
                None => Some(from.to_vec()),
            },
        }
    }

    /// Whether a `use` of `path` in the module `from` stays within this crate.
    fn is_local(&self, from: &[String], path: &[String]) -> bool {
        ["crate", "super", "self"].contains(&path[0].as_str())
            || self.0.contains_key(&[from, &path[..1]].concat())
    }

    /// Each pair of a module and another that it reaches by one of its `paths`.
    fn edges(&self, paths: fn(&Module) -> &[Segments]) -> BTreeSet<(Segments, Segments)> {
        let mut edges = BTreeSet::new();
        for (from, module) in &self.0 {
            let targets = paths(module).iter().filter_map(|path| self.definer(from, path));
            edges.extend(targets.filter(|to| to != from).map(|to| (from.clone(), to)));
        }
        edges
    }

    fn mutual_imports(&self) -> Vec<String> {
        let edges = self.edges(|module| &module.imports);
        let mutual = edges.iter().filter(|(a, b)| a < b && edges.contains(&(b.clone(), a.clone())));
        mutual.map(|(a, b)| format!("{} and {}", a.join("/"), b.join("/"))).collect()
    }

    fn uses_of_later_folders(&self) -> Vec<String> {
        let rank = |module: &Segments| {
            let folder = module.first()?;
            let rank = FOLDERS.iter().position(|known| known == folder);
            Some(rank.unwrap_or_else(|| panic!("add {folder} to FOLDERS")))
        };
        let mut edges = self.edges(|module| &module.imports);
        edges.extend(self.edges(|module| &module.re_exports));
        edges.retain(|(from, to)| rank(from).zip(rank(to)).is_some_and(|(from, to)| from < to));
        edges.iter().map(|(from, to)| format!("{} uses {}", from.join("/"), to.join("/"))).collect()
    }
}

impl Module {
    fn parse(source: &str) -> Module {
        let tokens = tokens(source);
        let mut rest = &tokens[..];
        let mut module = Module::default();
        loop {
            match rest {
                [] => return module,
                ["pub", "use", tree @ ..] | ["pub", "(", _, ")", "use", tree @ ..] => {
                    rest = tree;
                    let paths = module.read_use(&mut rest, Vec::new());
                    module.re_exports.extend(paths);
                }
                ["pub", "(", "in", after @ ..] => {
                    rest = after;
                    read_path(&mut rest);
                }
                // `use<..>` lists what an `impl Trait` captures.
                ["use", "<", after @ ..] => rest = after,
                ["use", tree @ ..] => {
                    rest = tree;
                    let paths = module.read_use(&mut rest, Vec::new());
                    module.imports.extend(paths);
                }
                // A module of unit tests ends its file.
                ["mod", "tests", "{", ..] => return module,
                [first, "::", ..] if is_word(first) => module.imports.push(read_path(&mut rest)),
                [_, after @ ..] => rest = after,
            }
        }
    }

    /// Reads the tree of a `use` from the start of `rest`, and gives the path of each leaf.
    fn read_use(&mut self, rest: &mut &[&str], prefix: Segments) -> Vec<Segments> {
        let mut path = [prefix, read_path(rest)].concat();
        if let ["{", after @ ..] = rest {
            *rest = after;
            let mut paths = Vec::new();
            while rest[0] != "}" {
                paths.extend(self.read_use(rest, path.clone()));
                *rest = rest.strip_prefix(&[","]).unwrap_or(rest);
            }
            *rest = &rest[1..];
            return paths;
        }
        path.pop_if(|last| last == "self");
        let (name, after) = match *rest {
            ["*", after @ ..] => ("*", after),
            ["as", name, after @ ..] => (*name, after),
            after => (path.last().unwrap().as_str(), after),
        };
        self.names.insert(name.to_owned(), path.clone());
        *rest = after;
        vec![path]
    }
}

/// Reads words that are joined by `::` from the start of `rest`.
fn read_path(rest: &mut &[&str]) -> Segments {
    let mut path = Vec::new();
    while let [word, after @ ..] = *rest
        && is_word(word)
    {
        path.push((*word).to_owned());
        *rest = after.strip_prefix(&["::"]).unwrap_or(after);
        if rest.len() == after.len() {
            break;
        }
    }
    path
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The words, `::` and other marks of `source`, without its comments and quoted text.
fn tokens(mut source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let skipped = if source.starts_with("//") {
            source.find('\n').unwrap_or(source.len())
        } else if let Some(raw) = source.strip_prefix("r#\"") {
            source.len() - raw.split_once("\"#").unwrap().1.len()
        } else if source.starts_with("'\"'") || source.starts_with("'\\\"") {
            3
        } else if first == '"' {
            let mut end = 1;
            while source.as_bytes()[end] != b'"' {
                end += if source.as_bytes()[end] == b'\\' { 2 } else { 1 };
            }
            end + 1
        } else {
            let length = match first {
                _ if source.starts_with("::") => 2,
                _ if is_in_word(first) => source.find(|c| !is_in_word(c)).unwrap_or(source.len()),
                _ => first.len_utf8(),
            };
            tokens.extend(Some(&source[..length]).filter(|_| !first.is_whitespace()));
            length
        };
        source = &source[skipped..];
    }
    tokens
}

#[test]
fn no_two_files_import_each_other() {
    let pairs = Crate::read().mutual_imports();
    assert!(pairs.is_empty(), "these files import each other: {pairs:#?}");
}

#[test]
fn no_folder_uses_a_later_one() {
    let uses = Crate::read().uses_of_later_folders();
    assert!(uses.is_empty(), "the order of folders is {FOLDERS:?}, but: {uses:#?}");
}

#[test]
fn faults_are_found_behind_re_exports() {
    let files = [
        ("", "pub use store::Table;"),
        ("game", "pub use {board::Board, rules::{self, Rules as Game}};"),
        ("game/board", "use super::Game; // use crate::Table;"),
        ("game/rules", r#"fn f() { g("\"", '"'); super::Board::new(); crate::Table::open() }"#),
        ("store", "use crate::game::Board; mod tests { use crate::cli::run; }"),
        ("cli", "use crate::Table;"),
    ];
    let segments = |path: &str| path.split_terminator('/').map(String::from).collect();
    let modules = Crate(files.map(|(path, text)| (segments(path), Module::parse(text))).into());
    assert_eq!(modules.mutual_imports(), ["game/board and game/rules"]);
    assert_eq!(modules.uses_of_later_folders(), ["game/rules uses store"]);
}
