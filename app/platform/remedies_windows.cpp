#include "platform/remedies.hpp"

namespace clscope {

const Remedies kRemedies{
    .no_window =
        "Install the graphics driver from your card's maker: NVIDIA, AMD or Intel. Windows' own basic driver "
        "has only OpenGL 1.1, and so has Remote Desktop with some cards",
    .no_opencl =
        "Install the graphics driver from your card's maker: NVIDIA, AMD or Intel. To run on the CPU, "
        "install Intel's CPU Runtime for OpenCL Applications",
    .old_opencl = "Install a newer driver from your card's maker",
    .vulkan_loader = "which comes with the graphics driver",
    .drivers_clash =
        "Install the newest driver from your card's maker, and uninstall OpenCL runtimes that you do not "
        "need.",
    .kernel_fails =
        "Look in the Event Viewer's System log for a reset of the display driver, reinstall the driver, or "
        "pick another device with --device.",
    .listing_fails =
        "One driver is at fault. Reinstall the graphics driver. Other drivers are listed in the registry, "
        "under HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors, where the value 1 turns one off.",
    .gpu_drivers = "Install the graphics driver of NVIDIA, AMD or Intel, which brings OpenCL.dll, for a GPU",
    .cpu_driver = "Intel's CPU Runtime for OpenCL Applications",
    .driver_list = "The registry names an OpenCL driver that does not load: ",
    .driver_does_not_load =
        "Reinstall that driver, or remove its value from HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors.",
    .unusable_device = "clscope passes over it. For that GPU, install a newer driver from its maker.",
    .no_opengl = "stress and denoise work without it; the other commands need it.",
    .two_gpus =
        "On a laptop with two GPUs, add clscope.exe under Settings, System, Display, Graphics, and choose "
        "High performance.",
    .software_opengl =
        "If this machine has a GPU, install its maker's driver, and remove any opengl32.dll from clscope's "
        "folder.",
    .sharing_fails = "clscope goes round it by itself. Drivers share only on the GPU that draws.",
    .external_fails =
        "For the external route, install the newest driver from the card's maker, which brings Vulkan.",
    .no_import =
        "This OpenCL driver imports no memory, so only the share route can avoid that. Try a newer driver.",
};

}  // namespace clscope
