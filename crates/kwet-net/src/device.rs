//! Choosing where networks are computed.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use burn::backend::Flex;
use burn::tensor::DType;
use kwet_game::{same_name, suggestion};
use kwet_model::{Shape, Weights};

use crate::Batched;
use crate::dense::{AnySite, GROUPS, Site};
use crate::engine::{Engine, State};
use crate::sparse::SparseEngine;

/// The most positions that are evaluated together.
const LARGEST_BATCH: usize = 4096;

/// What a user asks to compute on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The first of `Cuda`, `Wgpu` and `Cpu` that is built in and present.
    #[default]
    Auto,
    /// The processor's cores.
    Cpu,
    /// An NVIDIA card.
    Cuda,
    /// A card of any make.
    Wgpu,
}

const NAMES: [(&str, Device); 4] =
    [("auto", Device::Auto), ("cpu", Device::Cpu), ("cuda", Device::Cuda), ("wgpu", Device::Wgpu)];

/// Why a device cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum DeviceError {
    #[error("there is no device {name:?}; {suggestion}")]
    Unknown { name: String, suggestion: String },
    #[error("this kwet was built without {0}; install it again with `--features {0}`, or use --device cpu")]
    NotBuiltIn(Device),
    #[error("cannot use {device}: {problem}, or use --device cpu")]
    Missing { device: Device, problem: String },
    #[error("{name} failed its check against the CPU: {problem}; update its driver, or use another --device")]
    Faulty { name: String, problem: String },
    #[error("{name} failed: {problem}")]
    Failed { name: String, problem: String },
}

impl FromStr for Device {
    type Err = DeviceError;

    fn from_str(text: &str) -> Result<Device, DeviceError> {
        NAMES.into_iter().find(|(name, _)| same_name(name, text)).map(|(_, device)| device).ok_or_else(|| {
            DeviceError::Unknown {
                name: text.into(),
                suggestion: suggestion(text, NAMES.map(|(name, _)| name)),
            }
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].0)
    }
}

impl Device {
    /// Finds the hardware.
    ///
    /// # Errors
    /// Says what is missing, and what to do.
    pub fn open(self) -> Result<Processor, DeviceError> {
        match self {
            Device::Auto => {
                Ok(first_that_opens([Device::Cuda, Device::Wgpu], |device| device.open_gpu(false)))
            }
            Device::Cpu => Ok(Processor::default()),
            Device::Cuda | Device::Wgpu => self.open_gpu(true),
        }
    }

    #[cfg_attr(not(feature = "wgpu"), allow(unused_variables))]
    fn open_gpu(self, takes_software: bool) -> Result<Processor, DeviceError> {
        match self {
            #[cfg(feature = "cuda")]
            Device::Cuda => self.processor(crate::dense::cuda::open()),
            #[cfg(feature = "wgpu")]
            Device::Wgpu => self.processor(crate::dense::wgpu::open(takes_software)),
            _ => Err(DeviceError::NotBuiltIn(self)),
        }
    }

    #[cfg(any(test, feature = "cuda", feature = "wgpu"))]
    pub(crate) fn processor(
        self,
        opened: Result<(impl AnySite + 'static, String), String>,
    ) -> Result<Processor, DeviceError> {
        let (site, name) = opened.map_err(|problem| DeviceError::Missing { device: self, problem })?;
        Ok(Processor { site: Arc::new(site), gpu: Some(format!("{name} ({self})")), passed_over: Vec::new() })
    }
}

/// Or else the CPU.
fn first_that_opens(gpus: [Device; 2], open: impl Fn(Device) -> Result<Processor, DeviceError>) -> Processor {
    let mut passed_over = Vec::new();
    let opened =
        gpus.into_iter().find_map(|device| open(device).map_err(|error| passed_over.push(error)).ok());
    passed_over.retain(|error| !matches!(error, DeviceError::NotBuiltIn(_)));
    Processor { passed_over, ..opened.unwrap_or_default() }
}

/// An open [`Device`]. The default is the CPU.
#[derive(Clone)]
pub struct Processor {
    site: Arc<dyn AnySite>,
    gpu: Option<String>,
    passed_over: Vec<DeviceError>,
}

impl Default for Processor {
    fn default() -> Processor {
        Processor {
            site: Arc::new(Site::<Flex> { device: Default::default(), precision: DType::F32 }),
            gpu: None,
            passed_over: Vec::new(),
        }
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.gpu.as_deref().unwrap_or("the CPU"))
    }
}

impl Processor {
    /// Whether it is other than the CPU.
    pub fn is_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// If [`Device::Auto`] passed over a device that is built in, a sentence that says why.
    pub fn fallback_note(&self) -> Option<String> {
        let causes = Vec::from_iter(self.passed_over.iter().map(ToString::to_string));
        (!causes.is_empty()).then(|| format!("Using {self}, because kwet {}.", causes.join("; and it ")))
    }

    /// An evaluator for batches of about `usual` positions or fewer. Batches are padded to one of three sizes, since
    /// each size has kernels of its own. The CPU has only one, so that no answer depends on the rest of its batch.
    pub fn evaluator(&self, weights: &Weights, usual: usize) -> Batched {
        let size = |share: usize| usual.clamp(1, LARGEST_BATCH).div_ceil(share).next_multiple_of(GROUPS);
        let mut sizes = if self.is_gpu() { vec![size(16), size(4), size(1)] } else { vec![GROUPS] };
        sizes.dedup();
        self.site.evaluator(weights, sizes)
    }

    pub(crate) fn engine(&self, shape: &Shape, state: State) -> Box<dyn Engine> {
        if self.is_gpu() || shape.is_residual() {
            self.site.engine(shape, state)
        } else {
            Box::new(SparseEngine::new(shape, state))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_says_why_it_passed_over_a_device_that_is_built_in() {
        let open = |device| match device {
            Device::Cuda => Err(DeviceError::Missing { device, problem: "the driver is too old".into() }),
            _ => Err(DeviceError::NotBuiltIn(device)),
        };
        let note = first_that_opens([Device::Cuda, Device::Wgpu], open).fallback_note().unwrap();
        assert!(
            note.starts_with("Using the CPU, because kwet cannot use cuda: the driver is too old"),
            "{note}"
        );
        assert!(
            !note.contains("wgpu") && first_that_opens([Device::Wgpu; 2], open).fallback_note().is_none()
        );
    }
}
