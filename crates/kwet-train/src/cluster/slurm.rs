//! Starting, watching and cancelling tasks with Slurm's own commands.
//!
//! What the user wrote goes to them as arguments, and never into a script.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use kwet_game::hash_bytes;
use kwet_store::write_atomically;

use super::order::Order;
use super::waiting::pause;
use crate::TrainError;
use crate::config::{self, Config};
use crate::folder::{Folder, unwritable};

const SCRIPT: &str = "task.sh";

/// The job that this process is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Allocation {
    nodes: u64,
    /// On the node that has fewest.
    cpus: u64,
}

impl Allocation {
    /// From a list such as `16(x2),8`.
    fn parse(cpus_per_node: &str) -> Option<Allocation> {
        cpus_per_node.split(',').try_fold(Allocation { nodes: 0, cpus: u64::MAX }, |all, item| {
            let (cpus, nodes) = item.trim_end_matches(')').split_once("(x").unwrap_or((item, "1"));
            let nodes = nodes.parse::<u64>().ok().filter(|&nodes| nodes > 0)?;
            Some(Allocation { nodes: all.nodes + nodes, cpus: all.cpus.min(cpus.parse().ok()?) })
        })
    }

    /// Deals the tasks out over the nodes, and unless `cpus` is given shares each node's among its tasks.
    fn flags(self, tasks: u64, cpus: u64) -> Vec<String> {
        let nodes = self.nodes.min(tasks);
        let crowd = tasks.div_ceil(nodes);
        let cpus = if cpus > 0 { cpus } else { (self.cpus / crowd).max(1) };
        let line = format!("--nodes={nodes} --ntasks={tasks} --cpus-per-task={cpus} --distribution=cyclic");
        // One task's death must not end the others, and the trainer's own step must not hold them up.
        let fixed = ["--kill-on-bad-exit=0", "--wait=0", "--overlap", "--mpi=none"];
        let overcommit = (crowd * cpus > self.cpus).then_some("--overcommit");
        line.split(' ').chain(fixed).chain(overcommit).map(String::from).collect()
    }
}

pub(super) struct Slurm {
    settings: config::Slurm,
    program: PathBuf,
    /// The same for all the jobs of one run, and for no others.
    name: String,
    /// If the tasks are to be steps of it, and not job arrays.
    allocation: Option<Allocation>,
}

/// The output of a command that succeeded, or else why it did not.
fn output(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().display().to_string();
    // A Ctrl-C at the terminal must not end sbatch between submitting a job and giving its id.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let output =
        command.stdin(Stdio::null()).output().map_err(|error| format!("cannot run {name}: {error}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(format!("{name} failed: {}", text(&output.stderr))),
    }
}

fn refuse(problem: String) -> TrainError {
    TrainError::Refused(format!("--launcher slurm: {problem}"))
}

impl Slurm {
    /// Makes sure that Slurm is there.
    pub fn new(run: &Folder, config: &Config) -> Result<Slurm, TrainError> {
        let settings = config.slurm.clone();
        let program = match settings.program.as_str() {
            "" => std::env::current_exe(),
            path if path.contains('/') => std::path::absolute(path),
            name => Ok(name.into()),
        };
        let program =
            program.map_err(|error| refuse(format!("cannot find kwet: {error}; set slurm.program")))?;
        let path = std::path::absolute(&run.0).map_err(unwritable(&run.0))?;
        let name = format!("kwet-{:08x}", hash_bytes(path.as_os_str().as_encoded_bytes()) >> 32);
        let cpus = std::env::var("SLURM_JOB_CPUS_PER_NODE").ok().filter(|_| settings.partition.is_empty());
        let slurm =
            Slurm { settings, program, name, allocation: cpus.as_deref().and_then(Allocation::parse) };
        output(Command::new("srun").arg("--version")).map_err(|problem| {
            refuse(format!("{problem}; run kwet on a machine that can submit to Slurm"))
        })?;
        Ok(slurm)
    }

    /// Makes sure that Slurm would take a round of so many tasks.
    pub fn check_jobs(&self, tasks: u64) -> Result<(), TrainError> {
        if self.allocation.is_some() {
            return Ok(());
        }
        let trial = |tasks: u64| {
            output(self.sbatch().args(["--test-only", "--wrap=true", &format!("--array=0-{}", tasks - 1)]))
                .map(drop)
        };
        let Err(problem) = trial(tasks) else { return Ok(()) };
        trial(1).map_err(refuse)?;
        Err(refuse(format!(
            "Slurm takes no array of {tasks} tasks; lower cluster.tasks to its MaxArraySize, or its limit on jobs. {problem}"
        )))
    }

    /// The nodes that are already this run's.
    pub fn nodes(&self) -> u64 {
        self.allocation.map_or(0, |allocation| allocation.nodes)
    }

    fn command(&self, name: &str, flags: impl IntoIterator<Item = String>) -> Command {
        let mut command = Command::new(name);
        command.args([format!("--job-name={}", self.name), format!("--time={}", self.settings.task_minutes)]);
        command.args(flags).args(&self.settings.options);
        command
    }

    fn sbatch(&self) -> Command {
        let config::Slurm { partition, account, cpus_per_task, .. } = &self.settings;
        let size = match cpus_per_task {
            0 => "--exclusive".into(),
            cpus => format!("--cpus-per-task={cpus}"),
        };
        let named =
            [("partition", partition), ("account", account)].into_iter().filter(|(_, name)| !name.is_empty());
        let fixed = ["--nodes=1".into(), "--ntasks=1".into(), "--output=/dev/null".into(), size];
        let mut command = self
            .command("sbatch", fixed.into_iter().chain(named.map(|(flag, name)| format!("--{flag}={name}"))));
        // The trainer's own would pass to the tasks.
        command.env_remove("SLURM_CPUS_PER_TASK");
        command
    }

    pub fn start(&self, order: &Order, tasks: &[u64]) -> Result<Job, TrainError> {
        write_atomically(&order.folder.join(SCRIPT), include_bytes!("task.sh"))?;
        let (round, numbers) = (order.terms.round.to_string(), tasks.iter().map(u64::to_string));
        let Some(allocation) = self.allocation else {
            let array = format!("--array={}", numbers.collect::<Vec<_>>().join(","));
            let mut sbatch = self.sbatch();
            sbatch
                .current_dir(&order.folder)
                .args(["--parsable", &array, SCRIPT])
                .arg(&self.program)
                .arg(round);
            let array = output(&mut sbatch).and_then(|answer| Array::submitted(&answer));
            return Ok(Job(Some(Running::Array(array.map_err(TrainError::Cluster)?))));
        };
        let path = order.folder.join("srun.log");
        let log = File::options().create(true).append(true).open(&path).map_err(unwritable(&path))?;
        let mut srun =
            self.command("srun", allocation.flags(tasks.len() as u64, self.settings.cpus_per_task));
        srun.current_dir(&order.folder).args(["sh", SCRIPT]).arg(&self.program).arg(round).args(numbers);
        let child = srun.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
        Ok(Job(Some(Running::Step(
            child.map_err(|error| TrainError::Cluster(format!("cannot run srun: {error}")))?,
        ))))
    }
}

/// A job array, by its id on its cluster. A listing of jobs would leave out hidden partitions and other clusters.
struct Array {
    id: u64,
    cluster: Option<String>,
    started: Instant,
    asked: Instant,
}

impl Array {
    /// From sbatch's `ID` or `ID;CLUSTER`, to which a site may add lines of its own.
    fn submitted(answer: &str) -> Result<Array, String> {
        let array = answer.lines().rev().find_map(|line| {
            let (id, cluster) = line
                .trim()
                .split_once(';')
                .map_or((line.trim(), None), |(id, cluster)| (id, Some(cluster.into())));
            Some(Array { id: id.parse().ok()?, cluster, started: Instant::now(), asked: Instant::now() })
        });
        array.ok_or_else(|| format!("sbatch gave no job id, but {answer:?}"))
    }

    /// squeue or scancel, without the filters that the user's environment may give it.
    fn command(&self, name: &str) -> Command {
        let (mut command, prefix) = (Command::new(name), format!("{}_", name.to_uppercase()));
        for (variable, _) in
            std::env::vars_os().filter(|(variable, _)| variable.to_string_lossy().starts_with(&prefix))
        {
            command.env_remove(variable);
        }
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }

    fn has_ended(&mut self) -> bool {
        if self.asked.elapsed() < pause(self.started, Duration::from_secs(2), Duration::from_secs(60)) {
            return false;
        }
        self.asked = Instant::now();
        let id = self.id.to_string();
        match output(self.command("squeue").args([
            "--all",
            "--noheader",
            "--format=%i",
            &format!("--jobs={id}"),
        ])) {
            // With --clusters there is a heading all the same.
            Ok(tasks) => !tasks.lines().any(|task| task.trim().starts_with(&id)),
            // Slurm forgets a job some minutes after its end.
            Err(problem) => problem.contains("Invalid job id"),
        }
    }
}

enum Running {
    Array(Array),
    Step(Child),
}

/// Tasks that Slurm has been given. Dropping it cancels them.
pub(super) struct Job(Option<Running>);

impl Job {
    /// Whether Slurm says that no task is left. If it does not answer, they are taken to be running.
    pub fn has_ended(&mut self) -> bool {
        match &mut self.0 {
            Some(Running::Array(array)) => array.has_ended(),
            Some(Running::Step(srun)) => srun.try_wait().is_ok_and(|status| status.is_some()),
            None => true,
        }
    }

    /// For tasks that have all done their work, so that Slurm's records do not show them as cancelled.
    pub fn let_finish(mut self) {
        let started = Instant::now();
        self.0.take_if(|running| matches!(running, Running::Array(_)));
        while !self.has_ended() && started.elapsed() < Duration::from_secs(1) {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        match &mut self.0 {
            Some(Running::Array(array)) => drop(output(array.command("scancel").arg(array.id.to_string()))),
            // srun leaves a process behind to end its step.
            Some(Running::Step(srun)) => drop(srun.kill().and_then(|()| srun.wait())),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_asked_about_and_cancelled_on_the_cluster_that_took_it() {
        let array = Array::submitted("Charged to your account\n41;far").unwrap();
        assert_eq!(
            (array.id, Vec::from_iter(array.command("scancel").get_args())),
            (41, vec!["--clusters=far".as_ref()])
        );
        assert_eq!(Array::submitted("42").unwrap().command("squeue").get_args().len(), 0);
        assert!(Array::submitted("").is_err());
    }

    #[test]
    fn tasks_are_dealt_over_the_nodes_and_share_their_cpus() {
        let flags = |list, tasks, cpus| Allocation::parse(list).unwrap().flags(tasks, cpus).join(" ");
        assert!(flags("16(x2),8", 3, 0).starts_with("--nodes=3 --ntasks=3 --cpus-per-task=8 "));
        assert!(flags("16(x4)", 2, 4).starts_with("--nodes=2 --ntasks=2 --cpus-per-task=4 "));
        assert!(flags("16", 2, 0).starts_with("--nodes=1 --ntasks=2 --cpus-per-task=8 "));
        assert_eq!(
            [flags("2", 2, 0), flags("1", 2, 0)].map(|line| line.ends_with("--overcommit")),
            [false, true]
        );
        assert_eq!(["", "4(x0)", "many"].map(Allocation::parse), [None; 3]);
    }
}
