// A generated text takes the place of this file. It defines the three CLSCOPE_SLIDER_ macros of sketch/frame.cl,
// and a macro such as `noise` for each function of ours that the sketch calls and does not define itself.
