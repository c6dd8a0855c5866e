//! A static host on a free port of this machine, which can be told to misbehave.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

/// How it answers for a table. The manifest is always sent as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Proper,
    IgnoresRange,
    Compresses,
    ErrorPage,
    Status(u16),
    /// Of each three requests for the same bytes, it refuses one and cuts one short.
    Flaky,
    /// It sends a head, and then nothing.
    Stalls,
    /// It serves until it has sent so many bytes in all, and then refuses.
    BreaksAfter(usize),
}

pub struct Host {
    pub url: String,
    state: Arc<State>,
}

struct State {
    root: PathBuf,
    manner: Mutex<Manner>,
    requests: Mutex<Vec<String>>,
    bytes_sent: AtomicUsize,
}

impl Host {
    /// Serves `root` under `/tables`, until the process ends.
    pub fn start(root: &Path) -> Host {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/tables", listener.local_addr().unwrap());
        let state = Arc::new(State {
            root: root.to_owned(),
            manner: Mutex::new(Manner::Proper),
            requests: Mutex::default(),
            bytes_sent: AtomicUsize::new(0),
        });
        let shared = state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = shared.clone();
                thread::spawn(move || state.serve(stream));
            }
        });
        Host { url, state }
    }

    pub fn behave(&self, manner: Manner) {
        *self.state.manner.lock().unwrap() = manner;
    }

    pub fn bytes_sent(&self) -> usize {
        self.state.bytes_sent.load(Relaxed)
    }
}

impl State {
    fn serve(&self, stream: TcpStream) -> Option<()> {
        stream.set_nodelay(true).ok()?;
        let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
        loop {
            let head: Vec<String> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
            let path = head.first()?.split(' ').nth(1)?;
            let range = head.iter().find_map(|line| line.strip_prefix("range: bytes="));
            let (response, goes_on) = self.respond(path, range);
            self.bytes_sent.fetch_add(response.len(), Relaxed);
            (&stream).write_all(&response).ok().filter(|()| goes_on)?;
        }
    }

    /// Also gives whether the connection stays open.
    fn respond(&self, path: &str, range: Option<&str>) -> (Vec<u8>, bool) {
        let file = path.strip_prefix("/tables/").and_then(|it| fs::read(self.root.join(it)).ok());
        let Some(file) = file else { return (response(404, "", b""), true) };
        let Some((first, last)) = range.and_then(|range| range.split_once('-')) else {
            return (response(200, "", &file), true);
        };
        let Some(part) = file.get(first.parse().unwrap()..=last.parse().unwrap()) else {
            return (response(416, "", b""), true);
        };
        let span = format!("Content-Range: bytes {first}-{last}/{}\r\n", file.len());
        let proper = response(206, &span, part);
        let cut_short = proper[..proper.len() - 1].to_vec();

        let mut requests = self.requests.lock().unwrap();
        requests.push(format!("{path} {first}"));
        let tries = requests.iter().filter(|&it| Some(it) == requests.last()).count();
        let answer = match *self.manner.lock().unwrap() {
            Manner::IgnoresRange => {
                b"HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\n\r\n".to_vec()
            }
            Manner::Compresses => response(206, &(span + "Content-Encoding: gzip\r\n"), part),
            Manner::ErrorPage => response(200, "Content-Type: text/html\r\n", b"<h1>Oops</h1>"),
            Manner::Status(status) => response(status, "", b""),
            Manner::Flaky if tries % 3 == 1 => response(503, "", b""),
            Manner::Flaky if tries % 3 == 2 => return (cut_short, false),
            Manner::Stalls => cut_short,
            Manner::BreaksAfter(bytes) if self.bytes_sent.load(Relaxed) > bytes => {
                response(403, "", b"")
            }
            _ => proper,
        };
        (answer, true)
    }
}

fn response(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status} Status\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}
