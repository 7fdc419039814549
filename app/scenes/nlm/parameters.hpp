#pragma once

#include <array>

#include "core/array.hpp"
#include "core/settings.hpp"
#include "filters/camera/picture.hpp"
#include "filters/nlm/filter.hpp"

namespace clscope::nlm {

// The parameters that the scene and `clscope denoise` share.
constexpr std::string_view kCamera = "camera";
constexpr std::array<std::string_view, 2> kMethods{"classic", kCamera};
constexpr ChoiceParam kMethod{.name = "method",
                              .choices = kMethods,
                              .automatic = true,
                              .help =
                                  "camera removes real cameras' noise, and classic is plain non-local means; "
                                  "auto is camera for your own input"};
constexpr RealParam kLuma{
    .name = "luma", .initial = 1, .min = 0, .max = 4, .help = "Strength for brightness, with method camera"};
constexpr RealParam kChroma{
    .name = "chroma", .initial = 1, .min = 0, .max = 4, .help = "Strength for colour, with method camera"};
constexpr IntParam kFrames{.name = "frames",
                           .initial = 5,
                           .min = 1,
                           .max = camera::kMostFrames,
                           .automatic = true,
                           .help = "Frames of a video that each result draws on, with method camera"};
constexpr IntParam kSearch{.name = "search",
                           .initial = 7,
                           .min = 3,
                           .max = 35,
                           .step = 2,
                           .help = "Width of the search window, in pixels"};
constexpr IntParam kPatch{.name = "patch",
                          .initial = 7,
                          .min = 1,
                          .max = kLargestPatch,
                          .step = 2,
                          .help = "Width of the patches that are compared, in pixels"};
constexpr RealParam kSigma{.name = "sigma",
                           .initial = 0.06,
                           .min = 0,
                           .max = 1,
                           .automatic = true,
                           .help = "Noise level to remove, from 0 to 1; auto estimates it"};
constexpr RealParam kStrength{
    .name = "strength", .initial = 1, .min = 0, .max = 4, .help = "Multiplies sigma; more is smoother"};

// These are the scene's own.
constexpr RealParam kAddNoise{
    .name = "add_noise",
    .initial = 0.06,
    .min = 0,
    .max = 0.5,
    .automatic = true,
    .help = "Noise level added afresh each frame; auto adds none to your own picture"};
constexpr std::array<std::string_view, 2> kNoiseKinds{"white", kCamera};
constexpr ChoiceParam kNoiseKind{.name = "noise",
                                 .label = "Kind of added noise",
                                 .choices = kNoiseKinds,
                                 .automatic = true,
                                 .help = "The kind of noise that is added; auto suits the method"};

// `denoise` takes these from its file, and from `tune`.
constexpr std::array<std::string_view, 4> kResolutionPresets{"640x360", "1280x720", "1920x1080", "3840x2160"};
constexpr ExtentParam kResolution{.name = "resolution",
                                  .initial = {1920, 1080},
                                  .min = 1,
                                  .max = 16384,
                                  .presets = kResolutionPresets,
                                  .help = "Size of the built-in picture"};
constexpr IntParam kDepth{.name = "depth",
                          .initial = 8,
                          .min = 8,
                          .max = 16,
                          .step = 8,
                          .help = "Bits a channel that the kernels work on"};
constexpr std::array<std::string_view, 1> kTileWords{kAuto};
constexpr std::array<std::string_view, 5> kTilePresets{"16x4", "16x16", "32x32", "32x64", "128x32"};
constexpr ExtentParam kTile{.name = "tile",
                            .initial = {32, 32},
                            .min = 1,
                            .max = 256,
                            .words = kTileWords,
                            .presets = kTilePresets,
                            .help = "Pixels that one work-group takes"};

/// What `method` comes to. The variant may be "auto".
bool is_camera_method(const Settings& settings, std::string_view variant, bool has_input);
/// Resolves `method` for this variant, and says whether it is camera. Throws Unsupported if the two disagree.
bool resolve_method(Settings& settings, std::string_view variant);

/// `levels_to_white` is how many of the filter's 8-bit levels a sigma of 1 stands for.
camera::Filter camera_filter(const Settings& settings, double levels_to_white = 255);

/// The Filter's sigma for a picture in which `levels_to_white` levels lie between black and white. It
/// resolves an automatic sigma from `picture`, which is to get noise of the level `added_noise` on top of its
/// own.
double resolve_sigma(Settings& settings, const Array& picture, double levels_to_white,
                     double added_noise = 0);

}  // namespace clscope::nlm
