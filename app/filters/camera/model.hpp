#pragma once

#include <span>

// The shape of the fitted model that turns a picture's statistics into the constants of its filters.
namespace clscope::camera {

constexpr int kLevels = 4;

constexpr int kCellSide = 16;
constexpr int kMostCellsASide = 32;
constexpr int kFeatures = 21;  ///< Of a cell.
constexpr int kRanges = 4;     ///< Of rank. A summary has each feature's mean in each.

/// Motion is found for tiles of this side, at three sizes of the picture, and this far at the smallest.
constexpr int kTileSide = 12;
constexpr int kGuideLevels = 3;
constexpr int kWidestSearch = 5;

/// The places of one level's constants. Where there are two, they are for brightness and for colour.
enum LevelConstant {
  kVariances = 0,      ///< Of the noise, at nine frequencies in each channel.
  kInverseNoise = 27,  ///< What each channel's differences are multiplied by, for a patch's distance.
  kColourSmoothing = 30,
  kFalloff = 31,
  kOfNoisy = 32,
  kOfNeighbours = 34,
  kOfBrightness = 36,
  kEdgeWeight = 37,
  kBias = 38,
  kTrust = 39,
  kLift = 41,
  kPerLevel = 43,
};

/// The places of the constants that follow those of all the levels.
enum PictureConstant {
  kBrightnessCurve = kLevels * kPerLevel,
  kPixelVariances = kBrightnessCurve + 2,  ///< Of the noise in each channel.
  kPatchVariances = kPixelVariances + 3,   ///< Of its mean over 5x5 pixels.
  kTone = kPatchVariances + 3,  ///< For each channel, the shares of four curves of brightness that are added.
  kConstants = kTone + 12,
};

/// The sizes of the first three layers. The last is kConstants.
constexpr int kInputs = kRanges * kFeatures + 4;
constexpr int kHidden = 48;
constexpr int kNarrow = 24;

/// For each layer, a row of weights for each of its inputs and then a row of biases.
std::span<const float> fitted_weights();

/// How many cells are measured along a side of this length, and where one of them starts.
int cells_along(int length);
int start_of_cell(int cell, int length);

}  // namespace clscope::camera
