#include "platform/remedies.hpp"

namespace clscope {

const Remedies kRemedies{
    .no_window =
        "`clscope render` needs no display, and LIBGL_ALWAYS_SOFTWARE=1 draws on the CPU where the driver is "
        "older, as Panfrost is",
    .no_opencl = "Install your GPU vendor's OpenCL driver, or pocl-opencl-icd to run on the CPU",
    .old_opencl = "Use a newer driver, such as ROCm, Rusticl with RUSTICL_ENABLE, or PoCL",
    .vulkan_loader = "libvulkan1",
    .drivers_clash =
        "Drivers built with different versions of LLVM can clash so. Install both from one source, or leave "
        "one out with OCL_ICD_VENDORS.",
    .kernel_fails =
        "Look in `dmesg` for a GPU reset, reinstall the driver, or pick another device with --device.",
    .listing_fails =
        "One driver is at fault. Set OCL_ICD_VENDORS to each file in /etc/OpenCL/vendors in turn to find it.",
    .gpu_drivers = "Install nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd for a GPU",
    .cpu_driver = "pocl-opencl-icd",
    .driver_list = "An .icd file names a library that does not load: ",
    .driver_does_not_load = "Reinstall that driver, or remove the file.",
    .unusable_device =
        "clscope passes over it. For that GPU, use its maker's driver, such as ROCm, or Rusticl.",
    .no_opengl =
        "stress and denoise work without it; the other commands need it. A driver with less than OpenGL 3.3, "
        "such as Panfrost, cannot be used.",
    .two_gpus =
        "On a laptop with two GPUs, set DRI_PRIME=1, or for NVIDIA __NV_PRIME_RENDER_OFFLOAD=1 "
        "__GLX_VENDOR_LIBRARY_NAME=nvidia.",
    .software_opengl =
        "If this machine has a GPU, install its OpenGL driver, unset LIBGL_ALWAYS_SOFTWARE, and check that "
        "you may open /dev/dri/renderD*. A driver with less than OpenGL 3.3, such as Panfrost, cannot be "
        "used: there the window opens only with LIBGL_ALWAYS_SOFTWARE=1.",
    .sharing_fails =
        "clscope goes round it by itself. Some drivers share with only one of GLX and EGL, or only on the "
        "GPU that draws.",
    .external_fails =
        "For the external route, install libvulkan1 and the GPU's Vulkan driver. NVIDIA also shares under "
        "X11.",
    .no_import =
        "This OpenCL driver imports no memory, so only the share route can avoid that. Try a newer driver, "
        "and both X11 and Wayland.",
};

}  // namespace clscope
