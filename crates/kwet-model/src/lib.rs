//! kwet's model files and quantised SIMD evaluator.
