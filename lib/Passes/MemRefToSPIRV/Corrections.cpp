// Corrects what upstream's patterns leave weak or invalid in a spirv.module.
