//! Our engine's conversation. A thread searches, so that `isready` is answered meanwhile.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use fastrand::Rng;

use super::commands::{Command, commands};
use super::dialect::Question;
use super::limits::Limits;
use super::settings::Settings;
use super::verdict::{Thinker, Verdict};
use crate::game::{Player, Position};
use crate::notation::record::Game;

struct Engine {
    settings: Settings,
    /// Or why the last `position` was refused.
    question: Result<Question, String>,
    intent: Option<Position>,
    rng: Rng,
    search: Option<Running>,
}

struct Running {
    thread: JoinHandle<io::Result<Option<Position>>>,
    is_awaited: Arc<AtomicBool>,
}

/// Speaks on standard input and output, until `quit` or the input's end.
pub(crate) fn run_engine(settings: Settings, rng: Rng) -> io::Result<()> {
    let mut engine =
        Engine { question: empty_board(&settings), settings, intent: None, rng, search: None };
    for Command { line, stop } in commands() {
        if !engine.obey(&line, stop)? {
            break;
        }
    }
    engine.end_search()
}

impl Engine {
    /// Gives whether to go on.
    fn obey(&mut self, line: &str, stop: Arc<AtomicBool>) -> io::Result<bool> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let command = words.first().copied().unwrap_or_default();
        if ["ucinewgame", "setoption", "position", "go", "stop", "quit"].contains(&command) {
            self.end_search()?;
        }
        match command {
            "uci" => {
                let name = concat!("id name morabaraba ", env!("CARGO_PKG_VERSION"));
                say([name, "id author The morabaraba project"])?;
                say(self.settings.offer())?;
                say(["uciok"])?;
            }
            "isready" => say(["readyok"])?,
            "ucinewgame" => self.question = empty_board(&self.settings),
            "setoption" => self.set_option(line)?,
            "position" => {
                self.question = Question::read(*self.settings.tables.rules(), line);
                say(self.question.as_ref().err().map(|it| format!("info string error: {it}")))?;
            }
            "go" => self.go(&words, stop),
            _ => {}
        }
        Ok(command != "quit")
    }

    fn set_option(&mut self, line: &str) -> io::Result<()> {
        let named = line.split_once(" name ").unwrap_or_default().1;
        let (name, value) = named.split_once(" value ").unwrap_or((named, ""));
        let rules = *self.settings.tables.rules();
        let refusal = self.settings.set(name.trim(), value.trim()).err();
        if rules != *self.settings.tables.rules() {
            self.question = empty_board(&self.settings);
        }
        say(refusal.map(|refusal| format!("info string error: option {name}: {refusal}")))
    }

    fn go(&mut self, words: &[&str], stop: Arc<AtomicBool>) {
        let mover = match &self.question {
            Ok(Question::Ply(game)) => game.end().turn(),
            Ok(Question::Shot(pending)) => pending.setup.turn,
            Err(_) => Player::White,
        };
        let limits = Limits::read(words, mover, self.settings.time);
        let started = Instant::now();
        let (settings, question) = (self.settings.clone(), self.question.clone());
        let intent = self.intent;
        let mut rng = self.rng.fork();
        let is_awaited = Arc::<AtomicBool>::default();
        let released = is_awaited.clone();
        let thread = thread::spawn(move || {
            let is_stopped = || stop.load(Relaxed) || limits.is_infinite && released.load(Relaxed);
            let thinker = Thinker { settings: &settings, limits, started, stop: &is_stopped };
            let verdict = question.and_then(|question| {
                let verdict = match question {
                    Question::Ply(game) => thinker.ply(&game, &mut rng),
                    Question::Shot(pending) => thinker.shot(&pending, intent),
                };
                verdict.map_err(|error| error.to_string())
            });
            let verdict =
                verdict.unwrap_or_else(|reason| Verdict::without_move("none", Some(reason)));
            while limits.is_infinite && !is_stopped() {
                thread::park();
            }
            say(verdict.lines).map(|()| verdict.intent)
        });
        self.search = Some(Running { thread, is_awaited });
    }

    /// Waits for the search's move. A search with a limit may use it up, unless `stop` has come.
    fn end_search(&mut self) -> io::Result<()> {
        let Some(Running { thread, is_awaited }) = self.search.take() else { return Ok(()) };
        is_awaited.store(true, Relaxed);
        thread.thread().unpark();
        self.intent = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(())
    }
}

fn empty_board(settings: &Settings) -> Result<Question, String> {
    Ok(Question::Ply(Game::new(Position::start(*settings.tables.rules()))))
}

fn say(lines: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.as_ref()))?;
    out.flush()
}
