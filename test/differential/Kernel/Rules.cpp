// The rules of Vulkan that neither spirv-val nor lavapipe enforces.
