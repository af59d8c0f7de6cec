// Globals: constant tables, and buffers in workgroup memory.
