// The ops that a generated kernel computes with.
