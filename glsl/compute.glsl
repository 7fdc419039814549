// A dispatch may go out in slices, so a compute shader finds its place with these, never with gl_WorkGroupID.
uniform ivec3 first_group;

ivec3 group_id() { return first_group + ivec3(gl_WorkGroupID); }
