#include "engine/inspection.hpp"

#include <algorithm>
#include <set>

#include "compute/ptx.hpp"
#include "core/text.hpp"

namespace clscope {
namespace {

std::string compiled_text(const cl::Kernel& kernel) {
  for (const auto& binary : kernel.getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_BINARIES>()) {
    std::string text(binary.begin(), binary.end());
    text.erase(text.find_last_not_of('\0') + 1);
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte >= '\t'; })) return text;
  }
  return "";
}

Listing listing_of(const Launch& launch, const cl::Device& device, const Sources& sources) {
  const Kernel& kernel = launch.kernel;
  Listing listing{.name = kernel.handle.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                  .file = kernel.file(),
                  .options = kernel.options(),
                  .compiled = compiled_text(kernel.handle)};
  listing.source = sources.load(listing.file);
  const auto size = [](Extent extent) { return to_string(extent, extent.z > 1 ? 3 : 2); };
  listing.facts = {
      {"work-items", size(launch.items)},
      {"work-group", fmt::format("{}, of at most {}", launch.group ? size(*launch.group) : "implicit",
                                 kernel.largest_group)},
      {"local memory",
       fmt::format("{} bytes", kernel.handle.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device))},
      {"private memory",
       fmt::format("{} bytes", kernel.handle.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device))}};
  for (const auto& [kind, count] : count_instructions(listing.compiled, listing.name))
    listing.facts.emplace_back(kind, std::to_string(count));
  return listing;
}

Listing listing_of(const ShaderPass& pass, const Sources& sources) {
  Listing listing{.name = "main",
                  .file = pass.file,
                  .options = std::string(trim(as_options(pass.defines))),
                  .source = sources.load(pass.file)};
  if (pass.dispatch) {
    listing.facts = {{"work-groups", to_string(pass.dispatch->groups, 3)},
                     {"shared memory", fmt::format("{} bytes", pass.dispatch->shared_bytes)}};
  }
  return listing;
}

}  // namespace

std::vector<Listing> inspect(const Workload& workload, const Device& device, const Sources& sources) {
  std::vector<Listing> listings;
  std::set<std::string> seen;
  for (const Launch& launch : workload.step(0, std::vector<cl::Buffer>(workload.outputs().size()))) {
    if (seen.insert(launch.kernel.handle.getInfo<CL_KERNEL_FUNCTION_NAME>() + launch.kernel.origin).second)
      listings.push_back(listing_of(launch, device.info().handle, sources));
  }
  for (const ShaderPass& pass : workload.passes()) {
    if (seen.insert(pass.file + as_options(pass.defines)).second)
      listings.push_back(listing_of(pass, sources));
  }
  return listings;
}

}  // namespace clscope
