#include "features/image/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "features/api/api_batches.hpp"
#include "features/build_program.hpp"
#include "features/image/job.hpp"

namespace clscope::features {
namespace images {
namespace {

using MakeJobs = std::function<std::vector<Job>(const Format&, const ImageType&, std::mt19937&)>;

/// It runs the jobs for each of its formats that the device claims.
struct ImageCheck {
  std::string name;
  const ImageType* type;
  std::vector<const Format*> formats;
  bool writes;
  MakeJobs make_jobs;
};

/// A number from `low` up to `high`, in steps of `step`.
float random_step(std::mt19937& random, double low, double high, double step) {
  return static_cast<float>(
      low + step * static_cast<double>(random() % static_cast<unsigned>((high - low) / step + 1)));
}

/// Floats lie a quarter of a pixel from the edges and the centres, so that no rounding changes the pixels
/// that are read. Only where the specification demands exactness do some lie on an edge.
Place random_place(const ImageType& type, const SamplerMode& sampler, bool is_integer, std::mt19937& random) {
  const bool is_linear = sampler.filter == CL_FILTER_LINEAR;
  const bool is_inside = sampler.addressing == CL_ADDRESS_NONE;
  const bool repeats =
      sampler.addressing == CL_ADDRESS_REPEAT || sampler.addressing == CL_ADDRESS_MIRRORED_REPEAT;
  Place place{};
  for (int axis = 0; axis < type.axes; ++axis) {
    const auto size = static_cast<double>(type.size[axis]);
    const double beyond = is_inside ? (is_linear ? -0.5 : 0) : repeats ? 2 * size + 1 : 2;
    if (is_integer) {
      place[axis] = random_step(random, -beyond, size - 1 + beyond, 1);
    } else if (!is_linear && !sampler.is_normalized) {
      place[axis] = random_step(random, -beyond, size - 0.25 + beyond, 0.25);
    } else {
      place[axis] = random_step(random, 0.25 - beyond, size - 0.25 + beyond, 0.5);
    }
    if (sampler.is_normalized) place[axis] /= static_cast<float>(size);
  }
  if (type.is_array) {
    // A layer is rounded to the nearest and clamped, and never normalized.
    const double beyond = is_inside ? 0 : 1;
    place[type.axes] =
        random_step(random, -beyond, static_cast<double>(type.size[type.axes]) - 1 + beyond, 1);
    if (!is_integer) place[type.axes] += random_step(random, -0.25, 0.25, 0.25);
  }
  return place;
}

/// Adds the reads that the specification allows with this sampler: at floats, and perhaps at integers.
void add_sampled_reads(std::vector<Job>& jobs, const Image& image, const SamplerMode& sampler,
                       bool is_declared, std::mt19937& random) {
  constexpr int kPlaces = 96;
  const bool is_linear = sampler.filter == CL_FILTER_LINEAR;
  if (image.type->code == CL_MEM_OBJECT_IMAGE1D_BUFFER ||
      (is_linear && !image.format->kernel_scalar().is_float))
    return;
  for (const Access access : {Access::kReadAtFloats, Access::kReadAtIntegers}) {
    const bool is_integer = access == Access::kReadAtIntegers;
    if (is_integer && (is_linear || sampler.is_normalized)) continue;
    Job job{access, image, {}, sampler, is_declared};
    for (int i = 0; i < kPlaces; ++i)
      job.places.push_back(random_place(*image.type, sampler, is_integer, random));
    jobs.push_back(std::move(job));
  }
}

std::vector<Place> every_place(const ImageType& type) {
  std::vector<Place> places;
  places.reserve(type.pixels());
  for (std::size_t pixel = 0; pixel < type.pixels(); ++pixel) places.push_back(type.place_of(pixel));
  return places;
}

std::vector<Job> read_jobs(const Format& format, const ImageType& type, std::mt19937& random) {
  const Image image = random_image(format, type, random);
  std::vector<Job> jobs{{Access::kReadAtIntegers, image, every_place(type)}};
  if (type.code == CL_MEM_OBJECT_IMAGE2D)
    add_sampled_reads(jobs, image, {false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR}, false, random);
  return jobs;
}

std::vector<Job> border_jobs(const Format& format, const ImageType& type, std::mt19937& random) {
  const Image image = random_image(format, type, random);
  std::vector<Job> jobs;
  add_sampled_reads(jobs, image, {false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}, false, random);
  if (type.code == CL_MEM_OBJECT_IMAGE2D)
    add_sampled_reads(jobs, image, {false, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR}, false, random);
  return jobs;
}

/// The least signed normalized level also stands for -1, but a write gives the one above it.
Image writable_image(const Format& format, const ImageType& type, std::mt19937& random) {
  Image image = random_image(format, type, random);
  for (std::size_t pixel = 0; format.encoding == Encoding::kSignedNormalized && pixel < type.pixels();
       ++pixel) {
    for (const Field& field : format.fields) {
      if (const Bits least = Bits{1} << (field.bits - 1); image.get(pixel, field) == least)
        image.set(pixel, field, least + 1);
    }
  }
  return image;
}

std::vector<Job> write_jobs(const Format& format, const ImageType& type, std::mt19937& random) {
  Job job{Access::kWrite, writable_image(format, type, random), every_place(type)};
  for (std::size_t pixel = 0; pixel < type.pixels(); ++pixel)
    job.colours.push_back(colour_to_write(job.image, pixel, random));
  return {job};
}

std::vector<Job> fill_jobs(const Format& format, const ImageType& type, std::mt19937& random) {
  const Image palette = writable_image(format, type, random);
  std::vector<Job> jobs;
  for (std::size_t chosen = 0; chosen < type.pixels(); ++chosen) {
    Job job{.access = Access::kFill,
            .image = {&format, &type},
            .colours = {colour_to_write(palette, chosen, random)}};
    for (std::size_t pixel = 0; pixel < type.pixels(); ++pixel) {
      for (const Field& field : format.fields) job.image.set(pixel, field, palette.get(chosen, field));
    }
    jobs.push_back(std::move(job));
  }
  return jobs;
}

/// One for each sampler that the specification defines. Their formats all have alpha, so that a wrong border
/// colour fails the checks of borders alone.
std::vector<ImageCheck> sampler_checks(const ImageType& type, bool is_declared) {
  std::vector<const Format*> formats;
  for (const Format& format : all_formats()) {
    const bool is_other = format.name == "rgba_unorm_int8" || format.name == "rgba_signed_int16" ||
                          format.name == "rgba_unsigned_int32";
    if (format.name == "rgba_float" || (is_other && !is_declared)) formats.push_back(&format);
  }
  std::vector<ImageCheck> checks;
  for (const ConstantName& addressing : addressing_mode_names()) {
    for (const ConstantName& filter : filter_mode_names()) {
      for (const bool is_normalized : {false, true}) {
        const SamplerMode sampler{is_normalized, addressing.second, filter.second};
        if (!is_normalized && addressing.first.ends_with("REPEAT")) continue;
        const std::string name =
            fmt::format("image/{}address_{}_{}{}/{}", is_declared ? "declared_" : "", addressing.first,
                        filter.first, is_normalized ? "_normalized" : "", type.name);
        checks.push_back({lower_case(name), &type, formats, false,
                          [=](const Format& format, const ImageType& own_type, std::mt19937& random) {
                            std::vector<Job> jobs;
                            add_sampled_reads(jobs, random_image(format, own_type, random), sampler,
                                              is_declared, random);
                            return jobs;
                          }});
      }
    }
  }
  return checks;
}

/// The jobs that the device can run. With none, `unsupported` says what it lacks.
std::vector<Job> jobs_on(const Target& target, const ImageCheck& check, std::string& unsupported) {
  if (target.device.info().handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
    unsupported = "images";
    return {};
  }
  if (check.writes && check.type->axes == 3 &&
      !target.device.info().has_extension("cl_khr_3d_image_writes")) {
    unsupported = "cl_khr_3d_image_writes";
    return {};
  }
  std::vector<cl::ImageFormat> claimed;
  target.device.context().getSupportedImageFormats(check.writes ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY,
                                                   check.type->code, &claimed);
  std::vector<Job> jobs;
  for (const Format* format : check.formats) {
    const bool is_claimed = std::ranges::any_of(claimed, [&](const cl::ImageFormat& other) {
      return other.image_channel_order == format->code.image_channel_order &&
             other.image_channel_data_type == format->code.image_channel_data_type;
    });
    std::mt19937 random = generator_for(check.name + format->name, target.seed);
    if (is_claimed)
      std::ranges::move(check.make_jobs(*format, *check.type, random), std::back_inserter(jobs));
  }
  if (jobs.empty()) unsupported = "images of this format and type";
  return jobs;
}

Outcome run_jobs(const Target& target, const cl::Program& program, const std::string& name,
                 const std::vector<Job>& jobs) {
  ResultCounter results;
  const Job* shown = &jobs.front();
  std::optional<std::size_t> first_wrong;
  for (const Job& job : jobs) {
    target.progress.reach(0, 0);
    target.announce("running",
                    [&] { return reproducer_of_job(name, "The driver did not finish this test.", job, 0); });
    if (const auto wrong = run_job(target.device, program, job, results); wrong && !first_wrong) {
      first_wrong = wrong;
      shown = &job;
    }
  }
  Outcome outcome{results.outcome()};
  outcome.source = shown->access == Access::kFill
                       ? "clEnqueueFillImage(queue, image, colour, origin, region, 0, NULL, NULL);\n"
                       : shown->kernel_source("test");
  if (first_wrong)
    outcome.reproducer = reproducer_of_job(
        name, fmt::format("On {}:\n{}", target.device.info().name, outcome.failure), *shown, *first_wrong);
  return outcome;
}

/// PoCL 7.1 declares no image functions in OpenCL C 1.2. That fails image/several_images_and_samplers, and
/// must not hide what the functions compute, so here a driver that refuses the program gets it again as
/// OpenCL C 3.0.
cl::Program build_for_jobs(const Device& device, const std::string& source,
                           std::vector<std::vector<Job>>& jobs) {
  try {
    return build_program(device, source);
  } catch (const BuildFailure&) {
    if (!device.info().handle.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 3")) throw;
  }
  const std::string options = "-cl-std=CL3.0 -w";
  for (std::vector<Job>& own : jobs) {
    for (Job& job : own) job.build_options = options;
  }
  return build_program(device, source, options);
}

std::vector<Outcome> run_image_checks(const Target& target, const std::vector<ImageCheck>& checks,
                                      std::span<const std::size_t> chosen) {
  std::vector<Outcome> outcomes(chosen.size());
  std::vector<std::vector<Job>> jobs;
  std::map<std::string, std::string> kernels;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const Job& job : jobs.emplace_back(jobs_on(target, checks.at(chosen[i]), outcomes[i].unsupported)))
      kernels.emplace(job.kernel_name(), job.kernel_source(job.kernel_name()));
  }
  std::string source;
  for (const auto& kernel : kernels) source += kernel.second;
  cl::Program program;
  if (!source.empty()) {
    const std::size_t first = std::ranges::find_if_not(jobs, &std::vector<Job>::empty) - jobs.begin();
    target.announce("compiling", [&] {
      return reproducer_of_job(checks[chosen[first]].name, "The driver did not finish this test.",
                               jobs[first][0], 0);
    });
    program = build_for_jobs(target.device, source, jobs);
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (!jobs[i].empty()) outcomes[i] = run_jobs(target, program, checks[chosen[i]].name, jobs[i]);
  }
  return outcomes;
}

/// Checks that share their kernels. A 2D image has a check for each format, and the other types one for all.
std::vector<std::vector<ImageCheck>> check_sets() {
  std::vector<const Format*> formats;
  formats.reserve(all_formats().size());
  for (const Format& format : all_formats()) formats.push_back(&format);
  std::vector<std::vector<ImageCheck>> sets;
  for (const ImageType& type : kImageTypes) {
    const bool is_2d = type.code == CL_MEM_OBJECT_IMAGE2D;
    const auto add = [&](std::string_view name, bool writes, const MakeJobs& make_jobs) {
      if (!is_2d)
        return sets.back().push_back(
            {fmt::format("image/{}/{}", name, type.name), &type, formats, writes, make_jobs});
      for (const Format* format : formats)
        sets.back().push_back(
            {fmt::format("image/{}/{}", name, format->name), &type, {format}, writes, make_jobs});
    };
    sets.emplace_back();
    add("read", false, read_jobs);
    if (is_2d) sets.emplace_back();
    add("write", true, write_jobs);
    if (is_2d) add("fill", true, fill_jobs);
    if (type.code == CL_MEM_OBJECT_IMAGE1D_BUFFER) continue;
    sets.push_back(sampler_checks(type, false));
    add("border", false, border_jobs);
    if (is_2d) sets.push_back(sampler_checks(type, true));
  }
  return sets;
}

}  // namespace
}  // namespace images

std::vector<Batch> image_batches() {
  constexpr std::array kQuick{"image/read/r_half_float", "image/write/bgra_unorm_int8",
                              "image/fill/rgba_unorm_int16", "image/border/r_float",
                              "image/address_mirrored_repeat_linear_normalized/image2d_t"};
  std::vector<std::vector<images::ImageCheck>> sets = images::check_sets();
  // The quick checks get a batch of their own, so that a quick run builds one program.
  const auto is_quick = [&](const images::ImageCheck& check) {
    return std::ranges::count(kQuick, check.name) > 0;
  };
  std::vector<images::ImageCheck> quick;
  for (std::vector<images::ImageCheck>& set : sets) {
    std::ranges::copy_if(set, std::back_inserter(quick), is_quick);
    std::erase_if(set, is_quick);
  }
  sets.insert(sets.begin(), std::move(quick));

  std::vector<Batch> batches;
  for (const std::vector<images::ImageCheck>& set : sets) {
    Batch& batch = batches.emplace_back();
    for (const images::ImageCheck& check : set) batch.checks.push_back({check.name, is_quick(check)});
    batch.run = [set](const Target& target, std::span<const std::size_t> chosen) {
      return images::run_image_checks(target, set, chosen);
    };
  }
  return with_api_checks("image", std::move(batches));
}

}  // namespace clscope::features
