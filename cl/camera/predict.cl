// From a picture's summary to the constants of its filters, through three fitted layers. It runs on the device, so
// that no frame waits for the host. It is one work-group, of any size.
//
// Macros: the layers' sizes INPUTS, HIDDEN, NARROW and CONSTANTS, and the places of the constants.
#include "common/inline.cl"

#define FOR_EACH(i, count) for (int i = get_local_id(0); i < (count); i += get_local_size(0))

// A layer's weights are a row for each input, and then the biases.
INLINE float weighted_sum(__local const float* inputs, int count, __global const float* layer, int outputs, int output) {
  float sum = layer[count * outputs + output];
  UNROLL for (int i = 0; i < count; ++i) sum += inputs[i] * layer[i * outputs + output];
  return sum;
}

INLINE float rectified(float number) { return 0.5f * (number + sqrt(number * number + 0.25f)); }

// The log2 of the energy of the flat cells, in brightness and in colour. All else is relative to these.
#define BRIGHTNESS_LEVEL(summary) (((summary)[FEATURES + 1] + (summary)[FEATURES + 2] + (summary)[FEATURES + 3]) / 3)
INLINE float colour_level(__local const float* summary) {
  __local const float* flat = summary + FEATURES;
  return (flat[6] + flat[7] + flat[8] + flat[12] + flat[13] + flat[14]) / 6;
}

// `neighbours` holds the slots of `count` frames nearby, in four bits each. `sigma` is the noise to remove in place
// of what is measured, or negative. `noise` gets the deviations that are measured in brightness, in colour and in a sample.
__kernel void predict(__global const float* restrict summaries, __global const float* restrict layers,
                      __global float* restrict constants, __global float* restrict noise, int slot, uint neighbours,
                      int count, int is_yuv, int is_halved, float sigma, float luma, float chroma) {
  __local float summary[4 * FEATURES], inputs[INPUTS], hidden[HIDDEN], narrow[NARROW], outputs[CONSTANTS];
  // Frames with much the same noise share their statistics, so that the strength does not pump.
  __global const float* own = summaries + slot * 4 * FEATURES;
  FOR_EACH(i, 4 * FEATURES) {
    float sum = own[i], weights = 1;
    for (int neighbour = 0; neighbour < count; ++neighbour) {
      __global const float* other = summaries + (neighbours >> 4 * neighbour & 15) * 4 * FEATURES;
      const float weight = fmax(1 - 2 * fabs(BRIGHTNESS_LEVEL(other) - BRIGHTNESS_LEVEL(own)), 0.0f);
      sum += weight * other[i];
      weights += weight;
    }
    summary[i] = sum / weights;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const float brightness = BRIGHTNESS_LEVEL(summary), colour = colour_level(summary);
  FOR_EACH(i, INPUTS) {
    const int feature = i % FEATURES;
    inputs[i] = i < 4 * FEATURES ? (summary[i] - (feature < 6 ? brightness : feature < 18 ? colour : 3)) / 3
                : feature == 0   ? (brightness - 4) / 3
                : feature == 1   ? (colour - 3) / 4
                : feature == 2   ? is_yuv
                                 : is_halved;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, HIDDEN) hidden[i] = rectified(weighted_sum(inputs, INPUTS, layers, HIDDEN, i));
  barrier(CLK_LOCAL_MEM_FENCE);
  __global const float* second = layers + (INPUTS + 1) * HIDDEN;
  FOR_EACH(i, NARROW) narrow[i] = rectified(weighted_sum(hidden, HIDDEN, second, NARROW, i));
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, CONSTANTS) outputs[i] = weighted_sum(narrow, NARROW, second + (HIDDEN + 1) * NARROW, CONSTANTS, i);
  barrier(CLK_LOCAL_MEM_FENCE);

  __local const float* logs = outputs + PIXEL_VARIANCES;
  const float3 measured = exp2((float3)(logs[0] + brightness, logs[1] + colour, logs[2] + colour));
  const float in_samples = is_yuv ? measured.x : measured.x + measured.y * (2.0f / 3) + measured.z * (8.0f / 9);
  const float shift = sigma < 0 ? 0 : log2(sigma * sigma / in_samples);
  FOR_EACH(i, CONSTANTS) {
    const int kind = i < LEVELS * PER_LEVEL ? i % PER_LEVEL : i;
    const bool is_colour = kind < INVERSE_NOISE      ? kind >= VARIANCES + 9
                           : kind < PIXEL_VARIANCES ? kind > INVERSE_NOISE
                           : kind < TONE            ? (kind - PIXEL_VARIANCES) % 3 > 0
                                                    : kind >= TONE + 4;
    const float strength = is_colour ? chroma : luma;
    const float output = fmin(fmax(outputs[i], -30.0f), 30.0f);
    const float flat_energy = exp2((is_colour ? colour : brightness) + shift);
    const float variance = exp2(output) * flat_energy;
    constants[i] = kind < INVERSE_NOISE       ? variance * strength * strength
                   : kind < COLOUR_SMOOTHING  ? rsqrt(variance) / fmax(strength, 1.0f)
                   : kind == COLOUR_SMOOTHING ? exp2(output) * chroma * chroma
                   : kind < BIAS              ? exp2(output)
                   : kind < PIXEL_VARIANCES   ? output
                   : kind < TONE              ? variance
                                              : output * fmax(sqrt(flat_energy) - 0.5f, 0.0f) / 8 * fmin(strength, 1.0f);
  }
  FOR_EACH(i, 3) noise[i] = sqrt(i == 0 ? measured.x : i == 1 ? (measured.y + measured.z) / 2 : in_samples);
}
