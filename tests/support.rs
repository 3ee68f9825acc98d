//! Running the `kwet` binary.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use kwet_core::{PlayerConfig, Registry};
use kwet_record::{Reader, Record};
use serde_json::Value;
use tempfile::TempDir;

pub const KWET: &str = env!("CARGO_BIN_EXE_kwet");

/// A file of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The games of a file, which must all be sound.
pub fn records(bytes: &[u8]) -> Vec<Record> {
    Reader::new(bytes, &Registry::standard()).collect::<Result<_, _>>().unwrap()
}

/// An empty folder that commands run in.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Saves the shipped model of `rules` as the file `name`.
    pub fn copy_builtin(&self, rules: &str, name: &str) {
        let rules = Registry::standard().rules(rules).unwrap();
        self.write(name, PlayerConfig::builtin_model(&rules).unwrap().to_bytes());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `program`, not yet started, with this as its folder. All tests share their endgame tables and adapted models.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("KWET_TABLES", Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables"))
            .env("KWET_MODELS", Path::new(env!("CARGO_TARGET_TMPDIR")).join("models"));
        command
    }

    /// `kwet`, not yet started. `line` is split as a shell would split it.
    pub fn kwet_command(&self, line: &str) -> Command {
        let mut command = self.command(KWET);
        command.args(shell_words::split(line).unwrap());
        command
    }

    pub fn kwet(&self, line: &str) -> Finished {
        Finished::run(&mut self.kwet_command(line))
    }

    /// Starts kwet, and returns once it has printed a line that starts with `words`.
    pub fn start_until(&self, line: &str, words: &str) -> Child {
        start_until(&mut self.kwet_command(line), words)
    }

    /// A line of `sh`, with the binary's path in `$KWET`.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Finished {
        Finished::run(self.command("sh").args(["-ec", line]).env("KWET", KWET))
    }

    /// A script of `tests/python`, run by `$KWET_PYTHON` or `python3`, with the binary's path in `$KWET`.
    /// It can import the examples.
    pub fn python(&self, script: &str, args: &[&str]) -> Finished {
        let mut command = self.command(std::env::var_os("KWET_PYTHON").unwrap_or("python3".into()));
        command.env("PYTHONPATH", repository("scripts/examples"));
        Finished::run(command.arg(repository("tests/python").join(script)).args(args).env("KWET", KWET))
    }
}

pub fn start_until(command: &mut Command, words: &str) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with(words)), "kwet ended before {words:?}");
    child
}

#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    Finished::run(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())])).succeeded();
}

#[cfg(unix)]
pub fn signalled(child: Child, name: &str) -> Finished {
    signal(&child, name);
    child.wait_with_output().unwrap().into()
}

/// Only a hang takes the minute that this waits at most.
#[track_caller]
pub fn wait_until(is_so: impl Fn() -> bool) {
    let mut looks = (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!(looks.any(|_| is_so()), "it never happened");
}

/// `text` with this platform's separator in its paths.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// Runs a command that needs no files.
pub fn kwet(line: &str) -> Finished {
    Sandbox::new().kwet(line)
}

#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn run(command: &mut Command) -> Finished {
        command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")).into()
    }

    #[track_caller]
    pub fn succeeded(self) -> Finished {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// The one JSON object of a command that succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeded().stdout).unwrap()
    }

    /// Asserts exit status 2, with each of `words` in the message.
    #[track_caller]
    pub fn refused(&self, words: &[&str]) {
        assert_eq!(self.status, Some(2), "{self:?}");
        assert!(
            words.iter().all(|word| self.stderr.contains(word)),
            "{words:?} are not all in: {}",
            self.stderr
        );
    }
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Finished {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Finished { status: output.status.code(), stdout, stderr }
    }
}
