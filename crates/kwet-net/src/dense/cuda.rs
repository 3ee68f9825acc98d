//! NVIDIA cards, and the launching of the kernels in `cuda.cu`.

use std::sync::OnceLock;

use burn::backend::Cuda;
use burn::tensor::{DType, Tensor, TensorPrimitive};
use burn_cubecl::cubecl::cuda::{CudaRuntime, install};
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::cubecl::server::KernelArguments;
use burn_cubecl::cubecl::{CompilationError, Compiler, CubeTask};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
use cudarc::driver::CudaContext;

use super::convolution::{Boards, Filter, Kernels, Layer, Pass, Pulled, plain_layer, plain_pull_back};
use super::embedding::{Bag, Embedding};
use super::site::Site;

const SOURCE: &str = include_str!("cuda.cu");

/// Whether the card has the instructions that the convolutions use.
static IS_AMPERE_OR_LATER: OnceLock<bool> = OnceLock::new();

/// The first visible card, with its name. The error says what is missing.
pub(crate) fn open() -> Result<(Site<Cuda>, String), String> {
    #[allow(unsafe_code, reason = "every other way to load these libraries panics if they are missing")]
    // SAFETY: each call only opens NVIDIA's library by its usual names and closes it again.
    let (has_driver, has_compiler) =
        unsafe { (cudarc::driver::sys::is_culib_present(), cudarc::nvrtc::sys::is_culib_present()) };
    if !has_driver {
        return Err("NVIDIA's driver is not installed; install it".into());
    }
    let card = CudaContext::new(0).and_then(|card| Ok((card.name()?, card.compute_capability()?)));
    let (name, (major, minor)) =
        card.map_err(|error| format!("the driver offers no card ({:?}); see what nvidia-smi says", error.0))?;
    if !has_compiler || install::cuda_path().is_none() {
        return Err("the CUDA toolkit is not found; install it, or set CUDA_PATH and the library path".into());
    }
    let mut toolkit = [0; 2];
    #[allow(unsafe_code, reason = "cudarc has no safe form of this call")]
    // SAFETY: the library is present, and it only writes the two numbers.
    let _ = unsafe { cudarc::nvrtc::sys::nvrtcVersion(&raw mut toolkit[0], &raw mut toolkit[1]) };
    crate::kernel_cache::keep_for(&format!("{name} sm{major}{minor} cuda {}.{}", toolkit[0], toolkit[1]));
    IS_AMPERE_OR_LATER.get_or_init(|| major >= 8);
    Ok((Site { device: Default::default(), precision: DType::F16 }, name))
}

/// One kernel of the source, chosen and sized by macros.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Task {
    macros: Vec<(&'static str, usize)>,
    threads: u32,
    /// Compiled kernels are kept on disk, and must not outlive their source.
    source_hash: u64,
}

impl KernelMetadata for Task {
    fn id(&self) -> KernelId {
        KernelId::new::<Task>().info(self.clone()).cube_dim(CubeDim::new_1d(self.threads))
    }

    fn address_type(&self) -> StorageType {
        AddressType::U32.unsigned_type()
    }
}

impl<C: Compiler> CubeTask<C> for Task {
    fn compile(
        &self,
        compiler: &mut C,
        options: &C::CompilationOptions,
        mode: ExecutionMode,
        address_type: StorageType,
    ) -> Result<CompiledKernel<C>, CompilationError> {
        let macros: String =
            self.macros.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
        // The runtime asks a kernel of its own making how much dynamic shared memory to add, so it gets an empty one.
        let empty = KernelBuilder::default().build(KernelSettings::default());
        Ok(CompiledKernel {
            entrypoint_name: "run".into(),
            debug_name: Some(self.macros[0].0),
            source: macros + SOURCE,
            repr: Some(compiler.compile(empty, options, mode, address_type)?),
            cube_dim: CubeDim::new_1d(self.threads),
            debug_info: None,
        })
    }
}

type Raw = CubeTensor<CudaRuntime>;

fn raw<const D: usize>(tensor: Tensor<Cuda, D>) -> Raw {
    into_contiguous(tensor.into_primitive().tensor())
}

struct Launch<'a> {
    macros: &'a [(&'static str, usize)],
    blocks: [usize; 2],
    threads: u32,
    inputs: &'a [&'a Raw],
}

impl Launch<'_> {
    fn run<const D: usize>(self, shape: [usize; D], dtype: DType) -> Tensor<Cuda, D> {
        let Raw { client, device, .. } = self.inputs[0];
        let output = empty_device_contiguous_dtype(client.clone(), device.clone(), shape.into(), dtype);
        self.run_on(output)
    }

    fn run_on<const D: usize>(self, output: Raw) -> Tensor<Cuda, D> {
        static SOURCE_HASH: OnceLock<u64> = OnceLock::new();
        let source_hash = *SOURCE_HASH.get_or_init(|| kwet_game::hash_bytes(SOURCE.as_bytes()));
        let buffers =
            self.inputs.iter().chain([&&output]).map(|tensor| tensor.handle.clone().binding()).collect();
        output.client.launch(
            Box::new(Task { macros: self.macros.to_vec(), threads: self.threads, source_hash }),
            CubeCount::Static(self.blocks[0] as u32, self.blocks[1] as u32, 1),
            KernelArguments::new().with_buffers(buffers),
        );
        Tensor::from_primitive(TensorPrimitive::Float(output))
    }
}

fn convolve(
    boards: Boards<Cuda>,
    filter: [&Raw; 2],
    extra: Option<Boards<Cuda>>,
    forwards: bool,
) -> Boards<Cuda> {
    let (shape @ [positions, _, width], boards) = (boards.dims(), raw(boards));
    let (extra_rows, extra) = extra.map_or((0, boards.clone()), |extra| (extra.dims()[1], raw(extra)));
    let macros =
        [("CONVOLVE", 1), ("WIDTH", width), ("FORWARDS", forwards.into()), ("EXTRA_ROWS", extra_rows)];
    let inputs = [&boards, filter[0], filter[1], &extra];
    Launch { macros: &macros, blocks: [positions / 4 * width / 64, 1], threads: 128, inputs: &inputs }
        .run(shape, DType::F16)
}

/// The packed form and the plain one.
fn both_forms(filter: &Filter<Cuda>) -> Option<[Raw; 2]> {
    Some([raw(filter.packed.clone()?), raw(filter.weights.clone())])
}

/// Runs `EMBED` on a table, or `SPREAD` on the gradient of its sums.
fn with_bag<T>(
    bag: &Bag<Cuda>,
    kernel: &'static str,
    numbers: Raw,
    width: usize,
    run: impl FnOnce(Launch<'_>) -> T,
) -> T {
    let ([positions, length], places) =
        (bag.places.dims(), into_contiguous(bag.places.clone().into_primitive()));
    let macros = [
        (kernel, 1),
        ("WIDTH", width),
        ("LENGTH", length),
        ("FIRST", bag.first),
        ("SQUARES", bag.squares),
        ("ROWS", bag.rows),
        ("HALVED", (bag.precision == DType::F16).into()),
    ];
    run(Launch {
        macros: &macros,
        blocks: [positions * width / 32, 1],
        threads: 32,
        inputs: &[&places, &numbers],
    })
}

impl Embedding for Cuda {
    fn embed(bag: &Bag<Self>, table: Tensor<Self, 2>) -> Tensor<Self, 2> {
        let (positions, width) = (bag.places.dims()[0], table.dims()[1]);
        with_bag(bag, "EMBED", raw(table), width, |launch| {
            launch.run([positions, bag.squares * width], bag.precision)
        })
    }

    fn spread(bag: &Bag<Self>, gradient: Tensor<Self, 2>) -> Tensor<Self, 2> {
        let width = gradient.dims()[1] / bag.squares;
        let zeros = Tensor::<Self, 1>::zeros([bag.rows * width], (&gradient.device(), DType::F32));
        with_bag(bag, "SPREAD", raw(gradient), width, |launch| {
            launch.run_on(raw(zeros.reshape([bag.rows, width])))
        })
    }
}

impl Layer for Cuda {
    fn pack(weights: &Tensor<Self, 2>, precision: DType) -> Option<Tensor<Self, 1>> {
        let width = weights.dims()[1];
        (precision == DType::F16 && width.is_multiple_of(64) && IS_AMPERE_OR_LATER.get() == Some(&true)).then(
            || {
                let (length, macros) = (2 * 9 * width * width, [("PACK", 1), ("WIDTH", width)]);
                Launch {
                    macros: &macros,
                    blocks: [length / 8 / 256, 1],
                    threads: 256,
                    inputs: &[&raw(weights.clone())],
                }
                .run([length], DType::F16)
            },
        )
    }

    fn layer(boards: Boards<Self>, filter: &Filter<Self>, extra: Option<Boards<Self>>) -> Boards<Self> {
        match both_forms(filter) {
            Some(forms) => convolve(boards, forms.each_ref(), extra, true),
            None => plain_layer(boards, filter, extra),
        }
    }
}

impl Kernels for Cuda {
    fn pull_back(pass: Pass<Self>, gradient: Boards<Self>) -> Pulled<Self> {
        let Some(forms) = both_forms(&pass.filter) else { return plain_pull_back(pass, gradient) };
        let (shape @ [positions, _, width], boards) = (pass.boards.dims(), raw(pass.boards));
        let inputs = [&raw(pass.output), &raw(gradient)];
        let sums = Launch {
            macros: &[("GATE", 1)],
            blocks: [positions * width / 32, 1],
            threads: 256,
            inputs: &inputs,
        }
        .run(shape, DType::F16);

        // One block for each multiprocessor.
        let tiles = (width / 64).pow(2);
        let multiprocessors = boards.client.properties().hardware.num_streaming_multiprocessors.unwrap_or(64);
        let splits = (multiprocessors as usize / tiles).clamp(1, positions);
        let macros = [("CORRELATE", 1), ("WIDTH", width), ("BOARDS", positions)];
        let partial = Launch {
            macros: &macros,
            blocks: [tiles, splits],
            threads: 384,
            inputs: &[&boards, &raw(sums.clone())],
        }
        .run([splits, (9 * width + 1) * width], DType::F32);
        Pulled {
            boards: convolve(sums.clone(), forms.each_ref(), None, false),
            weights: partial.sum_dim(0).reshape([9 * width + 1, width]),
            sums,
        }
    }
}
