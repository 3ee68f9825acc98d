//! A child process that speaks in lines, and can neither block kwet nor outlive its owner.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use kwet_game::MAX_LINE_BYTES;

use crate::{Forfeit, Offence};

/// The longest wait for a line, and so the longest that a request to stop goes unnoticed.
const TICK: Duration = Duration::from_millis(20);
/// Lines read ahead. Beyond this the engine has to wait, so a flood takes no memory.
const BACKLOG: usize = 64;
/// The time that an engine gets to leave of its own accord.
const FAREWELL: Duration = Duration::from_millis(200);

/// `None` for one that is over the limit.
type Line = Option<String>;

/// Each pipe has a thread of its own, which ends when the pipe closes.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Line>,
    /// The last line on standard error, which often says why an engine died.
    last_complaint: Arc<Mutex<String>>,
    is_reaped: bool,
}

impl Process {
    pub fn start(words: &[String]) -> io::Result<Process> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, a wrapper script can be ended with all that it started. It also keeps a
        // Ctrl-C at the terminal from reaching the engine first and passing for a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let (input, commands) = mpsc::channel::<String>();
        let (answers, output) = mpsc::sync_channel(BACKLOG);
        let complaint = Arc::<Mutex<String>>::default();
        let process = Process { child, input, output, last_complaint: complaint.clone(), is_reaped: false };

        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || lines(stdout).try_for_each(|line| answers.send(line)))?;
        thread::Builder::new().spawn(move || {
            for line in lines(stderr).flatten().filter(|line| !line.is_empty()) {
                *complaint.lock().expect("nothing panics with this lock") = line;
            }
        })?;
        Ok(process)
    }

    /// An engine that has closed its input is found out by its silence.
    pub fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// The next line, or `None` if there is none just now.
    pub fn receive(&mut self) -> Result<Option<String>, Forfeit> {
        match self.output.recv_timeout(TICK) {
            Ok(Some(line)) => Ok(Some(line)),
            Ok(None) => Err(Forfeit::new(Offence::LongLine, "it wrote a line over the limit of 64 KB")),
            // Something that the engine started may hold the pipe open after it has gone.
            Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => Ok(None),
            Err(_) => Err(self.post_mortem()),
        }
    }

    fn post_mortem(&mut self) -> Forfeit {
        // Its last words and its exit status may lag behind the end of its output.
        thread::sleep(TICK);
        let mut detail = match self.child.try_wait() {
            Ok(Some(status)) => format!("it ended with {status}"),
            _ => "it closed its output".into(),
        };
        self.reap();
        let complaint = self.last_complaint.lock().expect("nothing panics with this lock");
        if !complaint.is_empty() {
            detail += &format!(", after writing \"{complaint}\"");
        }
        Forfeit::new(Offence::Crash, detail)
    }

    /// Ends the process and its group at once.
    pub fn reap(&mut self) {
        if std::mem::replace(&mut self.is_reaped, true) {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            self.send("quit");
            let deadline = Instant::now() + FAREWELL;
            let time_left = || deadline.checked_duration_since(Instant::now());
            while time_left().is_some_and(|left| self.output.recv_timeout(left).is_ok()) {}
            self.reap();
        }
    }
}

fn lines(pipe: impl Read) -> impl Iterator<Item = Line> {
    let (mut reader, mut bytes) = (BufReader::new(pipe), Vec::new());
    std::iter::from_fn(move || {
        bytes.clear();
        let read = reader.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes);
        let is_whole = read.ok().filter(|&length| length > 0)? <= MAX_LINE_BYTES || bytes.ends_with(b"\n");
        Some(is_whole.then(|| String::from_utf8_lossy(&bytes).trim().to_owned()))
    })
}
