//! Tests of foundations.
