#pragma once

namespace clscope {

/// The words of advice that differ between systems. Each comment says when they are given.
struct Remedies {
  const char* no_window;             ///< When a window with OpenGL 3.3 does not open.
  const char* no_opencl;             ///< When no OpenCL driver offers a device.
  const char* old_opencl;            ///< When every OpenCL driver is older than 1.2.
  const char* vulkan_loader;         ///< Where the Vulkan loader comes from.
  const char* drivers_clash;         ///< When OpenGL and OpenCL do not start in one process.
  const char* kernel_fails;          ///< When a small kernel does not run.
  const char* listing_fails;         ///< When listing OpenCL's devices crashes or hangs.
  const char* gpu_drivers;           ///< What to install for a GPU.
  const char* cpu_driver;            ///< What to install for the CPU.
  const char* driver_list;           ///< How to say that a registered driver does not load.
  const char* driver_does_not_load;  ///< When a registered driver does not load.
  const char* unusable_device;       ///< When one device has too old a driver.
  const char* no_opengl;             ///< When OpenGL does not start.
  const char* two_gpus;              ///< When OpenGL and OpenCL run on different GPUs.
  const char* software_opengl;       ///< When OpenGL draws in software.
  const char* sharing_fails;         ///< When sharing is listed, and does not work.
  const char* external_fails;        ///< When every frame is copied, though OpenCL imports memory.
  const char* no_import;             ///< When every frame is copied, and OpenCL imports no memory.
};
extern const Remedies kRemedies;

}  // namespace clscope
