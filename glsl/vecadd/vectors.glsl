// What both shaders have in place of a kernel's arguments and get_global_id.
#include "compute.glsl"

layout(local_size_x = GROUP) in;

layout(std430, binding = 0) readonly buffer A { float a[]; };
layout(std430, binding = 1) readonly buffer B { float b[]; };
layout(std430, binding = 2) writeonly buffer Sum { float sum[]; };

// A dispatch may have only 65,535 groups along a side, so they are laid out in rows.
uniform float groups_in_row;

int global_id() { return (group_id().y * int(groups_in_row) + group_id().x) * GROUP + int(gl_LocalInvocationID.x); }
