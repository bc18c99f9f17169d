//! Tests of paired.
