//! Finds and scores Sittuyin set-ups.
//!
//! The network screens the arrangements, games halve the candidates, and only games played after the choice are
//! reported. Behind the curtain the answer is a mixture for each side, with its measured exploitability.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use kwet_core::{PlayerConfig, Registry};
//! use kwet_study::report::Provenance;
//! use kwet_study::setups::{Budget, Question, Study};
//! use kwet_study::{Session, StudyFolder};
//!
//! let mut question = Question::default();
//! question.own.push("Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1".into());
//! (question.top, question.champions, question.budget) = (0, false, Budget::Games(20));
//! let player = PlayerConfig::new(&"builtin,nodes=10".parse()?, &Registry::standard().game("sittuyin")?)?;
//! let study = Study::new(player, &question)?;
//!
//! # let scratch = tempfile::tempdir()?;
//! let folder = StudyFolder::open(scratch.path(), &study.settings(), |saved| saved)?;
//! let stop = AtomicBool::new(false);
//! let findings = study.run(Session::new(&folder, Provenance::new("an example", question.seed), &stop))?;
//! assert_eq!(findings.data["setups"][0]["names"][0], "Salin Kwet Pyaung");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod curtain;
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

pub use question::{Budget, Question};
pub use study::{Cost, Study};
