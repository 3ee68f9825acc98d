//! Finds and scores Sittuyin set-ups.
//!
//! The network screens the arrangements, games halve the candidates, and only games that chose nothing are
//! reported. Behind the curtain the answer is a mixture for each side, with its measured exploitability.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_game::Game;
//! use kwet_report::StudyFolder;
//! use kwet_setups::{Budget, Question, Study};
//! use kwet_sittuyin::Sittuyin;
//!
//! let mut question = Question::default();
//! question.own.push("Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1".into());
//! (question.top, question.champions, question.budget) = (0, false, Budget::Games(20));
//! let stop = AtomicBool::new(false);
//! let study = Study::new(&Sittuyin::named("sittuyin")?, &"builtin,nodes=10".parse()?, &question, &stop)?;
//!
//! # let scratch = tempfile::tempdir()?;
//! let folder = StudyFolder::open(scratch.path(), &study.settings(), |saved| saved)?;
//! let findings = study.run(&folder, &stop, |_| {})?;
//! assert_eq!(findings.to_json()["setups"][0]["names"][0], "Salin Kwet Pyaung");
//! findings.write(&folder, "an example")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod curtain;
mod error;
mod findings;
mod games;
mod halving;
mod head;
mod lab;
mod plan;
mod question;
mod ranking;
mod scores;
mod screen;
#[cfg(test)]
mod simulation;
mod solver;
mod study;
mod survey;

pub use error::SetupsError;
pub use findings::Findings;
pub use question::{Budget, Question};
pub use study::{Cost, Progress, Study};
