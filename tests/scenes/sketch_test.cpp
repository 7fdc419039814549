#include <gmock/gmock.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "scenes/catalogue.hpp"
#include "scenes/sketch/second_device.hpp"
#include "scenes/sketch/sketch.hpp"
#include "tests/support/scene_run.hpp"

namespace clscope::test {
namespace {

/// A height field, a sphere and a torus, each far from the origin. `turn` reverses the order of the vertices.
const Scene& shapes(int shape, int turn) {
  return sketch_scene("shapes.cl",
                      fmt::format("SLIDER(shape, {}, 0, 2) SLIDER(turn, {}, 0, 1)", shape, turn) + R"(
    SLIDER(grow, 1, 0, 2)
    float3 vertex(float2 uv, Frame frame) {
      if (frame.turn > 0) uv = uv.yx;
      float2 a = 2 * M_PI * uv;
      float3 out = (float3)(cos(a.x), 0, sin(a.x)), up = (float3)(0, 1, 0);
      float3 p = frame.shape == 0 ? (float3)(uv.x, 0.25 * uv.x, uv.y)
               : frame.shape == 1 ? out * sin(a.y / 2) + up * cos(a.y / 2)
                                  : out * (2 + cos(a.y)) + up * sin(a.y);
      return 30 * frame.grow * p + 100;
    })",
                      {});
}

struct MeshPoint {
  glm::vec3 place;
  glm::vec3 normal;
};

cl_program program_of(const SceneRun& run) {
  const Kernel kernel = run.workload->step(0, std::vector<cl::Buffer>(1)).front().kernel;
  return kernel.handle.getInfo<CL_KERNEL_PROGRAM>()();
}

TEST(Sketch, ASurfaceIsFramedAndItsNormalsPointOutwardEvenAtPolesAndSeams) {
  for (const auto& [shape, turn] : {std::pair(0, 1), {1, 0}, {2, 0}}) {
    const SceneRun run(shapes(shape, turn), "sketch", "mesh=65");
    const auto points = run.outputs[0].as<MeshPoint>();
    float reach = 0;
    for (const MeshPoint& point : points) reach = std::max(reach, glm::length(point.place));
    EXPECT_THAT(reach, testing::AllOf(testing::Gt(0.8), testing::Lt(1.5))) << shape;
    float worst = 0;
    for (const auto& [place, normal] : points) {
      const glm::vec3 ring = glm::normalize(glm::vec3(place.x, 0, place.z)) * reach * 2.0F / 3.0F;
      const glm::vec3 outward = shape == 0 ? glm::vec3(-0.25, 1, 0) : shape == 1 ? place : place - ring;
      worst = std::max(worst, glm::distance(normal, glm::normalize(outward)));
    }
    EXPECT_LT(worst, 0.02) << shape;
  }
}

TEST(Sketch, ASliderChangesTheResultWithoutAnotherProgram) {
  const SceneRun whole(shapes(1, 0), "sketch", "mesh=65");
  const SceneRun half(shapes(1, 0), "sketch", "mesh=65 grow=0.5");
  EXPECT_NEAR(half.outputs[0].number(1), whole.outputs[0].number(1) / 2, 0.01);
  EXPECT_EQ(program_of(half), program_of(whole));
}

TEST(Sketch, AVoxelGetsItsPlaceAndTheFrame) {
  const Scene& scene = sketch_scene("fields.cl", R"(
    #define width 0
    float noise(float x) { return x; }
    static float voxel(const float3 place, Frame f) {
      float fields[] = {place.x, place.y, place.z, f.time, f.number, f.size.z, f.mouse.y, noise(NAN)};
      return fields[(int)(place.x * 8)];
    })",
                                    {});
  const SceneRun run(scene, "sketch", "size=8x2x4 mouse_y=0.125", nullptr, 90);
  std::vector<double> row(8);
  run.outputs[0].read({0, 1, 3}, row);
  EXPECT_THAT(row, testing::ElementsAre(0.0625, 0.75, 0.875, 1.5, 90, 4, 0.125, 0));
}

TEST(Sketch, EveryExampleAndStarterBuilds) {
  for (const auto* list : {&example_sketches(), &starter_sketches()}) {
    for (const BuiltInSketch& one : *list) {
      const Scene& scene = sketch_scene(one.name, one.text, {});
      Settings settings(scene.parameters);
      settings.apply(scene.tiny_cases.front());
      EXPECT_NO_THROW(require_drawable(scene.view, *scene.prepare({device(), "sketch", settings})))
          << one.name;
    }
  }
}

TEST(Sketch, ASecondDevicesToleranceIsWideOnlyWhereRoundingCouldMatter) {
  // An edge runs through the middle of the second pixel.
  const auto picture_with_edge_at = [](float edge) {
    Array picture({{4}, 1, Scalar::kU8});
    for (int x = 0; x < 4; ++x) picture.as<std::uint8_t>()[x] = static_cast<float>(x) < edge ? 10 : 200;
    return picture;
  };
  const Reference reference = sketch::reference_from(
      [&](const sketch::Nudge& nudge) { return picture_with_edge_at(1 - nudge.place.x); });
  EXPECT_TRUE(check(picture_with_edge_at(1.0001F), reference).passed());
  EXPECT_EQ(check(picture_with_edge_at(2.0001F), reference).wrong, 1);
  Array darker = picture_with_edge_at(1);
  darker.as<std::uint8_t>()[3] -= 3;
  EXPECT_EQ(check(darker, reference).wrong, 1);
}

}  // namespace
}  // namespace clscope::test
