//! Cards of any make, through Vulkan, or Metal on macOS.

use burn::backend::Wgpu;
use burn::backend::wgpu::WgpuDevice;
use burn::backend::wgpu::graphics::{AutoGraphicsApi, GraphicsApi};
use burn::tensor::DType;
use burn::tensor::backend::Backend;
use burn_cubecl::cubecl::future::block_on;
use wgpu::{DeviceType, Instance, InstanceDescriptor};

use super::convolution::{Kernels, Layer};
use super::embedding::Embedding;
use super::site::Site;

impl Embedding for Wgpu {}
impl Layer for Wgpu {}
impl Kernels for Wgpu {}

/// The best card, with its name. A driver that runs on the CPU counts only if `takes_software`.
pub(crate) fn open(takes_software: bool) -> Result<(Site<Wgpu>, String), String> {
    let backends = AutoGraphicsApi::backend().into();
    let instance =
        Instance::new(InstanceDescriptor { backends, ..InstanceDescriptor::new_without_display_handle() });
    let adapters = block_on(instance.enumerate_adapters(backends));
    let choices = [
        (DeviceType::DiscreteGpu, WgpuDevice::DiscreteGpu(0)),
        (DeviceType::IntegratedGpu, WgpuDevice::IntegratedGpu(0)),
        (DeviceType::VirtualGpu, WgpuDevice::VirtualGpu(0)),
        (DeviceType::Cpu, WgpuDevice::Cpu),
    ];
    let found = choices.into_iter().filter(|(kind, _)| takes_software || *kind != DeviceType::Cpu).find_map(
        |(kind, device)| {
            let info = adapters.iter().map(wgpu::Adapter::get_info).find(|info| info.device_type == kind)?;
            Some((device, info))
        },
    );
    let (device, wgpu::AdapterInfo { name, driver_info, .. }) =
        found.ok_or("no graphics card is found; install its driver, which on Linux is the Vulkan one")?;
    crate::kernel_cache::keep_for(&format!("{name} wgpu {driver_info}"));
    let precision = if <Wgpu>::supports_dtype(&device, DType::F16) { DType::F16 } else { DType::F32 };
    Ok((Site { device, precision }, name))
}
