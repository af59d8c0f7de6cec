// The accesses of the gpu and nvgpu dialects.
